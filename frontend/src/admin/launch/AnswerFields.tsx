import { Checkbox, Input, SegmentedControl, Textarea, TextInput } from "@mantine/core";
import { NumberField } from "../parts/forms/NumberField";
import { Columns } from "../parts/layout/Columns";
import type { Answer } from "./answers";

type Props = { answer: Answer; onChange: (answer: Answer) => void };

const KINDS = [
  { value: "yes_no", label: "Yes or no" },
  { value: "options", label: "Options" },
  { value: "number", label: "A number" },
];

/** A question's kind, and the options or the range that the kind needs. */
export function AnswerFields({ answer, onChange, yesNoOnly }: Props & { yesNoOnly: boolean }) {
  return (
    <>
      <SegmentedControl
        aria-label="Kind of answer"
        size="xs"
        w="fit-content"
        data={KINDS.map((kind) => ({ ...kind, disabled: yesNoOnly && kind.value !== "yes_no" }))}
        value={answer.kind}
        onChange={(kind) => onChange({ ...answer, kind: kind as Answer["kind"] })}
      />
      {yesNoOnly && answer.kind !== "yes_no" && <NotUnderPaper />}
      {answer.kind === "options" && <OptionsField answer={answer} onChange={onChange} />}
      {answer.kind === "number" && <RangeFields answer={answer} onChange={onChange} />}
    </>
  );
}

export function NotUnderPaper() {
  return (
    <Input.Error role="alert">
      This is not a yes-or-no question, so it needs the balanced preset, under Market rules.
    </Input.Error>
  );
}

function OptionsField({ answer, onChange }: Props) {
  return (
    <Textarea
      label="Options, one on each line"
      description="Exactly one comes true. Add “Other” if the list could miss it."
      required
      autosize
      minRows={3}
      maxRows={12}
      value={answer.lines ?? ""}
      onChange={(event) => onChange({ ...answer, lines: event.target.value })}
    />
  );
}

/** With `found`, the words for a range that is left to the server, all the fields may stay empty. */
export function RangeFields({ answer, onChange, found }: Props & { found?: string }) {
  const { min, max, unit = "", log = false } = answer;

  const required = !found || min != null || max != null || !!unit || log;
  const end = (name: "min" | "max", label: string) => (
    <NumberField
      label={label}
      required={required}
      placeholder={required ? undefined : found}
      min={-Infinity}
      value={answer[name]}
      onChange={(value) => onChange({ ...answer, [name]: value })}
    />
  );
  return (
    <>
      <Columns min="7rem">
        {end("min", "From")}
        {end("max", "To")}
        <TextInput
          label="Unit"
          placeholder="None"
          maxLength={40}
          value={unit}
          onChange={(event) => onChange({ ...answer, unit: event.target.value })}
        />
      </Columns>
      <Checkbox
        size="xs"
        label="Logarithmic, for a number that could be in the tens or the thousands"
        checked={log}
        onChange={(event) => onChange({ ...answer, log: event.target.checked })}
      />
    </>
  );
}
