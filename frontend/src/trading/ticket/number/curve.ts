import { clamp, LEVELS, mapSpread, type Spread, spreadOf } from "../../../shared/kinds/scale";

const MOST_SKEW = 50;
const NARROWEST = 1e-4;
const logit = (level: number) => Math.log(level / (1 - level));

/**
 * A skewed logistic curve through a median and likely range, as the probability of each bin. All are positions.
 * Its quantile at level p is `middle + logit(p) · scale · exp(skew · (2p − 1))`, which rises with p for any
 * skew allowed here. The end bins take all that lies beyond them.
 */
function binned({ low, middle, high }: Spread, bins: number): number[] {
  const least = Math.max(NARROWEST, Math.max(middle - low, high - middle) / MOST_SKEW);
  const [below, above] = [Math.max(middle - low, least), Math.max(high - middle, least)];
  const scale = Math.sqrt(below * above) / logit(LEVELS.high);
  const skew = Math.log(above / below) / (2 * (2 * LEVELS.high - 1));
  function levelAt(position: number) {
    let [from, to] = [0, 1];
    for (let halvings = 0; halvings < 40; halvings++) {
      const level = (from + to) / 2;
      if (middle + logit(level) * scale * Math.exp(skew * (2 * level - 1)) < position) from = level;
      else to = level;
    }
    return from;
  }
  const levels = [0, ...Array.from({ length: bins - 1 }, (_, edge) => levelAt((edge + 1) / bins)), 1];
  return levels.slice(1).map((level, bin) => level - (levels[bin] ?? 0));
}

/** The probabilities of an answer. Bins blur a curve, so it is nudged until they read back as what was said. */
export function curveThrough(said: Spread, bins: number): number[] {
  const { low, middle, high } = said;
  const readable = Math.min(low, middle - low, high - middle, 1 - high) * bins >= 1;
  let aim = said;
  for (let round = 0; readable && round < 6; round++) {
    const read = spreadOf(binned(aim, bins));
    aim = {
      low: aim.low + low - read.low,
      middle: aim.middle + middle - read.middle,
      high: aim.high + high - read.high,
    };
  }
  return binned(aim, bins);
}

/** After dragging one handle. The best guess carries its range along, and an end stops at the guess. */
export function dragged(spread: Spread, handle: keyof Spread, position: number): Spread {
  if (handle === "middle") return mapSpread(spread, (each) => each + position - spread.middle);
  const [from, to] = handle === "low" ? [-Infinity, spread.middle] : [spread.middle, Infinity];
  return { ...spread, [handle]: clamp(position, from, to) };
}

/** An end that was carried along stops at the end of the scale, unless the guess itself lies beyond. */
export function onTheScale({ low, middle, high }: Spread): Spread {
  return { low: middle < 0 ? low : Math.max(0, low), middle, high: middle > 1 ? high : Math.min(1, high) };
}
