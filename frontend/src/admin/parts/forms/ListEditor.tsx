import { ActionIcon, Box, Button, Group, Stack } from "@mantine/core";
import { IconPlus, IconTrash } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { sentenceCase } from "../display/words";

type Props<Entry> = {
  /** What one entry is called, such as "arm". */
  noun: string;
  entries: Entry[];
  blank: Entry;
  min?: number;
  onChange: (entries: Entry[]) => void;
  children: (entry: Entry, change: (changes: Partial<Entry>) => void, place: number) => ReactNode;
};

/** A list to which the user adds entries, each with the same few fields. */
export function ListEditor<Entry>({ noun, entries, blank, min = 0, onChange, children }: Props<Entry>) {
  return (
    <Stack gap="xs">
      {entries.map((entry, index) => (
        <Group
          // biome-ignore lint/suspicious/noArrayIndexKey: entries have no identity but their place
          key={index}
          role="group"
          aria-label={`${sentenceCase(noun)} ${index + 1}`}
          align="flex-start"
          wrap="nowrap"
          gap="xs"
          p="sm"
          bd="1px solid var(--line)"
          bdrs="md"
        >
          <Box flex={1} miw={0}>
            {children(entry, (changes) => onChange(entries.with(index, { ...entry, ...changes })), index)}
          </Box>
          {entries.length > min && (
            <ActionIcon
              variant="subtle"
              color="gray"
              aria-label={`Remove ${noun} ${index + 1}`}
              onClick={() => onChange(entries.toSpliced(index, 1))}
            >
              <IconTrash size={16} aria-hidden />
            </ActionIcon>
          )}
        </Group>
      ))}
      <Button
        variant="light"
        size="xs"
        w="fit-content"
        leftSection={<IconPlus size={14} aria-hidden />}
        onClick={() => onChange([...entries, blank])}
      >
        Add {entries.length ? "another" : /^[aeiou]/.test(noun) ? "an" : "a"} {noun}
      </Button>
    </Stack>
  );
}
