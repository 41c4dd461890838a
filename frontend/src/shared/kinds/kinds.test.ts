import { expect, test } from "vitest";
import type { Range } from "../../api/schema";
import { marketLines } from "../chart/marketLines";
import { binOf, rounded, spreadOf, ticksOf } from "./scale";
import { optionInWords, outcomeInWords, quantity, viewInWords } from "./words";

const range = (min: number, max: number, more = {}) => ({ min, max, ...more }) as Range;
const HEIGHT = { range: range(0, 100, { unit: "m" }), edges: [0, 25, 50, 75, 100] };
const COLOURS = { options: ["Red", "Green", "yes"] };

test("quantiles spread each bin evenly, and pass over empty ones", () => {
  expect(spreadOf([0, 0.5, 0.5, 0])).toEqual({ low: 0.275, middle: 0.5, high: 0.725 });
});

test("a number on an edge counts above it, and one outside for that end", () => {
  expect([-5, 25, 99, 100, 1e9].map((value) => binOf(HEIGHT.edges, value))).toEqual([0, 1, 3, 3, 3]);
});

test.each([
  [range(0, 30), [0, 10, 20, 30]],
  [range(-0.3, 0.7), [-0.2, 0, 0.2, 0.4, 0.6]],
  [range(1, 1e4, { log: true }), [1, 10, 100, 1000, 10_000]],
  [range(5, 200, { log: true }), [10, 30, 100]],
])("an axis has round numbers: %j", (scale, ticks) => expect(ticksOf(scale)).toEqual(ticks));

test("an estimate has as many digits as its scale can tell apart", () => {
  expect(rounded(range(0, 1), 0.30000000004)).toBe(0.3);
  expect(quantity(range(2000, 2100), 2031.4)).toBe("2031");
  expect(quantity(range(-50, 50, { unit: "$" }), -12.3)).toBe("−$12");
  expect(quantity(range(1, 1e6, { log: true, unit: "%" }), 123_456)).toBe("120,000%");
});

test("a view of any kind is a few words", () => {
  expect(viewInWords({}, 0.62)).toBe("62%");
  expect(viewInWords(COLOURS, [0.2, 0.7, 0.1])).toBe("Green 70%");
  expect(viewInWords(COLOURS, [0.4, 0.4, 0.2])).toBe("Red and Green 40% each");
  expect(viewInWords(HEIGHT, [0.05, 0.45, 0.45, 0.05])).toBe("50\u00a0m (likely 25 to 75)");
  expect(viewInWords(HEIGHT, [0, 0.05, 0.15, 0.8])).toBe("≥75\u00a0m (likely 50 to ≥75)");
});

test("an outcome is written as it was given", () => {
  expect(outcomeInWords({}, "yes")).toBe("YES");
  expect(outcomeInWords(COLOURS, "yes")).toBe("yes");
  expect(outcomeInWords(HEIGHT, 0)).toBe("0\u00a0m");
  expect(outcomeInWords(HEIGHT, 123.456)).toBe("123.456\u00a0m");
  expect([0, 1, 3].map((bin) => optionInWords(HEIGHT, bin))).toEqual([
    "under 25\u00a0m",
    "about 38\u00a0m",
    "over 75\u00a0m",
  ]);
});

test("every option has a line, and six have names", () => {
  const prices = Array.from({ length: 30 }, (_, place) => [place / 435]);
  const lines = marketLines({ options: prices.map((_, place) => `${place}`) }, [0], { price: [], prices });
  expect(lines).toHaveLength(30);
  expect(
    lines
      .filter(({ faint }) => !faint)
      .map(({ label }) => label)
      .join(),
  ).toBe("24,25,26,27,28,29");
});
