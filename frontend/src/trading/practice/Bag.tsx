import { t } from "../../shared/language";

const COLUMNS = 10;
const HOLLOW = [2, 8, 11, 15];

/** Whether each marble in the bag is solid. */
export const MARBLES = Array.from({ length: 20 }, (_, i) => !HOLLOW.includes(i));
export const SOLID = MARBLES.length - HOLLOW.length;

export function Bag({ drawn }: { drawn: number | undefined }) {
  return (
    <svg viewBox="0 0 300 60" style={{ width: "100%", maxWidth: 380 }} role="img">
      <title>
        {t("{solid} solid marbles and {hollow} hollow ones", { solid: SOLID, hollow: HOLLOW.length })}
      </title>
      {MARBLES.map((solid, i) => (
        <circle
          // biome-ignore lint/suspicious/noArrayIndexKey: a marble is its place in the bag
          key={i}
          cx={15 + 30 * (i % COLUMNS)}
          cy={15 + 30 * Math.floor(i / COLUMNS)}
          r={i === drawn ? 13 : 10}
          fill={solid ? "var(--me)" : "none"}
          stroke="var(--me)"
          strokeWidth={2}
          opacity={drawn === undefined || i === drawn ? 1 : 0.2}
        />
      ))}
    </svg>
  );
}
