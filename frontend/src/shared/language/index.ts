import { cloneElement, createElement, Fragment, type ReactElement, type ReactNode } from "react";
import type { Problem } from "../../api/schema";
import { language, translation } from "./current";
import { numberFormat } from "./formats";

type Values = Record<string, string | number>;

const written = <Value>(value: Value) =>
  typeof value === "number" ? numberFormat({ maximumFractionDigits: 6 }).format(value) : value;

function filled(text: string, values: Values): string {
  return text.replace(/\{(\w+)\}/g, (_, name) => String(written(values[name])));
}

/** `t("Continue as {name}", { name })`. The message is a whole sentence, and a literal. */
export function t(message: string, values: Values = {}): string {
  return filled(translation(message) ?? message, values);
}

/** `plural(left, "{count} day is left.", "{count} days are left.")` */
export function plural(count: number, one: string, other: string, values: Values = {}): string {
  return filled(translation(one, count) ?? (count === 1 ? one : other), { count, ...values });
}

/**
 * A sentence with elements in it: `rich("See <link>the {name} page</link>.", { name, link: <Anchor /> })`.
 * `<b>` needs no value. Only the message is read as markup, and never a value.
 */
export function rich(message: string, values: Record<string, ReactNode> = {}): ReactNode {
  const fill = (text: string) =>
    text.split(/\{(\w+)\}/).map((piece, place) => (place % 2 ? written(values[piece]) : piece));
  const pieces = (translation(message) ?? message).split(/<(\w+)>(.*?)<\/\1>/);
  const nodes = pieces.flatMap((piece, place) => {
    if (place % 3 === 0) return fill(piece);
    if (place % 3 === 1) return [];
    const tag = pieces[place - 1] as string;
    return cloneElement((values[tag] as ReactElement) ?? createElement(tag), undefined, ...fill(piece));
  });
  return createElement(Fragment, null, ...nodes);
}

/** Whole sentences one after another, leaving out those that do not apply. */
export function sentences(...each: (string | false | null | undefined)[]): string {
  return each.filter(Boolean).join(language === "zh" ? "" : " ");
}

/** Phrases that each stand by themselves, in a row. */
export function phrases(...each: (string | false | null | undefined)[]): string {
  return each.filter(Boolean).join(language === "zh" ? "，" : ", ");
}

/** What the server said, if the page's language has it. */
function translated({ message, template, parameters }: Omit<Problem, "code">): string | undefined {
  const count = parameters?.count;
  const text = translation(template ?? message, typeof count === "number" ? count : undefined);
  return text && filled(text, parameters ?? {});
}

/** A refusal's sentence. Those meant for programs and admins are only in English. */
export function refusalInWords(problem: Problem): string {
  if (!language || language === "en") return problem.message;
  return translated(problem) ?? t("The server did not accept that (code: {code}).", { code: problem.code });
}
