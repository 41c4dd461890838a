import { NativeSelect } from "@mantine/core";
import { useStudy } from "./study";

export function ArmFilter({ onChange }: { onChange: (arm?: string) => void }) {
  const { arms } = useStudy().design;
  if (arms.length < 2) return null;
  return (
    <NativeSelect
      aria-label="Arm"
      data={[{ value: "", label: "Any arm" }, ...arms.map(({ name }) => name)]}
      onChange={(event) => onChange(event.target.value || undefined)}
    />
  );
}
