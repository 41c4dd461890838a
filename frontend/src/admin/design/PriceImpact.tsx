import { Group, Progress, Stack, Text } from "@mantine/core";
import { api } from "../../api/client";
import type { ArmInfluence } from "../../api/schema";
import { count, percent } from "../../shared/format";
import { Loaded } from "../../shared/states";
import { Section } from "../parts/layout/Page";
import { PREVIEW, useSettled } from "./editing";
import type { Design } from "./types";

/** How far people could move a price under a design. It follows the form as it is filled in. */
export function PriceImpact({ design }: { design: Design }) {
  const body = useSettled(design, ["model_id", "preset", "rules", "arms", "people_per_item"]);
  const impact = api.useQuery("post", "/api/v1/designs/reach", { body }, PREVIEW);
  const belief = impact.data?.[0]?.belief;
  return (
    <Section
      title="How far people can move the price"
      hint={
        belief &&
        `Simulated on ${design.model_id ? "an item that the bots are least sure of" : "one market"}, with people who say ${percent(belief)}.`
      }
    >
      <Loaded query={impact}>
        {(impacts) =>
          impacts.map((each) => <ArmBars key={each.arm} impact={each} named={design.arms.length > 1} />)
        }
      </Loaded>
    </Section>
  );
}

function ArmBars({
  impact: { arm, start, one_person, all_people, people },
  named,
}: {
  impact: ArmInfluence;
  named: boolean;
}) {
  const moves = [
    { who: "One person", to: one_person },
    ...(people > 1 ? [{ who: `All ${count(people, "person", "people")}`, to: all_people }] : []),
  ];
  return (
    <Stack gap={8}>
      {named && (
        <Text size="sm" fw={600}>
          {arm}
        </Text>
      )}
      {moves.map(({ who, to }) => (
        <div key={who}>
          <Group justify="space-between" gap="xs" mb={2}>
            <Text size="sm">{who}</Text>
            <Text size="sm" c="dimmed">
              {percent(start)} →{" "}
              <Text span inherit fw={600} c="var(--mantine-color-text)">
                {percent(to)}
              </Text>
            </Text>
          </Group>
          <Progress.Root size={8} transitionDuration={300} aria-hidden>
            <Progress.Section value={start * 100} color="var(--mantine-color-default-border)" />
            <Progress.Section value={Math.max(0, to - start) * 100} color="yes.5" />
          </Progress.Root>
        </div>
      ))}
    </Stack>
  );
}
