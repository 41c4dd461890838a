import { TextInput } from "@mantine/core";
import { useState } from "react";
import { dateTime } from "../../../shared/format";

type Props = {
  label: string;
  /** What it means to leave it empty. */
  none?: string;
  required?: boolean;
  "data-autofocus"?: boolean;
  /** In ISO 8601, with its time zone. */
  value?: string | null;
  onChange: (value: string | null) => void;
};

function onTheWall(instant: string): string {
  const at = new Date(instant);
  return new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** An instant, typed in the browser's time zone, which it names. */
export function DateField({ none, value, onChange, ...rest }: Props) {
  // A year that is half typed is a date of its own, and must not be rewritten under the fingers.
  const [typed, setTyped] = useState<{ text: string; value: string | null }>();
  function change(text: string) {
    const at = new Date(text);
    const value = Number.isNaN(at.getTime()) ? null : at.toISOString();
    setTyped({ text, value });
    onChange(value);
  }
  return (
    <TextInput
      {...rest}
      type="datetime-local"
      max="9998-12-31T00:00"
      description={value ? dateTime(value) : none}
      inputWrapperOrder={["label", "input", "description", "error"]}
      value={typed?.value === (value ?? null) ? typed.text : value ? onTheWall(value) : ""}
      onChange={(event) => change(event.target.value)}
    />
  );
}
