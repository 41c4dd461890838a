import { TextInput, type TextInputProps } from "@mantine/core";
import { useRef, useState } from "react";
import { type NumberRules, readNumber, tidy } from "./numbers";

type Props = Omit<TextInputProps, "value" | "onChange" | "min" | "max"> &
  NumberRules & {
    value?: number | null;
    onChange: (value: number | null) => void;
    /** What is typed is the value times this: 100 for a percentage, 0.01 for cents. */
    scale?: number;
    /** The value that holds while the field is empty, shown as its placeholder. */
    fallback?: number | null;
  };

/**
 * A number, or null while the field is empty. Text that is no number says so and holds up the form.
 * Mantine's own input drops what it does not expect, and so reads a pasted "2,50" as 250.
 */
export function NumberField({
  value = null,
  onChange,
  scale = 1,
  fallback,

  min,
  max,
  allowDecimal,
  ...rest
}: Props) {
  const [typed, setTyped] = useState<{ text: string; means: number | null; problem?: string }>();
  // What was typed stays for as long as it stands for the value. A form may keep an empty field as 0.
  const draft = typed && (typed.means ?? 0) === (value ?? 0) ? typed : undefined;
  // On the way to a refused "5,000" the value was 5, which nobody meant.
  const beforeTyping = useRef(value);
  const spell = (number: number) => String(tidy(number * scale));
  function type(text: string) {
    const { number, problem } = readNumber(text, { min, max, allowDecimal });
    const means = problem ? beforeTyping.current : number === null ? null : tidy(number / scale);
    setTyped({ text, means, problem });
    onChange(means);
  }
  return (
    <TextInput
      {...rest}
      ref={(input) => input?.setCustomValidity(draft?.problem ?? "")}
      // A phone's pad of digits has no minus sign.
      inputMode={(min ?? 0) < 0 ? "text" : allowDecimal === false ? "numeric" : "decimal"}
      autoComplete="off"
      placeholder={fallback == null ? rest.placeholder : spell(fallback)}
      error={draft?.problem ?? rest.error}
      value={draft?.text ?? (value === null ? "" : spell(value))}
      onFocus={() => {
        beforeTyping.current = value;
      }}
      onChange={(event) => type(event.target.value)}
    />
  );
}
