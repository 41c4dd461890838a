import { expect, test } from "vitest";
import type { Quote } from "../socket/frames";
import { orderFor, parseChance, parseCredits, partsFor, saleInParts } from "./orders";

const quote = (terms: Partial<Quote>) =>
  ({ market_id: "m", side: "yes", action: "buy", shares: 100, cost_micros: 50e6, ...terms }) as Quote;

test("a purchase costs no more than quoted, nor more a share than its buyer believes it worth", () => {
  expect(orderFor(quote({}), 0.8)).toMatchObject({ shares: 100, max_cost_micros: 50e6, min_shares: 63 });
  expect(orderFor(quote({ side: "no" }), 0.2)).toMatchObject({ max_cost_micros: 50e6, min_shares: 63 });
});

test("with no probability, a share may get ten points dearer", () => {
  expect(orderFor(quote({}))).toMatchObject({ max_cost_micros: 50e6, min_shares: 84 });
  expect(orderFor(quote({ shares: 1, cost_micros: 5e5 }))).toMatchObject({ max_cost_micros: 6e5 });
});

test("a sale has a floor, even of nearly worthless shares", () => {
  expect(orderFor(quote({ action: "sell" }), 0.25)).toMatchObject({ min_proceeds_micros: 25e6 });
  expect(orderFor(quote({ action: "sell" }))).toMatchObject({ min_proceeds_micros: 40e6 });
  expect(orderFor(quote({ action: "sell", cost_micros: 4e6 }))).toMatchObject({ min_proceeds_micros: 2e6 });
});

test("a large sale goes in parts that add up to it", () => {
  expect([1, 50, 51, 1756].map((shares) => partsFor(shares, 1000e6))).toEqual([1, 1, 2, 20]);
  const orders = saleInParts(quote({ action: "sell", side: "no", shares: 100, price: 0.5 }), 3);
  expect(orders.map(({ shares }) => shares)).toEqual([33, 33, 34]);
  expect(orders[2]?.min_proceeds_micros).toBeCloseTo(34 * 0.4e6, -1);
});

test.each([
  ["60", 0.6],
  [" 60 % ", 0.6],
  ["0,6", 0.6],
  [".6", 0.6],
  ["0.5%", 0.005],
  ["1", 0.01],
  ["62,5", 0.625],
  ["0", 0],
  ["100", 1],
  ["101", null],
  ["-5", null],
  ["1e1", null],
  ["", null],
])("the chance %j reads as %j", (text, chance) => expect(parseChance(text)).toBe(chance));

test.each([
  ["1,000", 1000e6],
  ["0,600", 0.6e6],
  ["12,5", 12.5e6],
  ["1,250.50", 1250.5e6],
  ["0", null],
  ["0.0000001", null],
  ["Infinity", null],
  ["99999999999999999999", null],
])("the amount %j reads as %j micro-credits", (text, micros) => expect(parseCredits(text)).toBe(micros));
