import { Stack, Text } from "@mantine/core";
import { Stats } from "../admin/parts/display/Stats";
import type { Band, Overlay, Range } from "../api/schema";
import { count, percent, score } from "../shared/format";
import { rounded } from "../shared/kinds/scale";
import { figure, quantity, withUnit } from "../shared/kinds/words";

type Props = { label: string; overlay: Overlay; range?: Range | null };

const fromTo = (low: string, high: string) => (low === high ? undefined : `${low} to ${high}`);

/** Where the price, one option's price or the median ends, with and without a change. */
export function Effect({ label, overlay, range }: Props) {
  const level = (value = 0) => (range ? quantity(range, value) : percent(value, 1));
  function change(by: number) {
    // On a logarithmic scale, what counts as a difference depends on the size of the number.
    const span = range?.log ? (overlay.unchanged.median.at(-1) ?? 1) : range && range.max - range.min;
    const size = span ? rounded({ min: 0, max: span }, by) : Math.round(by * 1000) / 10;
    return (size > 0 ? "+" : "") + (range ? withUnit(range, figure(size)) : score(size, 1));
  }
  function ending({ median, final_prices: ends }: Band) {
    const spread = fromTo(level(Math.min(...ends)), level(Math.max(...ends))) ?? "No spread";
    return { value: level(median.at(-1)), note: `${spread} over ${count(ends.length, "seed")}` };
  }
  return (
    <Stack role="status" gap="xs">
      {(range || overlay.option) && (
        <Text size="sm" fw={600}>
          {range ? "The median at the end" : `The price of “${overlay.option}” at the end`}
        </Text>
      )}
      <Stats
        stats={[
          { label: "Unchanged", ...ending(overlay.unchanged) },
          { label, ...ending(overlay.changed) },
          {
            label: "Difference",
            value: change(overlay.effect) + (range ? "" : " points"),
            note: fromTo(change(overlay.effect_low), change(overlay.effect_high)),
          },
        ]}
      />
    </Stack>
  );
}
