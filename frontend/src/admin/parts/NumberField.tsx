import { NumberInput, type NumberInputProps } from "@mantine/core";
import { useState } from "react";

type Props = Omit<NumberInputProps, "value" | "onChange" | "type"> & {
  value?: number | null;
  onChange: (value: number | null) => void;
  /** What is typed is the value times this: 100 for a percentage, 0.01 for cents. */
  scale?: number;
  /** The value that holds while the field is empty, shown as its placeholder. */
  fallback?: number | null;
};

/** Multiplying by a power of ten leaves binary dust, as in 0.07 * 100. */
function tidy(value: number): number {
  return Number(value.toPrecision(12));
}

/** A number, or null while the field is empty. It takes a decimal point or a decimal comma. */
export function NumberField({ value = null, onChange, scale = 1, fallback, ...rest }: Props) {
  const [typed, setTyped] = useState<string | number>();
  const meaning = (text: string | number) => (text === "" ? null : tidy((Number(text) || 0) / scale));
  const current = value === null ? "" : tidy(value * scale);
  return (
    <NumberInput
      hideControls
      allowNegative={false}
      {...rest}
      placeholder={fallback == null ? rest.placeholder : String(tidy(fallback * scale))}
      // Half-typed text such as "0." stays as it is for as long as it means the value.
      value={typed !== undefined && (meaning(typed) ?? 0) === (value ?? 0) ? typed : current}
      onChange={(text) => {
        setTyped(text);
        onChange(meaning(text));
      }}
    />
  );
}
