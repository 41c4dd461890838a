import { language, locale } from "./current";

const made = new Map<string, unknown>();

/** Making a format takes far longer than using one, and prices are written many times a second. */
function kept<Format>(key: unknown[], make: () => Format): Format {
  const name = JSON.stringify([locale, key]);
  if (!made.has(name)) made.set(name, make());
  return made.get(name) as Format;
}

/** English has one way to write numbers, which is also the dashboard's. */
export function numberFormat(options: Intl.NumberFormatOptions = {}) {
  return kept(["number", options], () => new Intl.NumberFormat(language === "en" ? "en" : locale, options));
}

/** In the reader's time zone. */
export function dateFormat(options: Intl.DateTimeFormatOptions) {
  return kept(["date", options], () => new Intl.DateTimeFormat(locale, options));
}

/** "A and B", or with `type: "disjunction"` "A or B". */
export function listFormat(options: Intl.ListFormatOptions = {}) {
  return kept(["list", options], () => new Intl.ListFormat(locale, options));
}
