import { NativeSelect } from "@mantine/core";
import { api } from "../../../api/client";
import type { ModelDetail } from "../../../api/schema";
import { count, dateTime } from "../../../shared/format";

type SelectProps = {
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
  const ready = data.filter(({ status }) => status === "ready");
  const options = ready.map(({ id, name, preset, report, created_at }) => {
    // Models are named after their table, so one that is trained again has a namesake.
    const namesake = ready.some((other) => other.id !== id && other.name === name);
    const more = namesake
      ? `, ${count(report?.features.length ?? 0, "feature")}, ${dateTime(created_at)}`
      : "";
    return { value: id, label: `${name} (${preset}${more})` };
  });
  return <Choice {...props} options={options} error={error?.message} />;
}

type Preset = ModelDetail["preset"];
type PresetProps = { value: Preset; disabled?: boolean; onChange: (preset: Preset) => void };

const PRESETS = [
  { value: "balanced", label: "Balanced: the most accurate" },
  { value: "paper", label: "Paper: the published method, yes or no only" },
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
