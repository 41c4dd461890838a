import { t } from "./language";

/** A column's name as people read it: `n_authors` is "Number of authors". Words that someone wrote stay as they are. */
export function columnInWords(name: string): string {
  if (/\s/.test(name)) return name;
  const spaced = name
    .replace(/(\p{Ll}{2})(\p{Lu})(?=\p{Ll}{2})/gu, (_, end, start) => `${end} ${start.toLowerCase()}`)
    .replaceAll("_", " ")
    .trim();
  // Only before a plural, since `n_content` may be nitrogen's.
  const things = /^(?:n|num)(?: of)? (.*[^s]s)$/.exec(spaced)?.[1];
  if (things) return t("Number of {things}", { things });
  // A first word with capitals of its own, such as "pH", is spelt as it should be.
  return spaced.replace(/^\p{Ll}(?!\S*\p{Lu})/u, (first) => first.toUpperCase()) || name;
}
