import { client, queryClient } from "../../api/client";
import type { Batch, PaymentPage } from "../../api/schema";
import { count, dateTime } from "../../shared/format";
import { money } from "../../shared/money";
import { type Action, ActionButton, ActionMenu } from "../parts/actions/actions";
import { download } from "../parts/actions/downloads";
import { Notes } from "../parts/display/Notes";
import { Stats } from "../parts/display/Stats";
import { openDialog } from "../parts/forms/Form";
import { Section } from "../parts/layout/Page";
import { DataTable, NameCell } from "../parts/tables/DataTable";
import { inStudy, useStudy } from "../studies/study";
import { changesTo, ProlificFile } from "./ProlificFile";

const PLURALS = { fee: "Fees", bonus: "Bonuses" };

/** What is owed of one kind, and the button that puts it in a batch. */
export function Due({ kind, page }: { kind: Batch["kind"]; page: PaymentPage }) {
  const { id } = useStudy();
  const { due_cents, paid_cents, overpaid_cents } = page[kind];
  const amount = (cents: number) => money(cents, page.rules.currency);
  const batch: Action = {
    label: `Record ${PLURALS[kind].toLowerCase()} as paid`,
    confirm: {
      title: `Make a batch of ${amount(due_cents)}?`,
      text: "No money moves: you download a file to pay from under Batches, and these amounts will be in no later batch.",
    },
    run: () =>
      client
        .POST("/api/v1/studies/{study_id}/payments/batches", {
          ...inStudy(id),
          body: { kind, total_cents: due_cents },
        })
        .finally(() => queryClient.invalidateQueries()),
  };
  return (
    <Section
      title={PLURALS[kind]}
      actions={<ActionButton action={batch} variant="filled" disabled={!due_cents} />}
    >
      <Stats
        stats={[
          { label: "Due", value: amount(due_cents) },
          { label: "Paid", value: amount(paid_cents) },
        ]}
      />
      <Notes
        notes={[
          kind === "bonus" &&
            page.waiting &&
            `Waiting for outcomes: ${count(page.waiting, "person", "people")}.`,
          overpaid_cents &&
            `${amount(overpaid_cents)} too much was paid before an outcome, an exclusion or a rule changed it.`,
        ]}
      />
    </Section>
  );
}

function batchActions(batch: Batch): Action[] {
  const { id, kind, number, cancelled_at } = batch;
  if (cancelled_at) return [];
  return [
    { label: "Download as CSV", run: () => download(`/api/v1/payments/${id}/file`) },
    {
      label: `Download for Prolific's bulk ${kind === "fee" ? "approval" : "bonus"}`,
      run: () => openDialog(`Batch ${number} for Prolific`, <ProlificFile batch={batch} />),
    },
    {
      label: "Withdraw the batch",
      danger: true,
      confirm: {
        title: `Withdraw batch ${number}?`,
        text: "Do this only if you never paid it. Its amounts fall due again, so people would be paid twice.",
      },
      run: () => client.POST("/api/v1/payments/{batch_id}/cancel", { params: { path: { batch_id: id } } }),
    },
  ];
}

export function Batches({ batches }: { batches: Batch[] }) {
  return (
    <Section
      title="Batches"
      hint="Download each batch's file from its ⋯ menu, and pay it once: paying it again pays everyone twice."
    >
      <Notes color="yellow" notes={batches.flatMap(changesTo)} />
      <DataTable
        label="Batches"
        rows={batches}
        rowKey={({ id }) => id}
        columns={[
          {
            header: "Batch",
            kind: "main",
            cell: ({ number, kind, created_at, cancelled_at }) => (
              <NameCell
                name={`${number}. ${PLURALS[kind]}`}
                note={cancelled_at ? `Withdrawn ${dateTime(cancelled_at)}` : dateTime(created_at)}
              />
            ),
          },
          { header: "People", kind: "number", from: "xs", cell: ({ people }) => count(people) },
          {
            header: "Total",
            kind: "number",
            cell: ({ total_cents, currency }) => money(total_cents, currency),
          },
          {
            header: "Actions",
            kind: "control",
            cell: (batch) => (
              <ActionMenu inRow label={`Files of batch ${batch.number}`} actions={batchActions(batch)} />
            ),
          },
        ]}
      />
    </Section>
  );
}
