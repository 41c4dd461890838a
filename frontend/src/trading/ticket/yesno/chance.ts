import { parsePercent } from "../../../shared/format";

/** A typed chance. "60", "60%", "0.6" and "0,6" are all 60%; "0.6%" is what it says. */
export function parseChance(text: string): number | null {
  const number = parsePercent(text);
  if (number === null) return null;
  return number < 1 && !/[%％]/.test(text) ? number : number / 100;
}
