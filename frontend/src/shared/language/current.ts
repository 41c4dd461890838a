import type { Locale } from "../../api/schema";
import { keyOf } from "./key";

export type Language = NonNullable<Locale["language"]>;
type Catalogue = { form(count: number): number; messages: Record<string, string[]> };

export const LANGUAGE_NAMES: Record<Language, string> = {
  en: "English",
  es: "Español",
  de: "Deutsch",
  fr: "Français",
  pt: "Português",
  zh: "中文（简体）",
};

const FILES = import.meta.glob<Catalogue>("./*.po", {
  base: "../../../../backend/hybridmarket/languages",
  import: "default",
});

let catalogue: Catalogue | undefined;

/** The page's language. It is set before anything is drawn, and a change draws everything again. */
export let language: Language | undefined;
/** The same with the browser's region, since Mexico and Spain write numbers differently. */
export let locale = "en";
/** The browser's own first choice, which says how its owner is used to typing numbers. */
export let habit = "en";

const languageOf = (tag: string) => tag.split("-")[0]?.toLowerCase() as Language;

/** The first of the browser's languages that there is a catalogue for. */
export function browserLanguage(): Language | undefined {
  return navigator.languages.map(languageOf).find((each) => Object.hasOwn(LANGUAGE_NAMES, each));
}

/** Fetches a language, and gives the function that switches to it. */
export async function loadLanguage(wanted: Language, browsers: readonly string[]) {
  // Some systems pass on their own names, such as "C" and "en-US@posix", which Intl throws at.
  const regional = browsers.flatMap(
    (tag) => /^[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}|-\d{3})?/.exec(tag)?.[0] ?? [],
  );
  const loaded = await FILES[`./${wanted}.po`]?.();
  return () => {
    [catalogue, language] = [loaded, wanted];
    locale = regional.find((tag) => languageOf(tag) === wanted) ?? wanted;
    habit = regional[0] ?? locale;
  };
}

export function translation(message: string, count?: number): string | undefined {
  const forms = catalogue?.messages[keyOf(message)];
  return forms?.[count === undefined || forms.length === 1 ? 0 : (catalogue?.form(count) ?? 0)];
}
