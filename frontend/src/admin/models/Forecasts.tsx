import { useState } from "react";
import type { TrainingReport } from "../../api/schema";
import { Loaded } from "../../shared/states";
import { fill, likelyWording } from "../launch/wording";
import { DatasetSelect } from "../parts/forms/selects";
import { Section } from "../parts/layout/Page";
import { CandidateTable, useCandidates } from "./CandidateTable";

/** What a model says of any table's rows, and why. */
export function Forecasts({ modelId, report }: { modelId: string; report: TrainingReport }) {
  const [datasetId, setDatasetId] = useState<string | null>(null);
  return (
    <Section title="Forecasts" hint="What the bots say on their own, the most doubted first.">
      <DatasetSelect
        label="Items"
        none={report.unseen_rows ? "The held-out rows" : undefined}
        value={datasetId}
        onChange={setDatasetId}
      />
      {(datasetId || report.unseen_rows > 0) && (
        <Items key={datasetId} modelId={modelId} datasetId={datasetId ?? undefined} />
      )}
    </Section>
  );
}

function Items({ modelId, datasetId }: { modelId: string; datasetId?: string }) {
  return (
    <Loaded query={useCandidates(modelId, datasetId)}>
      {(page) => {
        const { question } = likelyWording(page.columns);
        return (
          <CandidateTable
            modelId={modelId}
            page={page}
            name={({ item_id, cells }) => fill(question, cells) || `Item ${item_id}`}
          />
        );
      }}
    </Loaded>
  );
}
