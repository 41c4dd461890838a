import { Button, Drawer } from "@mantine/core";
import { useState } from "react";
import { api } from "../../api/client";
import type { CandidateItem, CandidatePage } from "../../api/schema";
import { BotReasons } from "../../shared/BotReasons";
import { percent } from "../../shared/format";
import { Loaded } from "../../shared/states";
import { type Column, DataTable, NameCell } from "../parts/DataTable";
import { Meter } from "../parts/Meter";
import { Pager, useListQuery } from "../parts/paging";

/** A table's rows with the bots' forecasts, the most doubted first. With no table, the rows that they never saw. */
export function useCandidates(model_id: string, dataset_id?: string) {
  return api.useQuery(
    "get",
    "/api/v1/models/{model_id}/items",
    { params: { path: { model_id }, query: { dataset_id } } },
    { staleTime: "static", gcTime: 0 },
  );
}

type Props = {
  modelId: string;
  page: CandidatePage;
  name: (item: CandidateItem) => string;
  first?: Column<CandidateItem>;
};

export function CandidateTable({ modelId, page: { items, columns }, name, first }: Props) {
  const list = useListQuery(8);
  const { offset, limit } = list.query;
  const [asked, setAsked] = useState<CandidateItem>();
  const features = columns.filter(({ role }) => role === "feature").slice(0, 4);
  const glimpse = ({ cells }: CandidateItem) =>
    features.map(({ name }) => `${name}\u00A0${cells[name] ?? "–"}`).join(" · ");
  return (
    <>
      {" "}
      <DataTable
        label="Items"
        rows={items.slice(offset, offset + limit)}
        rowKey={({ item_id }) => item_id}
        columns={[
          first ?? false,
          {
            header: "Item",
            kind: "main",
            cell: (item) => <NameCell name={name(item)} note={glimpse(item)} />,
          },
          { header: "Bots say", kind: "number", cell: ({ probability }) => percent(probability) },
          {
            header: "Doubt",
            kind: "number",
            from: "xs",
            cell: ({ doubt }) => <Meter value={doubt} color="bot.5" />,
          },
          {
            header: "Reasons",
            kind: "control",
            cell: (item) => (
              <Button
                variant="subtle"
                size="compact-xs"
                aria-label={`Why, for ${item.item_id}`}
                onClick={() => setAsked(item)}
              >
                Why
              </Button>
            ),
          },
        ]}
      />
      <Pager {...list} total={items.length} />
      <Drawer
        position="right"
        title={asked && name(asked)}
        opened={!!asked}
        onClose={() => setAsked(undefined)}
      >
        {asked && <Why modelId={modelId} cells={asked.cells} />}
      </Drawer>
    </>
  );
}

function Why({ modelId, cells }: { modelId: string; cells: CandidateItem["cells"] }) {
  const query = api.useQuery(
    "post",
    "/api/v1/models/{model_id}/explain",
    { params: { path: { model_id: modelId } }, body: { items: [cells] } },
    { staleTime: "static" },
  );
  return (
    <Loaded query={query}>
      {([explanation]) => explanation && <BotReasons explanation={explanation} />}
    </Loaded>
  );
}
