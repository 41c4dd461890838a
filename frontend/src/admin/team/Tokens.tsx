import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { modals } from "@mantine/modals";
import { useState } from "react";
import { api, client, result } from "../../api/client";
import type { TokenRow } from "../../api/schema";
import { dateTime } from "../../shared/format";
import { Empty, Loaded } from "../../shared/states";
import { type Action, ActionButton, ActionMenu } from "../parts/actions/actions";
import { showSecret } from "../parts/display/CopyField";
import { dotted } from "../parts/display/words";
import { Form, openDialog } from "../parts/forms/Form";
import { Choice } from "../parts/forms/selects";
import { Toggle } from "../parts/forms/Toggle";
import { Section } from "../parts/layout/Page";
import { DataTable, NameCell } from "../parts/tables/DataTable";

function NewToken() {
  const [label, setLabel] = useInputState("");
  const [study_id, setStudy] = useState<string | null>(null);
  const [read_only, setReadOnly] = useState(false);
  const { data, error } = api.useQuery("get", "/api/v1/studies", { params: { query: { limit: 1000 } } });
  const studies = (data?.studies ?? [])
    .filter(({ rehearsal_of }) => !rehearsal_of)
    .map(({ id, name, created_at }) => ({ value: id, label: `${name} (${dateTime(created_at)})` }));
  async function create() {
    const { token } = await result(client.POST("/api/v1/tokens", { body: { label, study_id, read_only } }));
    modals.closeAll();
    showSecret("API token", token, "Send it in the header Authorization: Bearer.");
  }
  return (
    <Form submit="Create token" onSubmit={create} cancel>
      <TextInput label="What is it for?" required data-autofocus value={label} onChange={setLabel} />
      <Choice
        label="Limit it to a study"
        none="No limit"
        options={studies}
        error={error?.message}
        value={study_id}
        onChange={setStudy}
      />
      <Toggle
        label="Read-only"
        description="It changes nothing, and sees no links or completion codes."
        value={read_only}
        onChange={setReadOnly}
      />
    </Form>
  );
}

const revoke = ({ id, label }: TokenRow): Action => ({
  label: "Revoke",
  danger: true,
  confirm: { title: `Revoke ${label}?`, text: "Programs that use this token are refused from now on." },
  run: () => client.DELETE("/api/v1/tokens/{token_id}", { params: { path: { token_id: id } } }),
});

const ownerAndLimits = ({ admin, read_only, study_id, study }: TokenRow) =>
  dotted(admin, read_only && "read-only", study_id && `only ${study ?? "a deleted study"}`);

export function Tokens() {
  return (
    <Section
      title="API tokens"
      hint="With a token, a program can do everything that this dashboard does, unless you limit it."
      actions={
        <ActionButton action={{ label: "New token", run: () => openDialog("New API token", <NewToken />) }} />
      }
    >
      <Loaded query={api.useQuery("get", "/api/v1/tokens")}>
        {(tokens) => (
          <DataTable
            label="API tokens"
            rows={tokens}
            rowKey={({ id }) => id}
            empty={<Empty title="No tokens" />}
            columns={[
              {
                header: "Token",
                kind: "main",
                cell: (token) => <NameCell name={token.label} note={ownerAndLimits(token)} />,
              },
              { header: "Created", from: "sm", cell: (token) => dateTime(token.created_at) },
              { header: "Last used", from: "xs", cell: (token) => dateTime(token.last_used_at) },
              {
                header: "Actions",
                kind: "control",
                cell: (token) => (
                  <ActionMenu inRow label={`Actions for ${token.label}`} actions={[revoke(token)]} />
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}
