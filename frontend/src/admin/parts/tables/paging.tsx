import { Group, Pagination, Text, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { useState } from "react";
import { count } from "../../../shared/format";

type Paging = { offset: number; limit: number };

export const PAGE_SIZE = 25;

/** A page of a filtered list, as a query string's values. A new filter goes back to the first page. */
export function useListQuery<Filters extends object>(limit = PAGE_SIZE, initial?: Partial<Filters>) {
  const [query, setQuery] = useState({ offset: 0, limit, ...initial } as Paging & Partial<Filters>);
  return {
    query,
    filter: (changes: Partial<Filters>) => setQuery((old) => ({ ...old, ...changes, offset: 0 })),
    turn: (offset: number) => setQuery((old) => ({ ...old, offset })),
  };
}

type PagerProps = { query: Paging; turn: (offset: number) => void; total: number };

export function Pager({ query: { offset, limit }, turn, total }: PagerProps) {
  if (total <= limit && !offset) return null;
  return (
    <Group justify="space-between" gap="xs">
      <Text size="xs" c="dimmed">
        {count(Math.min(offset + 1, total))}–{count(Math.min(offset + limit, total))} of {count(total)}
      </Text>
      <Pagination
        siblings={0}
        size="sm"
        total={Math.max(1, Math.ceil(total / limit))}
        value={offset / limit + 1}
        onChange={(page) => turn((page - 1) * limit)}
        getControlProps={(control) => ({ "aria-label": `${control} page` })}
      />
    </Group>
  );
}

export function SearchBox({ label, onSearch }: { label: string; onSearch: (text?: string) => void }) {
  const search = useDebouncedCallback(onSearch, 200);
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<IconSearch size={16} aria-hidden />}
      flex="1 1 12rem"
      onChange={(event) => search(event.target.value.trim() || undefined)}
      onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
    />
  );
}
