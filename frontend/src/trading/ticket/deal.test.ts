import { expect, test } from "vitest";
import type { Holding, Leg } from "../../api/schema";
import { isLarge, offerInWords, tradeInWords } from "./deal";

const SALE: Leg = { side: "yes", shares: -600, cost_micros: -300e6 };
const PURCHASE: Leg = { side: "no", shares: 400, cost_micros: 200e6 };

test("a change of mind names both of its amounts", () => {
  expect(offerInWords([SALE, PURCHASE])).toBe("Sell YES for 300, put 200 on NO");
  expect(tradeInWords([SALE, PURCHASE])).toBe("You sold YES for 300 and put 200 on NO.");
});

test.each([
  [500, 500, 0, false],
  [501, 501, 0, true],
  [200, 600, 400, true],
  [0, 800, 0, true],
  [-100, 700, 800, false],
  [-600, 10, 610, true],
])("trading %d to risk %d, from %d, is large: %s", (cost, loss, before, large) => {
  const holding = { stake_micros: 1000, worst_loss_micros: before } as Holding;
  expect(isLarge([{ side: "yes", cost_micros: cost }], loss, holding)).toBe(large);
});

test("many legs are one sale and one purchase, which is large by its sum", () => {
  const legs = (...options: (string | number)[]) => options.map((option): Leg => ({ ...PURCHASE, option }));
  expect(offerInWords([{ ...SALE, option: "Red" }, ...legs("Green", "Blue")])).toBe(
    "Sell Red for 300, put 400 on Green and Blue",
  );
  expect(offerInWords(legs("A", "B", "C"))).toBe("Put 600 on 3 options");
  expect(offerInWords([{ ...SALE, option: 3 }, ...legs(0, 1)])).toBe(
    "Sell shares for 300, put 400 on your curve",
  );
  expect(isLarge(legs(0, 1, 2), 0, { stake_micros: 1000e6 } as Holding)).toBe(true);
});
