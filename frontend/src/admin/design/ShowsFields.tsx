import { Toggle } from "../parts/forms/Toggle";
import { Columns } from "../parts/layout/Columns";
import type { Shows } from "./types";

const SWITCHES: Record<keyof Shows, { label: string; description?: string }> = {
  price: { label: "The price", description: "Without it, people only state a probability." },
  trades: { label: "Recent trades", description: "By bots and by other people." },
  features: { label: "The item's features", description: "Its values in the table's columns." },
  explanation: { label: "The bots' reasons", description: "Which features moved them." },
  training_rows: {
    label: "Similar training rows",
    description: "Shows rows of your table, with their labels.",
  },
  rationales: { label: "Others' rationales", description: "What people wrote about their forecasts." },
  leaderboard: { label: "The leaderboard", description: "Under pseudonyms." },
  comparison: {
    label: "The bots' and the crowd's scores",
    description: "Beside their own, after resolution.",
  },
};

type Props = { shows: Shows; fixed?: (part: keyof Shows) => boolean; onChange: (shows: Shows) => void };

export function ShowsFields({ shows, fixed, onChange }: Props) {
  return (
    <Columns min="16rem">
      {(Object.keys(SWITCHES) as (keyof Shows)[]).map((part) => (
        <Toggle
          key={part}
          {...SWITCHES[part]}
          disabled={fixed?.(part)}
          value={shows[part]}
          onChange={(shown) => onChange({ ...shows, [part]: shown })}
        />
      ))}
    </Columns>
  );
}
