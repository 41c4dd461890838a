import { Anchor, Text } from "@mantine/core";
import { useMemo } from "react";
import { api } from "../../api/client";
import type { DatasetDetail } from "../../api/schema";
import { count } from "../../shared/format";
import { Loaded } from "../../shared/states";
import { Notes } from "../parts/display/Notes";
import type { OnPick } from "./picked";
import { TableFields } from "./TableFields";
import { useWording } from "./wording";

type Props = { yesNoOnly: boolean; onChange: OnPick };

/** With no bots to rank them, every row of the table becomes an item. */
export function WholeTable({ datasetId, ...props }: Props & { datasetId: string }) {
  const query = api.useQuery("get", "/api/v1/datasets/{dataset_id}", {
    params: { path: { dataset_id: datasetId } },
  });
  return <Loaded query={query}>{(dataset) => <Rows dataset={dataset} {...props} />}</Loaded>;
}

function Rows({ dataset, ...props }: Props & { dataset: DatasetDetail }) {
  const { id, rows, columns, notes, label, kind = "yes_no", options } = dataset;
  const given = label ? { kind, lines: options?.join("\n") } : undefined;
  const [wording, reword] = useWording(id, columns, dataset);
  const source = useMemo(() => ({ dataset_id: id }), [id]);
  const forecasts = columns
    .filter(({ role }) => role === "forecast")
    .map(({ name }) => `The probabilities in “${name}” trade as an outside model.`);
  return (
    <>
      <Notes notes={[...notes, ...forecasts]} />
      <TableFields {...{ source, columns, wording, reword, given }} {...props} count={rows} rows={source} />
      <Text size="sm" c="dimmed">
        All {count(rows, "row")} become items.{" "}
        <Anchor href={`/admin/datasets/${id}`} target="_blank" inherit>
          Change the label or the columns' roles
        </Anchor>
      </Text>
    </>
  );
}
