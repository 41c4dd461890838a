import type { Estimate } from "../api/schema";
import { t } from "./language";
import { numberFormat } from "./language/formats";

const FIGURES = {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
} as const;

/** A number of any size, to three figures or to its last whole digit: "0.0123", "45.7" and "12,346". */
export function quantity(value: number | null | undefined): string {
  return value == null ? "–" : numberFormat(FIGURES).format(value).replace("-", "−");
}

export function likelyRange({ low, high }: Estimate): string {
  return t("{low} to {high}", { low: quantity(low), high: quantity(high) });
}
