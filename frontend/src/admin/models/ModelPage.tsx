import { Button, Progress } from "@mantine/core";
import { Link, useNavigate, useParams } from "react-router";
import { api, client } from "../../api/client";
import type { TrainingReport } from "../../api/schema";
import { count } from "../../shared/format";
import { ErrorState, Loaded } from "../../shared/states";
import { type Action, ActionButton, ActionMenu } from "../parts/actions/actions";
import { download } from "../parts/actions/downloads";
import { StatusBadge } from "../parts/display/StatusBadge";
import { dotted } from "../parts/display/words";
import { isUnderWay } from "../parts/jobs";
import { Page, Section } from "../parts/layout/Page";
import { Forecasts } from "./Forecasts";
import { Scores } from "./Scores";

function describe({ rows, features, taught_rows, unseen_rows }: TrainingReport): string {
  const facts = [
    `Trained on ${count(rows, "row")} and ${count(features.length, "feature")}`,
    taught_rows && `${count(taught_rows)} of the rows from studies`,
    unseen_rows && `${count(unseen_rows, "row")} held out`,
  ];
  return dotted(...facts);
}

export function ModelPage() {
  const navigate = useNavigate();
  const { id = "" } = useParams();
  const which = { params: { path: { model_id: id } } };
  const query = api.useQuery("get", "/api/v1/models/{model_id}", which, {
    refetchInterval: ({ state }) => !!state.data && isUnderWay(state.data) && 500,
  });
  const cancel: Action = {
    label: "Cancel",
    run: () => client.POST("/api/v1/models/{model_id}/cancel", which),
  };
  const save: Action = { label: "Download the model file", run: () => download(`/api/v1/models/${id}/file`) };
  const remove: Action = {
    label: "Delete model",
    danger: true,
    confirm: {
      title: "Delete this model?",
      text: "Any dataset of its own stays, so you can train it again.",
    },
    run: () => client.DELETE("/api/v1/models/{model_id}", which).then(() => navigate("/admin/models")),
  };
  return (
    <Loaded query={query}>
      {(model) => (
        <Page
          key={id}
          title={model.name}
          back={{ to: "/admin/models", label: "Models" }}
          badge={<StatusBadge status={model.status} />}
          lead={
            model.report
              ? describe(model.report)
              : !model.dataset_id &&
                `Uploaded, so it has no scores here. It reads ${model.features.join(", ")}.`
          }
          actions={
            <>
              {model.status === "ready" && (
                <Button component={Link} to={`/admin/studies/new?model=${id}`}>
                  Use in a new study
                </Button>
              )}
              <ActionMenu label="More model actions" actions={[model.status === "ready" && save, remove]} />
            </>
          }
        >
          {isUnderWay(model) && (
            <Section
              title="Training"
              hint="You can leave this page: it goes on."
              actions={<ActionButton action={cancel} />}
            >
              <Progress
                aria-label="Training"
                value={Math.max(2, model.progress * 100)}
                animated
                transitionDuration={500}
              />
            </Section>
          )}
          {model.error && <ErrorState error={model.error} />}
          {model.report && <Scores report={model.report} />}
          {model.report && <Forecasts modelId={id} report={model.report} />}
        </Page>
      )}
    </Loaded>
  );
}
