import { t } from "./language";
import { dateFormat, numberFormat } from "./language/formats";
import { parseNumber, plain } from "./language/typed";

export const MICROS = 1_000_000;

const MISSING = "–";
type Maybe = number | null | undefined;

const upTo = (digits: number) => numberFormat({ maximumFractionDigits: digits });
const exactly = (digits: number) => ({ minimumFractionDigits: digits, maximumFractionDigits: digits });

/** 0.7 is "70%". A decimal appears near the ends, so that a price never reads as certain. */
export function percent(probability: Maybe, digits?: number): string {
  if (probability == null) return MISSING;
  const nearEnds = Math.abs(probability - 0.5) > 0.49;
  const precision = digits === undefined ? { maximumFractionDigits: nearEnds ? 1 : 0 } : exactly(digits);
  return numberFormat({ style: "unit", unit: "percent", ...precision }).format(probability * 100);
}

/** Micro-credits as credits: "1,250" from a hundred up, and "12.50" below. */
export function credits(micros: Maybe): string {
  if (micros == null) return MISSING;
  const amount = Math.abs(micros) / MICROS;
  if (amount === 0) return "0";
  const sign = micros < 0 ? "−" : "";
  if (amount < 0.005) return sign + numberFormat({ maximumSignificantDigits: 1 }).format(amount);
  return (
    sign + (amount >= 100 || Number.isInteger(amount) ? upTo(0) : numberFormat(exactly(2))).format(amount)
  );
}

/** A gain or a loss, always with its sign. */
export function signedCredits(micros: Maybe): string {
  return (micros != null && micros > 0 ? "+" : "") + credits(micros);
}

/** A Brier score, an accuracy and the like. One that rounds to zero has no sign. */
export function score(value: Maybe, digits = 3): string {
  if (value == null) return MISSING;
  const format = numberFormat({ ...exactly(digits), useGrouping: false });
  return format.format(Number(value.toFixed(digits)) + 0).replace("-", "−");
}

/** "1,200", or in the dashboard's English with a noun "1 market" and "1,200 markets". */
export function count(n: Maybe, noun?: string, plural = `${noun}s`): string {
  if (n == null) return MISSING;
  return noun ? `${upTo(0).format(n)} ${n === 1 ? noun : plural}` : upTo(0).format(n);
}

/** "0:45" and "12:05" under an hour, then "3 h 20 min" and "13 d 4 h". */
export function duration(seconds: number): string {
  const total = Math.max(0, Math.ceil(seconds));
  const [minutes, hours, days] = [60, 3600, 86400].map((unit) => Math.floor(total / unit)) as [
    number,
    number,
    number,
  ];
  if (days)
    return hours % 24 ? t("{days} d {hours} h", { days, hours: hours % 24 }) : t("{days} d", { days });
  if (hours)
    return minutes % 60
      ? t("{hours} h {minutes} min", { hours, minutes: minutes % 60 })
      : t("{hours} h", { hours });
  return `${minutes}:${String(total % 60).padStart(2, "0")}`;
}

/** An instant in the reader's time zone, which it names. */
export function dateTime(instant: string | number | null | undefined): string {
  if (instant == null) return MISSING;
  const day = { year: "numeric", month: "short", day: "numeric" } as const;
  return dateFormat({ ...day, hour: "numeric", minute: "2-digit", timeZoneName: "short" }).format(
    new Date(instant),
  );
}

/** A typed number that is never written in thousands, with a decimal point or comma; null if it is none. */
export function parseDecimal(text: string): number | null {
  const digits = plain(text).replace(",", ".");
  return /^(\d+\.?\d*|\.\d+)$/.test(digits) ? Number(digits) : null;
}

/** A typed number from 0 to 100, with or without its sign; null if it is none. */
export function parsePercent(text: string): number | null {
  const number = parseDecimal(text.replace(/[%％]\s*$/, ""));
  return number === null || number > 100 ? null : number;
}

/** Typed credits as micro-credits. */
export function parseCredits(text: string): number | null {
  const amount = parseNumber(text) ?? 0;
  return amount > 0 && amount < 1e9 ? Math.round(amount * MICROS) || null : null;
}

/** A cell that the server sent as text. A decimal point in it would read as thousands in some languages. */
export function cell(value: string): string {
  if (value === "yes" || value === "no") return value === "yes" ? t("yes") : t("no");
  return /^-?\d+\.\d+$/.test(value) ? value.replace(".", upTo(1).format(0.5).charAt(1)) : value;
}
