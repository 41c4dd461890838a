import { expect, test } from "vitest";
import { spreadOf, sum } from "../../../shared/kinds/scale";
import { curveThrough, dragged, onTheScale } from "./curve";

test.each([
  [0.3, 0.5, 0.7],
  [0.1, 0.2, 0.9],
  [0.62, 0.73, 0.79],
])("a curve reads back as %d, %d, %d", (low, middle, high) => {
  const read = spreadOf(curveThrough({ low, middle, high }, 30));
  expect(read).toEqual({
    low: expect.closeTo(low, 2.7),
    middle: expect.closeTo(middle, 2.7),
    high: expect.closeTo(high, 2.7),
  });
});

test("any answer in order gives probabilities, with most of them in its range", () => {
  const points = [-50, -0.2, 0, 0.11, 0.2, 0.5, 0.51, 0.9, 1, 3];
  for (const bins of [3, 10, 100])
    for (const low of points)
      for (const middle of points.filter((point) => point >= low))
        for (const high of points.filter((point) => point >= middle)) {
          const curve = curveThrough({ low, middle, high }, bins);
          expect(sum(curve)).toBeCloseTo(1, 9);
          expect(Math.min(...curve)).toBeGreaterThanOrEqual(0);
          const [first, last] = [Math.ceil(low * bins) - 1, Math.floor(high * bins)];
          const within = curve.slice(Math.max(0, Math.min(first, bins - 1)), Math.max(last, 0) + 1);
          expect(sum(within)).toBeGreaterThan(0.45);
        }
});

test("what lies beyond an open end counts for it", () => {
  expect(curveThrough({ low: 0.8, middle: 1.2, high: 1.6 }, 10).at(-1)).toBeGreaterThan(0.85);
});

test("the guess carries its range as far as the scale goes, and an end stops at the guess", () => {
  const spread = { low: 0.25, middle: 0.5, high: 0.75 };
  expect(onTheScale(dragged(spread, "middle", 0.875))).toEqual({ low: 0.625, middle: 0.875, high: 1 });
  expect(dragged(spread, "low", 0.9)).toEqual({ ...spread, low: 0.5 });
});
