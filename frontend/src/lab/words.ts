import type { SimulationRow, SweepGrid, SweepRow } from "../api/schema";
import { percent, score } from "../shared/format";
import { quantity } from "../shared/quantities";

export const LAB = "/admin/lab";

export type Kind = SimulationRow["kind"];

export const KINDS: Record<Kind, { name: string; asks: string }> = {
  sweep: {
    name: "Sweep",
    asks: "How do liquidity, cash and the other settings change the bots' scores on yes or no?",
  },
  ablation: { name: "Ablation", asks: "What do right, wrong or random traders do to the forecasts?" },
  backtest: { name: "Backtest", asks: "Do bots and people's recorded beliefs beat either alone?" },
  market: { name: "One market", asks: "How does one item's market unfold, trade by trade?" },
};

export type Axis = keyof SweepGrid;

export const AXES: Record<Axis, string> = {
  liquidity: "Liquidity",
  arrival_rate: "Arrival rate",
  cash: "Cash",
  duration: "Duration",
  generations: "Generations",
};
export const AXIS_NAMES = Object.keys(AXES) as Axis[];

export type SweepMetric = Exclude<keyof SweepRow, Axis>;
export type Metric = SweepMetric | "log_loss" | "crps" | "coverage" | "absolute_error";

export const METRICS: Record<Metric, { name: string; show: (value?: number | null) => string }> = {
  f1: { name: "F1", show: score },
  accuracy: { name: "Accuracy", show: (value) => percent(value, 1) },
  brier: { name: "Brier", show: score },
  auc: { name: "AUC", show: score },
  log_loss: { name: "Log loss", show: score },
  crps: { name: "CRPS", show: quantity },
  coverage: { name: "Coverage", show: percent },
  absolute_error: { name: "Mean error", show: quantity },
  scored: { name: "Scored", show: percent },
  tied: { name: "Tied", show: percent },
  bots_trading: { name: "Bots trading", show: (value) => score(value, 1) },
};

/** A kind of trader as the paper writes it: "gtinv" is "GTinv". */
export function traderName(kind: string): string {
  return kind === "none" ? "Bots alone" : kind.replace(/^gt|^./, (start) => start.toUpperCase());
}

export function shareText(share: number): string {
  return `${Number((share * 100).toPrecision(3))}%`;
}
