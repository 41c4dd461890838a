import { Checkbox, Group } from "@mantine/core";
import { useState } from "react";
import type { DatasetChange, DatasetDetail } from "../../api/schema";
import { count } from "../../shared/format";
import { Form } from "../parts/forms/Form";
import { Choice } from "../parts/forms/selects";
import { Columns } from "../parts/layout/Columns";
import { Section } from "../parts/layout/Page";

type Props = { dataset: DatasetDetail; change: (change: DatasetChange) => Promise<unknown> };
type Kind = DatasetDetail["kind"];

const KINDS: { value: Kind; label: string }[] = [
  { value: "yes_no", label: "Yes or no" },
  { value: "options", label: "One of several options" },
  { value: "number", label: "A number" },
];

function tally({ kind, options, rows, labelled_rows, yes_rows, no_rows }: DatasetDetail): string {
  const known = labelled_rows ?? yes_rows + no_rows;
  const told = {
    yes_no: `${count(yes_rows, "row")} say yes, and ${count(no_rows)} say no.`,
    options: `${count(known, "row")} have one of ${count(options.length, "option")}.`,
    number: `${count(known, "row")} have a number.`,
  };
  return told[kind] + (rows > known ? ` Not known yet: ${count(rows - known)}.` : "");
}

/** Chooses the column that the bots learn to forecast, its kind, and any values that are yes and no. */
export function Label({ dataset, change }: Props) {
  const suggested = dataset.columns.find(
    ({ name, role }) => name === dataset.suggested_label && role !== "forecast",
  );
  const [chosen, setLabel] = useState<string | null>();
  const label = chosen === undefined ? (dataset.label ?? suggested?.name ?? null) : chosen;
  const [kind, setKind] = useState(dataset.label ? dataset.kind : null);
  const [positive, setPositive] = useState(dataset.positive);
  const values = (label && dataset.choices[label]) || [];
  const others = values.filter((value) => value !== positive);
  const isNumeric = dataset.columns.some(({ name, kind }) => name === label && kind === "number");
  const fits = { yes_no: values.length > 0, options: values.length > 2, number: isNumeric };
  const isSaved = label === dataset.label && kind === dataset.kind && positive === dataset.positive;
  const [ticked, setTicked] = useState<string[]>();
  const asksForNo = !!label && !!positive && (others.length > 1 || (isSaved && !dataset.no_rows));
  const negative = (ticked ?? (isSaved ? dataset.negative : [])).filter((value) => others.includes(value));
  const hint = dataset.label
    ? tally(dataset)
    : "To train bots, choose the column that says how each item turned out, and press “Use this label”. A table of items to forecast needs none.";
  const save = () =>
    label
      ? change({
          roles: { [label]: "label" },
          kind,
          positive,
          negative: asksForNo && negative.length ? negative : null,
        })
      : change({ roles: { [dataset.label ?? ""]: "ignored" } });
  function choose(chosen: Kind | null) {
    setKind(chosen);
    setPositive(null);
    setTicked(undefined);
  }
  return (
    <Section title="Label" hint={hint}>
      <Form
        submit={label || !dataset.label ? "Use this label" : "Use no label"}
        disabled={label ? isSaved && !asksForNo : !dataset.label}
        onSubmit={save}
      >
        <Columns>
          <Choice
            label="Label column"
            none="None"
            options={dataset.columns
              .filter(
                ({ name, kind }) => name in dataset.choices || kind === "number" || name === dataset.label,
              )
              .map(({ name }) => name)}
            value={label}
            onChange={(name) => {
              setLabel(name);
              choose(name === dataset.label ? dataset.kind : null);
            }}
          />
          <Choice
            label="Kind of answer"
            none={label && label === dataset.label ? undefined : "Work it out"}
            disabled={!label}
            options={KINDS.filter(({ value }) => fits[value] || value === kind)}
            value={kind}
            onChange={(chosen) => choose(chosen as Kind | null)}
          />
          {(kind === "yes_no" || (!kind && (fits.yes_no || !label))) && (
            <Choice
              label="Value that means yes"
              none={values.length <= 2 ? "Work it out" : kind ? undefined : "None"}
              disabled={!label}
              options={[...new Set([...(positive ? [positive] : []), ...values])]}
              value={positive}
              onChange={setPositive}
            />
          )}
        </Columns>
        {asksForNo && others.length > 0 && (
          <Checkbox.Group
            label="Values that mean no"
            description="Any other counts as not known yet. With none ticked, the likely ones are chosen for you."
            value={negative}
            onChange={setTicked}
          >
            <Group mt="xs" gap="sm">
              {others.map((value) => (
                <Checkbox key={value} value={value} label={value} />
              ))}
            </Group>
          </Checkbox.Group>
        )}
      </Form>
    </Section>
  );
}
