import { t } from ".";
import { habit } from "./current";
import { numberFormat } from "./formats";

/** "1,250" is over a thousand to some, and just over one to others. */
const TWO_WAYS = /^-?[1-9]\d{0,2}([.,])\d{3}$/;
const GROUPED = /^-?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?$/;

/** Without the wide characters of Chinese keyboards, or spaces and apostrophes between thousands. */
export function plain(text: string): string {
  const narrow = text.normalize("NFKC").trim().replaceAll("。", ".").replace("−", "-");
  return narrow.replace(/[\s'’](?=\d{3}(?!\d))/g, "");
}

const markOf = (format: Intl.NumberFormat, type: string) =>
  format.formatToParts(1_000_000.5).find((part) => part.type === type)?.value;

/** What a comma or a point is on this screen, unless the person may be used to another meaning. */
function roleOf(mark: string) {
  if (markOf(numberFormat(), "decimal") !== markOf(new Intl.NumberFormat(habit), "decimal")) return undefined;
  return ["decimal", "group"].find((role) => markOf(numberFormat(), role) === mark);
}

/** A typed number, with a decimal point or comma in any language. Null if it is none, or could be two. */
export function parseNumber(text: string): number | null {
  let digits = plain(text);
  const mark = GROUPED.exec(digits)?.[1];
  const role = mark && (TWO_WAYS.test(digits) ? roleOf(mark) : "group");
  if (mark && !role) return null;
  if (mark && role === "group") digits = digits.replaceAll(mark, "");
  digits = digits.replace(",", ".");
  return /^-?(\d+\.?\d*|\.\d+)(e-?\d\d?)?$/i.test(digits) ? Number(digits) : null;
}

/** What to tell someone whose number could be two. */
export function doubtAbout(text: string): string | undefined {
  const digits = plain(text);
  if (!TWO_WAYS.test(digits) || parseNumber(digits) !== null) return undefined;
  const [whole, fraction] = [digits.replace(/[.,]/, ""), `${digits}0`];
  return t("That could mean two things. Type {whole}, or for decimals {fraction}.", { whole, fraction });
}

/** A number as a field shows it, and as `parseDecimal` reads it back. */
export function asTyped(value: number, digits: number): string {
  return numberFormat({ maximumFractionDigits: digits, useGrouping: false }).format(value);
}
