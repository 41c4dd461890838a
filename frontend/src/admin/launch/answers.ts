import type { ModelDetail, NewItem } from "../../api/schema";

/** What a question asks for, as it is typed. Each kind's fields outlast a look at another kind. */
export type Answer = {
  kind: "yes_no" | "options" | "number";
  /** One on each line. */
  lines?: string;
  min?: number | null;
  max?: number | null;
  unit?: string;
  log?: boolean;
  bins?: number;
};

/** The answer that a model gives. */
export function answerOf(outcomes?: ModelDetail["outcomes"]): Answer {
  if (outcomes?.kind === "options") return { kind: "options", lines: outcomes.names.join("\n") };
  return { kind: "yes_no", ...outcomes };
}

export function optionsOf({ lines = "" }: Answer): string[] {
  return lines
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** An item's `options` or `range`. */
export function asking(answer: Answer): { options?: string[]; range?: NewItem["range"] } {
  const { kind, min, max, unit, log, bins } = answer;
  if (kind === "options") return { options: optionsOf(answer) };
  return kind === "number" && min != null && max != null ? { range: { min, max, unit, log, bins } } : {};
}

/** Bots answer a question of their own kind: with their own options in any order, or over any range. */
export function botsAnswer(asked: Answer, theirs: Answer): boolean {
  const names = (answer: Answer) =>
    optionsOf(answer)
      .map((name) => name.toLowerCase())
      .sort()
      .join("\n");
  return asked.kind === theirs.kind && (asked.kind !== "options" || names(asked) === names(theirs));
}
