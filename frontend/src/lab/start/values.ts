import { parseDecimal } from "../../shared/format";

/** A typed list of numbers; null if it is not one. Where spaces part the numbers, a comma may be a decimal comma. */
export function parseValues(text: string): number[] | null {
  const list = text.trim();
  const parts = /[\s;]|^0,\d+$/.test(list) ? list.split(/,?[\s;]+|,$/) : list.split(",");
  const values = parts.filter(Boolean).map(parseDecimal);
  return values.length && values.every((value) => value !== null) ? [...new Set(values)] : null;
}
