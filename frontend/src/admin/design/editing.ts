import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData } from "@tanstack/react-query";
import { api } from "../../api/client";
import type { Design } from "./types";

/** What each part of the design form is given. */
export type Editing = {
  design: Design;
  change: (changes: Partial<Design>) => void;
  /** The preset's design, with every rule filled in. */
  defaults: Design;
  /** The fields that can no longer change, as the server names them: "seed", or "shows.price". */
  fixed: string[];
  /** Those that people see of the items that the study already has. */
  columns?: string[];
};

/** For a query that follows the form: the last answer stays until the next has come. */
export const PREVIEW = { staleTime: "static", placeholderData: keepPreviousData } as const;

/** A design with only these fields and the people expected, once typing has paused. */
export function useSettled(design: Design, fields: (keyof Design)[]): Design {
  const relevant = {
    name: "Preview",
    expected_participants: design.expected_participants || 1,
    ...Object.fromEntries(fields.map((field) => [field, design[field]])),
  };
  // Compared as text, because the form makes a new object at every keystroke.
  return JSON.parse(useDebouncedValue(JSON.stringify(relevant), 400)[0]);
}

export function useDefaults(preset?: Design["preset"]) {
  return api.useQuery(
    "get",
    "/api/v1/designs/defaults",
    { params: { query: { preset: preset ?? "balanced" } } },
    PREVIEW,
  );
}

export function useModel(id: string | null) {
  const { data } = api.useQuery("get", "/api/v1/models");
  return data?.find((model) => model.id === id);
}

/** The preset's rules. Under `balanced`, liquidity follows the stake and the crowd, so it has no one value. */
export function presetRules({ preset, rules }: Design): Design["rules"] {
  return preset === "paper" ? rules : { ...rules, liquidity: null };
}
