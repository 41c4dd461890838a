import type { Range } from "../../api/schema";

/** A likely range holds the number 9 times in 10. These are its ends and the median. */
export const LEVELS = { low: 0.05, middle: 0.5, high: 0.95 };

export type Spread = Record<keyof typeof LEVELS, number>;
type Scale = Pick<Range, "min" | "max" | "log">;

export const clamp = (value: number, low = 0, high = 1) => Math.min(high, Math.max(low, value));
export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function mapSpread({ low, middle, high }: Spread, change: (value: number) => number): Spread {
  return { low: change(low), middle: change(middle), high: change(high) };
}

/** Where a number lies along its scale: 0 at `min`, 1 at `max`, and past them if it is beyond. */
export function positionOf({ min, max, log }: Scale, value: number): number {
  return log ? Math.log(value / min) / Math.log(max / min) : (value - min) / (max - min);
}

export function valueAt({ min, max, log }: Scale, position: number): number {
  return log ? min * (max / min) ** position : min + (max - min) * position;
}

/** The bin that a number counts for. One on an edge belongs to the bin above it. */
export function binOf(edges: number[], value: number): number {
  return edges.slice(1, -1).filter((edge) => edge <= value).length;
}

/** The positions of the median and likely range. As on the server, a bin's probability is spread evenly in it. */
export function spreadOf(probabilities: number[]): Spread {
  const total = sum(probabilities);
  return mapSpread(LEVELS, (level) => {
    let [left, bins] = [level * total, 0];
    for (const probability of probabilities) {
      if (left > 0) bins += Math.min(1, left / probability);
      left -= probability;
    }
    return bins / probabilities.length;
  });
}

/** To the power of ten that tells apart points a hundredth of the scale from each other. */
export function rounded(scale: Scale, value: number): number {
  const position = positionOf(scale, value);
  const hundredth = valueAt(scale, position + 0.01) - value;
  const step = 10 ** Math.floor(Math.log10(hundredth) + 1e-6);
  return step > 0 ? Number((Math.round(value / step) * step).toPrecision(12)) + 0 : value;
}

/** Up to six round numbers for an axis. */
export function ticksOf({ min, max, log }: Scale): number[] {
  const within = (ticks: number[]) =>
    ticks.map((tick) => Number(tick.toPrecision(12))).filter((tick) => tick >= min && tick <= max);
  if (log && max / min >= 10) {
    const first = Math.floor(Math.log10(min));
    const powers = Array.from(
      { length: Math.ceil(Math.log10(max)) - first + 1 },
      (_, i) => 10 ** (first + i),
    );
    const ticks = within(max / min > 300 ? powers : powers.flatMap((power) => [power, 3 * power]));
    return ticks.filter((_, i) => i % Math.ceil(ticks.length / 6) === 0);
  }
  const power = 10 ** Math.floor(Math.log10((max - min) / 5));
  const step = power * ([1, 2, 5].find((times) => times * power * 5.001 >= max - min) ?? 10);
  return within(Array.from({ length: 7 }, (_, i) => (Math.floor(min / step) + i) * step));
}
