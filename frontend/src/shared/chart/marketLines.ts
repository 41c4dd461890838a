import { LEVELS } from "../kinds/scale";
import { type Asked, leading } from "../kinds/words";
import { t } from "../language";
import type { Line } from "./types";

/** As the server sends them: a value for each time. */
export type Columns = {
  price: number[];
  prices?: number[][] | null;
  quantiles?: Record<string, number[]> | null;
};

// Each has its own dash as well as its own colour.
const STYLES: Pick<Line, "color" | "dash">[] = [
  { color: "ink" },
  { color: "no", dash: [8, 3] },
  { color: "yes", dash: [2, 3] },
  { color: "yellow", dash: [10, 3, 2, 3] },
  { color: "bot", dash: [4, 4] },
  { color: "red", dash: [14, 4] },
];

/** What `PriceChart` draws of any market: the price of yes, each option's, or the median with its likely range. */
export function marketLines({ options }: Asked, x: number[], { price, prices, quantiles }: Columns): Line[] {
  if (quantiles) {
    const at = (level: number) => quantiles[level] ?? [];
    return [
      {
        label: t("The median"),
        x,
        y: at(LEVELS.middle),
        band: { low: at(LEVELS.low), high: at(LEVELS.high) },
      },
    ];
  }
  if (!prices) return [{ label: t("The price"), x, y: price }];
  // By their peaks, so that lines seldom swap colours as prices move.
  const named = leading(prices.map((line) => Math.max(...line)))
    .slice(0, STYLES.length)
    .sort((a, b) => a - b);
  return prices.map((y, place) => ({
    label: options?.[place] ?? "",
    x,
    y,
    ...(STYLES[named.indexOf(place)] ?? { faint: true }),
  }));
}
