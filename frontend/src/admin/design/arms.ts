import type { Arm, Design } from "./types";

export const TRADER_MIXES = [
  { name: "hybrid", label: "People and bots", people: true, bots: true },
  { name: "people only", label: "People only", people: true, bots: false },
  { name: "bots only", label: "Bots only", people: false, bots: true },
];

/** The usual comparison: of who trades or, where there are no bots, of whether people see the price. */
export function comparedArms({ arms, shows, preset }: Design, hasBots: boolean): Arm[] {
  const blank = arms[0] as Arm;
  if (hasBots) return TRADER_MIXES.map(({ label: _, ...mix }) => ({ ...blank, ...mix }));
  // Under the paper's rules nobody can trade without seeing the price.
  if (preset === "paper") return arms;
  return [
    { ...blank, name: "price shown" },
    { ...blank, name: "price hidden", shows: { ...shows, price: false } },
  ];
}
