import { Anchor, Button, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { modals } from "@mantine/modals";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { client, result } from "../../api/client";
import type { FileResolution, OutcomeRow } from "../../api/schema";
import { count } from "../../shared/format";
import { figure } from "../../shared/kinds/words";
import { ErrorState } from "../../shared/states";
import { EncodingSelect, isGuessed } from "../datasets/EncodingSelect";
import { TableDrop } from "../datasets/TableDrop";
import { withFile } from "../parts/actions/downloads";
import { Notes } from "../parts/display/Notes";
import { Stats } from "../parts/display/Stats";
import { Form } from "../parts/forms/Form";
import { Choice } from "../parts/forms/selects";
import { Columns } from "../parts/layout/Columns";
import { DataTable, NameCell } from "../parts/tables/DataTable";
import { Pager, useListQuery } from "../parts/tables/paging";
import { inStudy } from "../studies/study";

const MEANINGS = [
  { value: "yes", label: "Yes" },
  { value: "no", label: "No" },
  { value: "void", label: "Void" },
  { value: "skip", label: "Not known yet" },
];

type Reading = { encoding: string; meanings: Record<string, string | null> };
type Send = (file: File, reading: Reading, dry_run: boolean) => Promise<FileResolution>;
type Checked = { file: File; encoding: string; first: FileResolution };

/** Reads a file of outcomes, says what it would do, and only then does it. */
export function OutcomesFile({ studyId }: { studyId: string }) {
  const columns = useForm({ initialValues: { id_column: "", outcome_column: "", positive: "" } });
  const [checked, setChecked] = useState<Checked>();
  const send: Send = (file, { encoding, meanings }, dry_run) => {
    const given = MEANINGS.map(({ value }) => [
      `${value}_values`,
      Object.keys(meanings).filter((word) => meanings[word] === value),
    ]);
    return result(
      client.POST("/api/v1/studies/{study_id}/outcomes", {
        ...inStudy(studyId),
        ...withFile(file, { ...columns.values, ...Object.fromEntries(given), encoding, dry_run }),
      }),
    );
  };
  if (checked) return <Plan {...checked} send={send} onBack={() => setChecked(undefined)} />;
  return (
    <Stack>
      <SimpleGrid cols={{ base: 1, xs: 3 }}>
        <TextInput label="Id column" placeholder="Found for you" {...columns.getInputProps("id_column")} />
        <TextInput
          label="Outcome column"
          placeholder="Found for you"
          {...columns.getInputProps("outcome_column")}
        />
        <TextInput
          label="Value that means yes"
          placeholder="yes, true or 1"
          {...columns.getInputProps("positive")}
        />
      </SimpleGrid>
      <TableDrop
        label="Choose a table of outcomes"
        hint="A row for each item: its id, and yes, no, an option, a number or void. You see what it does before anything changes."
        onFile={async (file, encoding) =>
          setChecked({ file, encoding, first: await send(file, { encoding, meanings: {} }, true) })
        }
      />
      <Anchor href={`/api/v1/studies/${studyId}/outcomes/template`} download size="sm">
        Download a template with this study's ids
      </Anchor>
    </Stack>
  );
}

function Plan({ file, encoding, first, send, onBack }: Checked & { send: Send; onBack: () => void }) {
  const [reading, setReading] = useState<Reading>({ encoding, meanings: {} });
  const query = useQuery({
    queryKey: ["outcomes file", file.name, file.lastModified, reading],
    queryFn: () => send(file, reading, true),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const plan = query.data ?? first;
  const words = [...new Set([...Object.keys(reading.meanings), ...plan.unmapped])].sort();
  const { others = 0 } = plan;
  const total = plan.yes + plan.no + others + plan.void;
  const sides = plan.yes + plan.no > 0 || !others;
  const remarks = [
    ...plan.notes,
    plan.still_trading && `Still trading, and closed by this: ${count(plan.still_trading, "item")}.`,
    plan.unchanged && `Already resolved that way: ${count(plan.unchanged, "item")}.`,
    plan.stay_void && `Voided before opening, and staying void: ${count(plan.stay_void, "item")}.`,
    plan.blank && `With no outcome yet: ${count(plan.blank, "row")}.`,
    plan.unknown &&
      `Not in this study: ${count(plan.unknown, "row")}, such as ${plan.unknown_ids.slice(0, 3).join(", ")}.`,
  ];
  return (
    <Form
      submit={`Resolve ${count(total, "item")}`}
      disabled={!total || plan.unmapped.length > 0 || query.isPlaceholderData || query.isError}
      onSubmit={() => send(file, reading, false).then(modals.closeAll)}
      beside={
        <Button variant="default" mr="auto" onClick={onBack}>
          Another file or column
        </Button>
      }
      cancel
    >
      <Text size="sm">
        In {file.name}, the ids are in <b>{plan.id_column}</b> and the outcomes in{" "}
        <b>{plan.outcome_column}</b>.
      </Text>
      {(isGuessed(first.notes) || encoding) && (
        <EncodingSelect
          value={reading.encoding}
          onChange={(encoding) => setReading({ encoding, meanings: {} })}
        />
      )}
      {words.length > 0 && (
        <Columns min="10rem">
          {words.map((word) => (
            <Choice
              key={word}
              label={`“${word}” means`}
              options={MEANINGS}
              value={reading.meanings[word]}
              onChange={(meaning) =>
                setReading({ ...reading, meanings: { ...reading.meanings, [word]: meaning } })
              }
            />
          ))}
        </Columns>
      )}
      {query.error && <ErrorState error={query.error} />}
      <Stats
        stats={[
          sides && { label: "Yes", value: count(plan.yes) },
          sides && { label: "No", value: count(plan.no) },
          others > 0 && { label: "Option or number", value: count(others) },
          { label: "Void", value: count(plan.void) },
        ]}
      />
      <Notes notes={remarks} />
      <Items items={plan.items} />
    </Form>
  );
}

function becomes({ effect, outcome }: OutcomeRow): string {
  if (effect === "stays_void") return "Stays void";
  if (outcome === null) return "Not resolved";
  const words = typeof outcome === "number" ? figure(outcome) : outcome;
  if (effect === "unchanged") return `Already ${words}`;
  return MEANINGS.find(({ value }) => value === outcome && value !== "skip")?.label ?? words;
}

function Items({ items }: { items: OutcomeRow[] }) {
  const list = useListQuery(6);
  const { offset, limit } = list.query;
  return (
    <>
      <DataTable
        label="Each item's outcome"
        rows={items.slice(offset, offset + limit)}
        rowKey={({ item_id }) => item_id}
        columns={[
          {
            header: "Item",
            kind: "main",
            cell: (item) => <NameCell name={item.question} note={item.item_id} />,
          },
          { header: "In the file", cell: ({ value }) => value ?? "–" },
          { header: "Outcome", cell: becomes },
        ]}
      />
      <Pager {...list} total={items.length} />
    </>
  );
}
