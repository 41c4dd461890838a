import { Group, NativeSelect } from "@mantine/core";
import { IconUsers } from "@tabler/icons-react";
import { keepPreviousData } from "@tanstack/react-query";
import { api } from "../../api/client";
import type { ParticipantRow } from "../../api/schema";
import { count, dateTime } from "../../shared/format";
import { Empty, Loaded } from "../../shared/states";
import { hasShares } from "../design/SharesFold";
import { ActionMenu } from "../parts/actions/actions";
import { StatusBadge } from "../parts/display/StatusBadge";
import { dotted } from "../parts/display/words";
import { Section } from "../parts/layout/Page";
import { DataTable, NameCell } from "../parts/tables/DataTable";
import { Pager, SearchBox, useListQuery } from "../parts/tables/paging";
import { useSendsMail } from "../recruitment/Mail";
import { ArmFilter } from "../studies/ArmFilter";
import { LIVE_MS, queryStudy, useStudy } from "../studies/study";
import { otherColumns } from "./otherColumns";
import { participantActions, reissueUnused } from "./participantActions";

const GROUPS = { present: "Here now", not_traded: "Has not answered", not_joined: "Has not joined" };
type Filters = { q: string; arm: string; only: keyof typeof GROUPS | "no_items" };

function statusOf({ standing, present, finished_at, joined }: ParticipantRow): string {
  if (standing !== "active") return standing;
  if (finished_at) return "finished";
  if (present) return "present";
  return joined ? "away" : "not joined";
}

function note({ name, email, prolific_id, excluded_items, details }: ParticipantRow): string {
  const excluded = excluded_items.length && `excluded from ${excluded_items.join(", ")}`;
  return dotted(name, email, prolific_id, excluded, otherColumns(details));
}

export function Participants() {
  const study = useStudy();
  const sendsMail = useSendsMail() && !study.rehearsal_of;
  const list = useListQuery<Filters>();
  const shared = hasShares(study.design);
  const groups = { "": "Everyone", ...GROUPS, ...(shared && { no_items: "Has no items" }) };
  const page = api.useQuery(
    "get",
    "/api/v1/studies/{study_id}/participants",
    queryStudy(study.id, list.query),
    {
      placeholderData: keepPreviousData,
      refetchInterval: 2 * LIVE_MS,
    },
  );
  return (
    <Section
      title="Participants"
      actions={
        study.participants > 0 && (
          <ActionMenu label="More participant actions" actions={[reissueUnused(study)]} />
        )
      }
    >
      {study.participants > 0 && (
        <Group gap="xs">
          <SearchBox label="Search by name or id" onSearch={(q) => list.filter({ q })} />
          <NativeSelect
            aria-label="Show"
            data={Object.entries(groups).map(([value, label]) => ({ value, label }))}
            onChange={(event) => list.filter({ only: (event.target.value || undefined) as Filters["only"] })}
          />
          <ArmFilter onChange={(arm) => list.filter({ arm })} />
        </Group>
      )}
      <Loaded query={page}>
        {({ total, participants }) => (
          <>
            <DataTable
              label="Participants"
              rows={participants}
              rowKey={({ id }) => id}
              empty={
                <Empty title={study.participants ? "Nobody matches" : "Nobody yet"} icon={<IconUsers />}>
                  {!study.participants && "People appear here as you make their links, or as they join."}
                </Empty>
              }
              columns={[
                {
                  header: "Participant",
                  kind: "main",
                  cell: (person) => (
                    <NameCell
                      name={person.pseudonym}
                      note={note(person) && <span title={note(person)}>{note(person)}</span>}
                    />
                  ),
                },
                study.design.arms.length > 1 && { header: "Arm", from: "xs", cell: ({ arm }) => arm },
                { header: "Joined", from: "sm", cell: ({ joined_at }) => dateTime(joined_at) },
                !!study.design.consent && {
                  header: "Consented",
                  from: "md",
                  cell: (row) => dateTime(row.consented_at),
                },
                { header: "Status", cell: (person) => <StatusBadge status={statusOf(person)} /> },
                shared && {
                  header: "Answered",
                  from: "xs",
                  kind: "number",
                  cell: ({ answered, asked }) => `${count(answered)} of ${count(asked ?? 0)}`,
                },
                { header: "Trades", kind: "number", from: "xs", cell: ({ trades }) => count(trades) },
                {
                  header: "Actions",
                  kind: "control",
                  cell: (person) => (
                    <ActionMenu
                      inRow
                      label={`Actions for ${person.pseudonym}`}
                      actions={participantActions(study, person, sendsMail)}
                    />
                  ),
                },
              ]}
            />
            <Pager {...list} total={total} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
