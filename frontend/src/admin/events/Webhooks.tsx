import { Code, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { modals } from "@mantine/modals";
import { api, client, result } from "../../api/client";
import type { WebhookRow } from "../../api/schema";
import { count } from "../../shared/format";
import { Loaded } from "../../shared/states";
import { type Action, ActionButton, ActionMenu } from "../parts/actions/actions";
import { showSecret } from "../parts/display/CopyField";
import { dotted } from "../parts/display/words";
import { Form, openDialog } from "../parts/forms/Form";
import { Section } from "../parts/layout/Page";
import { DataTable, NameCell } from "../parts/tables/DataTable";
import { inStudy, LIVE_MS, useStudy } from "../studies/study";
import { Deliveries, Trouble } from "./Deliveries";

function NewWebhook({ studyId }: { studyId: string }) {
  const [url, setUrl] = useInputState("");
  async function add() {
    const { secret } = await result(
      client.POST("/api/v1/studies/{study_id}/webhooks", { ...inStudy(studyId), body: { url } }),
    );
    modals.closeAll();
    showSecret("Signing secret", secret, "Your program checks each call with it, by Standard Webhooks.");
  }
  return (
    <Form submit="Add webhook" onSubmit={add} cancel>
      <TextInput
        type="url"
        label="Address"
        description="It gets every event from now on, with people's probabilities and reasons under pseudonyms."
        placeholder="https://"
        required
        data-autofocus
        value={url}
        onChange={setUrl}
      />
    </Form>
  );
}

function actionsFor(study_id: string, { id, waiting, failed }: WebhookRow): (Action | false)[] {
  const path = { study_id, webhook_id: id };
  const undelivered = waiting + failed;
  const lost = undelivered ? ` It will never get the ${count(undelivered, "undelivered event")}.` : "";
  return [
    {
      label: "Show deliveries",
      run: () => openDialog("Deliveries", <Deliveries path={path} />, { size: "xl" }),
    },
    undelivered > 0 && {
      label: "Resend all undelivered",
      done: "They are being sent now.",
      run: () => client.POST("/api/v1/studies/{study_id}/webhooks/{webhook_id}/resend", { params: { path } }),
    },
    {
      label: "Delete",
      danger: true,
      confirm: { title: "Delete this webhook?", text: `This address is called no more.${lost}` },
      run: () => client.DELETE("/api/v1/studies/{study_id}/webhooks/{webhook_id}", { params: { path } }),
    },
  ];
}

const tally = ({ delivered, waiting, failed }: WebhookRow) =>
  dotted(
    `${count(delivered)} delivered`,
    waiting > 0 && `${count(waiting)} waiting`,
    failed > 0 && `${count(failed)} failed`,
  );

export function Webhooks() {
  const { id, rehearsal_of } = useStudy();
  const query = api.useQuery("get", "/api/v1/studies/{study_id}/webhooks", inStudy(id), {
    refetchInterval: 3 * LIVE_MS,
  });
  if (rehearsal_of) return null;
  const add: Action = {
    label: "New webhook",
    run: () => openDialog("New webhook", <NewWebhook studyId={id} />),
  };
  return (
    <Section
      title="Webhooks"
      hint="Call your own program whenever a market opens, closes, is resolved or has its outcome undone."
      actions={<ActionButton action={add} />}
    >
      <Loaded query={query}>
        {(webhooks) => (
          <DataTable
            label="Webhooks"
            rows={webhooks}
            rowKey={(webhook) => webhook.id}
            empty={
              <Text size="sm" c="dimmed" style={{ overflowWrap: "anywhere" }}>
                A program can also ask for the same events at <Code>/api/v1/studies/{id}/events</Code>.
              </Text>
            }
            columns={[
              {
                header: "Address",
                kind: "main",
                cell: (webhook) => (
                  <div style={{ overflowWrap: "anywhere" }}>
                    <NameCell name={webhook.url} note={tally(webhook)} />
                    <Trouble error={webhook.error} />
                  </div>
                ),
              },
              {
                header: "Actions",
                kind: "control",
                cell: (webhook) => (
                  <ActionMenu inRow label={`Actions for ${webhook.url}`} actions={actionsFor(id, webhook)} />
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}
