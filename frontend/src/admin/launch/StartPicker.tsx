import { Group, Radio, Text } from "@mantine/core";
import { Columns } from "../parts/layout/Columns";
import classes from "./StartPicker.module.css";
import { STARTS, type StartName } from "./starts";

type Props = { value: StartName | null; onChange: (start: StartName) => void };

export function StartPicker({ value, onChange }: Props) {
  return (
    <Radio.Group aria-label="Starting point" value={value} onChange={(start) => onChange(start as StartName)}>
      <Columns min="15rem">
        {Object.entries(STARTS).map(([name, { title, text }]) => (
          <Radio.Card key={name} value={name} className={classes.start} radius="md" p="md">
            <Group gap="xs" mb={6} wrap="nowrap">
              <Radio.Indicator size="xs" />
              <Text fw={600}>{title}</Text>
            </Group>
            <Text size="sm" c="dimmed">
              {text}
            </Text>
          </Radio.Card>
        ))}
      </Columns>
    </Radio.Group>
  );
}
