import { Stack, Text } from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";
import { api, client } from "../../api/client";
import type { Delivery } from "../../api/schema";
import { count, dateTime } from "../../shared/format";
import { Empty, Loaded } from "../../shared/states";
import { type Action, ActionButton } from "../parts/actions/actions";
import { StatusBadge } from "../parts/display/StatusBadge";
import { dotted, sentenceCase } from "../parts/display/words";
import { Toggle } from "../parts/forms/Toggle";
import { DataTable, NameCell } from "../parts/tables/DataTable";
import { Pager, useListQuery } from "../parts/tables/paging";
import { LIVE_MS } from "../studies/study";

type Path = { study_id: string; webhook_id: string };

export function Trouble({ error }: { error: string | null }) {
  return (
    error && (
      <Text size="xs" c="var(--mantine-color-error)" style={{ overflowWrap: "anywhere" }}>
        {error}
      </Text>
    )
  );
}

const resend = (path: Path, { seq }: Delivery): Action => ({
  label: "Resend",
  done: `Event ${seq} is being sent again.`,
  run: () =>
    client.POST("/api/v1/studies/{study_id}/webhooks/{webhook_id}/resend", {
      params: { path },
      body: { seq },
    }),
});

const happening = ({ type, item_id }: Delivery) =>
  `${sentenceCase(type.replace("market.", ""))}: ${item_id ?? "a removed item"}`;

/** The calls to one webhook, newest first. */
export function Deliveries({ path }: { path: Path }) {
  const list = useListQuery<{ undelivered: boolean }>(8);
  const query = api.useQuery(
    "get",
    "/api/v1/studies/{study_id}/webhooks/{webhook_id}/deliveries",
    { params: { path, query: list.query } },
    { placeholderData: keepPreviousData, refetchInterval: LIVE_MS },
  );
  const undelivered = !!list.query.undelivered;
  return (
    <Stack>
      <Toggle
        label="Undelivered only"
        value={undelivered}
        onChange={(on) => list.filter({ undelivered: on })}
      />
      <Loaded query={query}>
        {({ deliveries, total }) => (
          <>
            <DataTable
              label="Deliveries"
              rows={deliveries}
              rowKey={({ seq }) => seq}
              empty={<Empty title={undelivered ? "Nothing is undelivered" : "No events yet"} />}
              columns={[
                {
                  header: "Event",
                  kind: "main",
                  cell: (each) => (
                    <>
                      <NameCell
                        name={happening(each)}
                        note={dotted(`No. ${each.seq}`, each.arm, dateTime(each.happened_at))}
                      />
                      <Trouble error={each.error} />
                    </>
                  ),
                },
                { header: "Last tried", from: "sm", cell: (each) => dateTime(each.tried_at) },
                { header: "Tries", kind: "number", from: "xs", cell: (each) => count(each.attempts) },
                { header: "Status", cell: (each) => <StatusBadge status={each.status} /> },
                {
                  header: "Actions",
                  kind: "control",
                  cell: (each) => <ActionButton size="compact-xs" action={resend(path, each)} />,
                },
              ]}
            />
            <Pager {...list} total={total} />
          </>
        )}
      </Loaded>
    </Stack>
  );
}
