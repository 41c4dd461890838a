import { Button } from "@mantine/core";
import { Link, useNavigate, useParams } from "react-router";
import { api, client } from "../../api/client";
import type { DatasetChange } from "../../api/schema";
import { count } from "../../shared/format";
import { Loaded } from "../../shared/states";
import { trainAction } from "../models/TrainForm";
import { type Action, ActionButton, ActionMenu } from "../parts/actions/actions";
import { Notes } from "../parts/display/Notes";
import { Page } from "../parts/layout/Page";
import { isGuessed } from "./EncodingSelect";
import { Label } from "./Label";
import { readAgainAction } from "./ReadAgain";
import { Roles } from "./Roles";
import { Rows } from "./Rows";

export function DatasetPage() {
  const navigate = useNavigate();
  const { id = "" } = useParams();
  const which = { params: { path: { dataset_id: id } } };
  const change = (body: DatasetChange) => client.PATCH("/api/v1/datasets/{dataset_id}", { ...which, body });
  const remove: Action = {
    label: "Delete dataset",
    danger: true,
    confirm: { title: "Delete this dataset?", text: "Studies keep the items that they took from it." },
    run: () => client.DELETE("/api/v1/datasets/{dataset_id}", which).then(() => navigate("/admin/datasets")),
  };
  const readAgain = readAgainAction({ id, onRead: (id) => navigate(`/admin/datasets/${id}`) });
  return (
    <Loaded query={api.useQuery("get", "/api/v1/datasets/{dataset_id}", which)}>
      {(dataset) => (
        <Page
          key={id}
          title={dataset.name}
          back={{ to: "/admin/datasets", label: "Datasets" }}
          lead={`${count(dataset.rows, "row")} · ${count(dataset.columns.length, "column")}`}
          actions={
            <>
              <Button component={Link} to={`/admin/studies/new?table=${id}`} variant="default">
                Ask about these rows
              </Button>
              <ActionButton action={trainAction(id)} variant="filled" disabled={!dataset.label} />
              <ActionMenu label="More dataset actions" actions={[readAgain, remove]} />
            </>
          }
        >
          <Label
            key={`${dataset.label} ${dataset.kind} ${dataset.positive} ${dataset.negative}`}
            dataset={dataset}
            change={change}
          />
          <Notes notes={dataset.notes} />
          {isGuessed(dataset.notes) && <ActionButton action={readAgain} w="fit-content" />}
          <Roles columns={dataset.columns} texts={dataset.texts} change={change} />
          <Rows dataset={dataset} />
        </Page>
      )}
    </Loaded>
  );
}
