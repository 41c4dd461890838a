import { numberFormat } from "./language/formats";

/** Hundredths of a currency as "$4.25" or "¥425". A fraction of a yen shows only where there is one. */
export function money(cents: number, currency: string): string {
  const exact = cents % 100 ? { minimumFractionDigits: 2 } : {};
  return numberFormat({ style: "currency", currency, ...exact }).format(cents / 100);
}
