import { NumberField } from "../parts/forms/NumberField";
import { Choice } from "../parts/forms/selects";

type Props = {
  label: string;
  description?: string;
  /** With neither, the question is yes or no. */
  asked: { options?: string[] | null; range?: { unit?: string } | null };
  /** The words for giving none. Without them, one is required. */
  none?: string;
  value?: string | number | null;
  onChange: (outcome: string | number | null) => void;
};

const SIDES = [
  { value: "yes", label: "Yes" },
  { value: "no", label: "No" },
];

/** How a question turns out: yes or no, one of its options, or a number. */
export function OutcomeField({ label, asked: { options, range }, none, value, ...rest }: Props) {
  return range ? (
    <NumberField
      {...rest}
      label={range.unit ? `${label} (${range.unit})` : label}
      required={!none}
      placeholder={none}
      min={-Infinity}
      value={typeof value === "number" ? value : null}
    />
  ) : (
    <Choice {...rest} label={label} none={none} options={options ?? SIDES} value={value?.toString()} />
  );
}
