import type { MarketView, Range } from "../../api/schema";
import { percent } from "../format";
import { plural, t } from "../language";
import { listFormat, numberFormat } from "../language/formats";
import { rounded, spreadOf, valueAt } from "./scale";

/** What a market asks. With neither options nor a range, it is yes or no. */
export type Asked = Pick<MarketView, "options" | "range" | "edges">;

/** Prices, a forecast or someone's answer: the probability of yes, or one for each option or bin. */
export type View = number | number[];

type Priced = Partial<Pick<MarketView, "price" | "prices" | "forecast" | "forecasts">>;
type Stated = { probability?: number | null; probabilities?: number[] | null };

export const priceOf = ({ prices, price }: Priced): View | null => prices ?? price ?? null;
export const forecastOf = ({ forecasts, forecast }: Priced): View | null => forecasts ?? forecast ?? null;
export const answerOf = ({ probabilities, probability }: Stated): View | null =>
  probabilities ?? probability ?? null;

/** The places of the options, the likeliest first. */
export function leading(values: number[]): number[] {
  return [...values.keys()].sort((a, b) => (values[b] ?? 0) - (values[a] ?? 0));
}

/** A number in full. Four digits take no comma, since they may be a year. */
export function figure(value: number): string {
  const options = { maximumSignificantDigits: 12, useGrouping: Math.abs(value) >= 10_000 };
  return numberFormat(options).format(value).replace("-", "−");
}

/** For an axis: "20K" and "1.5M". */
export function shortFigure(value: number): string {
  if (Math.abs(value) < 10_000) return figure(value);
  return numberFormat({ notation: "compact", maximumSignificantDigits: 6 }).format(value).replace("-", "−");
}

/** "20 °C", "20%" and "$20", which no line breaks within. */
export function withUnit({ unit }: Range, text: string): string {
  if (!unit) return text;
  if (unit === "%") return percent(0).replace("0", text);
  const moneyFirst = () =>
    numberFormat({ style: "currency", currency: "USD" }).formatToParts(1)[0]?.type === "currency";
  return /^\p{Sc}$/u.test(unit) && moneyFirst()
    ? text.replace(/\d/, (digit) => unit + digit)
    : `${text}\u00a0${unit}`;
}

/** An estimate in the item's unit, with no more digits than its scale can tell apart. */
export function quantity(range: Range, value: number): string {
  return withUnit(range, figure(rounded(range, value)));
}

/** The median and likely range, without the unit. What is heaped at an open end may lie anywhere beyond it. */
function spreadInWords(range: Range, probabilities: number[]) {
  const width = 1 / probabilities.length;
  const heaped = (end: number, next: number) =>
    (probabilities.at(end) ?? 0) > 2 * (probabilities.at(next) ?? 0);
  const at = (position: number) => figure(rounded(range, valueAt(range, position)));
  const inWords = (position: number) => {
    if (position < width && heaped(0, 1)) return `≤${at(width)}`;
    return position > 1 - width && heaped(-1, -2) ? `≥${at(1 - width)}` : at(position);
  };
  const { low, middle, high } = spreadOf(probabilities);
  const ends = { low: inWords(low), high: inWords(high) };
  return { middle: inWords(middle), likely: ends.low === ends.high ? ends.low : t("{low} to {high}", ends) };
}

/** One large figure, and the words that go with it. */
export function headline({ options, range }: Asked, view: View): { figure: string; caption: string } {
  if (typeof view === "number") return { figure: percent(view), caption: t("chance of yes") };
  if (range) {
    const { middle, likely } = spreadInWords(range, view);
    return { figure: withUnit(range, middle), caption: t("likely {range}", { range: likely }) };
  }
  const [first = 0, second = 0] = leading(view).map((place) => view[place] ?? 0);
  const caption = first - second < 1e-6 ? t("no favourite") : (options?.[view.indexOf(first)] ?? "");
  return { figure: percent(first), caption };
}

/** "62%", "Green 62%" or "20 °C (likely 15 to 25)". */
export function viewInWords(asked: Asked, view: View | null | undefined): string {
  if (!Array.isArray(view)) return percent(view);
  const { figure, caption } = headline(asked, view);
  if (asked.range) return `${figure} (${caption})`;
  const level = asked.options?.filter((_, place) => (view[place] ?? 0) > Math.max(...view) - 1e-6) ?? [];
  if (level.length === 1) return `${caption}${/\d$/.test(caption) ? ":" : ""} ${figure}`;
  if (level.length === view.length) return t("{chance} each", { chance: figure });
  return t("{options} {chance} each", { options: optionsInWords(level), chance: figure });
}

/** "Red", "Red and Green" or "3 options". */
export function optionsInWords(names: string[]): string {
  return names.length > 2
    ? plural(names.length, "{count} option", "{count} options")
    : listFormat().format(names);
}

export function sideInWords(side: string): string {
  return side === "yes" ? t("YES") : t("NO");
}

/** "YES", "Green", "21.5 °C" or "void". */
export function outcomeInWords({ options, range }: Asked, outcome: string | number): string {
  if (typeof outcome === "number") return range ? withUnit(range, figure(outcome)) : figure(outcome);
  if (outcome === "void") return t("void");
  return options || !outcome ? outcome : sideInWords(outcome);
}

/** What a trade names: an option, or the middle of a bin. `bare` leaves out that it is only about that. */
export function optionInWords({ range, edges }: Asked, option: string | number, bare = false): string {
  if (typeof option === "string" || !range || !edges) return String(option);
  const bins = edges.length - 1;
  const at = (place: number) => quantity(range, valueAt(range, place / bins));
  if (option === 0) return t("under {number}", { number: at(1) });
  if (option === bins - 1) return t("over {number}", { number: at(option) });
  return bare ? at(option + 0.5) : t("about {number}", { number: at(option + 0.5) });
}
