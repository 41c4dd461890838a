import { Button, Textarea } from "@mantine/core";
import { IconMessagePlus } from "@tabler/icons-react";

const MAX_CHARACTERS = 2000;

type Props = { value: string | undefined; onChange(value: string): void };

/** An optional rationale, folded away until wanted. */
export function ReasonInput({ value, onChange }: Props) {
  if (value === undefined) {
    return (
      <Button
        variant="subtle"
        size="compact-sm"
        mx="auto"
        fw={500}
        c="ink"
        leftSection={<IconMessagePlus size={16} aria-hidden />}
        onClick={() => onChange("")}
      >
        Add a reason
      </Button>
    );
  }
  return (
    <Textarea
      label="Your reason"
      description="Optional. The researchers can read it, and other participants may."
      autoFocus
      rows={2}
      maxLength={MAX_CHARACTERS}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}
