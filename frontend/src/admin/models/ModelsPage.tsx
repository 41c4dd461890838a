import { Button, Card } from "@mantine/core";
import { IconRobot } from "@tabler/icons-react";
import { Link } from "react-router";
import { api } from "../../api/client";
import type { TrainingReport } from "../../api/schema";
import { dateTime } from "../../shared/format";
import { Empty, Loaded } from "../../shared/states";
import { ActionButton } from "../parts/actions/actions";
import { StatusBadge } from "../parts/display/StatusBadge";
import { dotted } from "../parts/display/words";
import { isUnderWay } from "../parts/jobs";
import { Page } from "../parts/layout/Page";
import { DataTable, NameCell } from "../parts/tables/DataTable";
import { LanguageModels } from "../sources/LanguageModels";
import { uploadModel } from "../sources/UploadModel";

import { statsOf } from "./Scores";
import { trainAction } from "./TrainForm";

/** The paper's bots may leave items unscored, which flatters their other scores. */
function headline(report: TrainingReport): string {
  const stats = statsOf(report).filter(
    ({ label, value }, place) => place < 2 || (label === "Scored" && value !== "100%"),
  );
  return dotted(...stats.map(({ label, value }) => `${label} ${value}`));
}

export function ModelsPage() {
  const models = api.useQuery("get", "/api/v1/models", undefined, {
    refetchInterval: ({ state }) => !!state.data?.some(isUnderWay) && 1000,
  });
  const trainable = api.useQuery("get", "/api/v1/datasets").data?.some(({ label }) => label);
  const upload = (
    <Button component={Link} to="/admin/datasets">
      Upload a table
    </Button>
  );
  return (
    <Page
      title="Models"
      lead="A model is a population of bots, trained on a dataset."
      actions={
        <>
          <ActionButton action={uploadModel} />
          {trainable && <ActionButton action={trainAction()} variant="filled" />}
        </>
      }
    >
      <Card>
        <Loaded query={models}>
          {(rows) => (
            <DataTable
              label="Models"
              rows={rows}
              rowKey={({ id }) => id}
              empty={
                <Empty title="No models yet" icon={<IconRobot />} action={!trainable && upload}>
                  Bots learn from a dataset that has a label.
                </Empty>
              }
              columns={[
                {
                  header: "Model",
                  kind: "main",
                  cell: ({ id, name, preset }) => (
                    <NameCell name={name} to={`/admin/models/${id}`} note={`${preset} preset`} />
                  ),
                },
                { header: "Status", cell: ({ status }) => <StatusBadge status={status} /> },
                {
                  header: "Scores",
                  kind: "number",
                  from: "xs",
                  cell: ({ report }) => (report ? headline(report) : "–"),
                },
                {
                  header: "Trained",
                  kind: "number",
                  from: "sm",
                  cell: ({ created_at }) => dateTime(created_at),
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
      <LanguageModels />
    </Page>
  );
}
