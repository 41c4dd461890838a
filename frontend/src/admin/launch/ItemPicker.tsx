import { Button, Group, SegmentedControl, Text } from "@mantine/core";
import { useSearchParams } from "react-router";
import type { ModelDetail } from "../../api/schema";
import { UploadTable } from "../datasets/UploadTable";
import { useDraft } from "../parts/forms/drafts";
import { DatasetSelect } from "../parts/forms/selects";
import type { OnPick } from "./picked";
import { RankedItems } from "./RankedItems";
import { TypedItems } from "./TypedItems";
import { WholeTable } from "./WholeTable";

type Props = { model?: ModelDetail; preset?: ModelDetail["preset"] | null; onChange: OnPick };

/** Picks items from a model's held-out rows, from a table, or as typed questions. */
export function ItemPicker({ model, preset, onChange }: Props) {
  const sources = [...(model?.report?.unseen_rows ? ["Held out"] : []), "From a table", "Typed"];
  const [draftSource, setDraftSource] = useDraft("source", "");
  const [draftTable, setDraftTable] = useDraft<string | null>("table", null);
  // A link from a table's page outranks an earlier draft.
  const [search, setSearch] = useSearchParams();
  const linked = search.get("table");
  const [chosen, datasetId] = linked ? ["From a table", linked] : [draftSource, draftTable];
  const source = sources.includes(chosen) ? chosen : model ? sources[0] : "Typed";
  function choose(source: string, table: string | null) {
    setDraftSource(source);
    setDraftTable(table);
    if (linked) setSearch({}, { replace: true });
  }
  const setDatasetId = (table: string | null) => choose("From a table", table);
  const shared = { yesNoOnly: preset === "paper", onChange };
  return (
    <>
      <SegmentedControl
        aria-label="Where the items come from"
        data={sources}
        value={source}
        onChange={(next) => choose(next, datasetId)}
      />
      {shared.yesNoOnly && (
        <Text size="sm" c="dimmed">
          The paper preset takes only yes-or-no questions.
        </Text>
      )}
      {source === "Held out" && model && <RankedItems model={model} {...shared} />}
      {source === "From a table" && (
        <>
          <Group align="flex-end" gap="xs" grow preventGrowOverflow={false}>
            <DatasetSelect label="Table of items" value={datasetId} onChange={setDatasetId} />
            {datasetId && (
              <Button variant="default" flex="none" onClick={() => setDatasetId(null)}>
                Upload another
              </Button>
            )}
          </Group>
          {!datasetId && <UploadTable onUpload={setDatasetId} />}
          {datasetId && model && (
            <RankedItems key={datasetId} model={model} datasetId={datasetId} {...shared} />
          )}
          {datasetId && !model && <WholeTable key={datasetId} datasetId={datasetId} {...shared} />}
        </>
      )}
      {source === "Typed" && <TypedItems bots={model} {...shared} />}
    </>
  );
}
