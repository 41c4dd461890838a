import { Checkbox } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { useMemo, useState } from "react";
import type { CandidatePage, ModelDetail } from "../../api/schema";
import { Loaded } from "../../shared/states";
import { CandidateTable, useCandidates } from "../models/CandidateTable";
import { HowMany } from "./HowMany";
import { type OnPick, useReport } from "./picked";
import { fill, likelyWording, WordingFields } from "./wording";

type Props = { model: ModelDetail; datasetId?: string; onChange: OnPick };

const PICKED_AT_FIRST = 50;

/** A table's rows, the most doubted first, to pick by number or one by one. */
export function RankedItems(props: Props) {
  const query = useCandidates(props.model.id, props.datasetId);
  return <Loaded query={query}>{(page) => <Ranking {...props} page={page} />}</Loaded>;
}

function Ranking({ model, datasetId, page, onChange }: Props & { page: CandidatePage }) {
  const top = (n: number) => page.items.slice(0, n).map(({ item_id }) => item_id);
  const [ids, setIds] = useState(top(PICKED_AT_FIRST));
  const [wording, reword] = useSetState(likelyWording(page.columns, model.report));
  useReport(
    useMemo(
      () => ({
        count: ids.length,
        typed: [],
        table: ids.length ? { dataset_id: datasetId, item_ids: ids, ...wording } : null,
      }),
      [datasetId, ids, wording],
    ),
    onChange,
  );
  return (
    <>
      <WordingFields columns={page.columns} wording={wording} onChange={reword} />
      <HowMany
        picked={ids.length}
        listed={page.items.length}
        total={page.total}
        referral={model.report?.evaluation.referral ?? []}
        onChange={(n) => setIds(top(n))}
      />
      <CandidateTable
        modelId={model.id}
        page={page}
        name={({ cells }) => fill(wording.question, cells)}
        first={{
          header: "Picked",
          kind: "control",
          cell: ({ item_id }) => (
            <Checkbox
              aria-label={`Pick ${item_id}`}
              checked={ids.includes(item_id)}
              onChange={(event) =>
                setIds(event.target.checked ? [...ids, item_id] : ids.filter((id) => id !== item_id))
              }
            />
          ),
        }}
      />
    </>
  );
}
