import { NativeSelect } from "@mantine/core";
import { api } from "../../api/client";
import type { ModelDetail } from "../../api/schema";
import { count } from "../../shared/format";

export type SelectProps = {
  label: string;
  description?: string;
  /** The words for choosing nothing. Without them, a choice is required. */
  none?: string;
  disabled?: boolean;
  value?: string | null;
  onChange: (value: string | null) => void;
};

type Option = string | { value: string; label: string };

/** One of a list, or nothing. */
export function Choice({
  none,
  value,
  onChange,
  options,
  ...rest
}: SelectProps & { options: Option[]; error?: string }) {
  return (
    <NativeSelect
      {...rest}
      required={!none}
      data={[{ value: "", label: none ?? "Choose one", disabled: !none }, ...options]}
      value={value ?? ""}
      onChange={(event) => onChange(event.target.value || null)}
    />
  );
}

export function DatasetSelect({ labelled, ...props }: SelectProps & { labelled?: boolean }) {
  const { data = [], error } = api.useQuery("get", "/api/v1/datasets");
  const options = data
    .filter(({ label }) => label || !labelled)
    .map(({ id, name, rows }) => ({ value: id, label: `${name} (${count(rows, "row")})` }));
  return <Choice {...props} options={options} error={error?.message} />;
}

export function ModelSelect(props: SelectProps) {
  const { data = [], error } = api.useQuery("get", "/api/v1/models");
  const options = data
    .filter(({ status }) => status === "ready")
    .map(({ id, name, preset }) => ({ value: id, label: `${name} (${preset})` }));
  return <Choice {...props} options={options} error={error?.message} />;
}

type Preset = ModelDetail["preset"];
type PresetProps = { value: Preset; disabled?: boolean; onChange: (preset: Preset) => void };

const PRESETS = [
  { value: "balanced", label: "Balanced: the most accurate" },
  { value: "paper", label: "Paper: the published method" },
];

export function PresetSelect({ onChange, ...rest }: PresetProps) {
  return (
    <NativeSelect
      label="Preset"
      data={PRESETS}
      {...rest}
      onChange={(event) => onChange(event.target.value as Preset)}
    />
  );
}
