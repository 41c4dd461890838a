import { Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { modals } from "@mantine/modals";
import { api, client } from "../../api/client";
import type { StudyMail } from "../../api/schema";
import { OWN_ZONE } from "../../shared/clock";
import { count } from "../../shared/format";
import { type Action, ActionButton, perform } from "../parts/actions/actions";
import { Notes } from "../parts/display/Notes";
import { dotted } from "../parts/display/words";
import { Form, openDialog } from "../parts/forms/Form";
import { Toggle } from "../parts/forms/Toggle";
import { Section } from "../parts/layout/Page";
import { DataTable, NameCell } from "../parts/tables/DataTable";
import { Pager, useListQuery } from "../parts/tables/paging";
import { changeDesign, inStudy, LIVE_MS, useStudy } from "../studies/study";

export function useSendsMail(): boolean {
  return !!api.useQuery("get", "/api/v1/mail", {}, { staleTime: "static" }).data?.available;
}

/** It appears once the study has someone with an address, on a server that sends mail. */
export function Mail() {
  const study = useStudy();
  const { data: mail } = api.useQuery("get", "/api/v1/studies/{study_id}/mail", inStudy(study.id), {
    enabled: useSendsMail() && !study.rehearsal_of,
    refetchInterval: 2 * LIVE_MS,
  });
  if (!mail?.addresses) return null;
  const invite: Action = {
    label: `Send ${count(mail.to_invite, "invitation")}`,
    confirm: {
      title: `Mail ${count(mail.to_invite, "person", "people")} their links?`,
      text: "Everyone with an address who has not had an invitation gets one now. Links that you handed out keep working.",
    },
    run: () =>
      client.POST("/api/v1/studies/{study_id}/mail/invitations", {
        ...inStudy(study.id),
        body: { time_zone: OWN_ZONE },
      }),
  };
  const retry: Action = {
    label: "Try again now",
    run: () => client.POST("/api/v1/studies/{study_id}/mail/retry", inStudy(study.id)),
  };
  const setDigests = (digests: boolean) =>
    perform({ label: "", run: () => changeDesign(study, { digests }) });
  return (
    <Section
      title="Mail"
      hint={summary(mail)}
      actions={
        <>
          {mail.problem && <ActionButton action={retry} />}
          {mail.to_invite > 0 && study.status !== "closed" && (
            <ActionButton action={invite} variant="filled" />
          )}
        </>
      }
    >
      <Notes color="red" notes={[mail.problem && `${mail.problem} The mail is kept, and tried again.`]} />
      <Toggle
        label="Send a daily digest"
        description="New and closing questions, corrections, large moves and outcomes, at 8:00 in each person's time zone. None is sent without news."
        value={study.design.digests}
        onChange={setDigests}
      />
      <BadAddresses rows={mail.bad_addresses} />
    </Section>
  );
}

function summary({ sender, invited, waiting, digests_sent, unsubscribed }: StudyMail): string {
  return dotted(
    `From ${sender}`,
    `${count(invited)} invited`,
    digests_sent && `${count(digests_sent, "digest")} sent`,
    waiting && `${count(waiting)} waiting`,
    unsubscribed && `${count(unsubscribed)} unsubscribed`,
  );
}

function BadAddresses({ rows }: { rows: StudyMail["bad_addresses"] }) {
  const list = useListQuery(6);
  if (!rows.length) return null;
  return (
    <>
      <Text size="sm" fw={600} c="var(--mantine-color-error)">
        {count(rows.length, "address takes", "addresses take")} no mail
      </Text>
      <DataTable
        label="Addresses that take no mail"
        rows={rows.slice(list.query.offset, list.query.offset + list.query.limit)}
        rowKey={({ participant_id }) => participant_id}
        columns={[
          {
            header: "Person",
            kind: "main",
            cell: ({ name, pseudonym, problem }) => (
              <>
                <NameCell name={name ?? pseudonym} />
                <Text size="xs" c="dimmed">
                  {problem}
                </Text>
              </>
            ),
          },
          {
            header: "Actions",
            kind: "control",
            cell: ({ participant_id: id, ...person }) => (
              <ActionButton action={{ ...mailLink({ id, ...person }), label: "Correct" }} size="xs" />
            ),
          },
        ]}
      />
      <Pager {...list} total={rows.length} />
    </>
  );
}

type Person = { id: string; pseudonym: string; name: string | null; email: string | null };

export function mailLink(person: Person): Action {
  return {
    label: "Mail a link",
    run: () => openDialog(`Mail ${person.name ?? person.pseudonym} a link`, <MailLink person={person} />),
  };
}

function MailLink({ person }: { person: Person }) {
  const [email, setEmail] = useInputState(person.email ?? "");
  const send = () =>
    client
      .POST("/api/v1/participants/{participant_id}/mail/invitation", {
        params: { path: { participant_id: person.id } },
        body: { email, time_zone: OWN_ZONE },
      })
      .then(modals.closeAll);
  return (
    <Form submit="Send" onSubmit={send} cancel>
      <TextInput
        label="Address"
        description={person.email && "If you change it, links that were mailed to the old one stop working."}
        required
        data-autofocus
        value={email}
        onChange={setEmail}
      />
    </Form>
  );
}
