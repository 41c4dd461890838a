import { Group, NativeSelect, Text } from "@mantine/core";
import { useState } from "react";
import { api } from "../../api/client";
import { count } from "../../shared/format";
import { Loaded } from "../../shared/states";
import { Section } from "../parts/layout/Page";
import { PREVIEW, useSettled } from "./editing";
import type { Design } from "./types";

const DIFFERENCES = [
  { value: "0.01", label: "0.01, slight" },
  { value: "0.02", label: "0.02, modest" },
  { value: "0.03", label: "0.03, clear" },
  { value: "0.05", label: "0.05, large" },
  { value: "0.08", label: "0.08, very large" },
];

/** How many items it takes to tell a design's arms apart. */
export function ItemsNeeded({ design }: { design: Design }) {
  const [difference, setDifference] = useState("0.03");
  const body = useSettled(design, ["arms", "quorum", "people_per_item", "items_per_person"]);
  const params = { query: { difference: Number(difference) } };
  const needed = api.useQuery("post", "/api/v1/designs/items-needed", { params, body }, PREVIEW);
  return (
    <Section
      title="How many items you need"
      hint="Of yes or no, for the report to find a real difference four times in five."
    >
      <NativeSelect
        label="Difference in Brier score"
        data={DIFFERENCES}
        value={difference}
        onChange={(event) => setDifference(event.target.value)}
      />
      <Loaded query={needed}>
        {(pairs) =>
          pairs.map(({ first, second, items }) => (
            <Group key={second} justify="space-between" gap="xs" wrap="nowrap" align="baseline">
              <Text size="sm">
                {first} against {second}
              </Text>
              <Text size="sm" fw={600} style={{ whiteSpace: "nowrap" }}>
                about {count(Number(items.toPrecision(2)), "item")}
              </Text>
            </Group>
          ))
        }
      </Loaded>
    </Section>
  );
}
