import { Button, Textarea } from "@mantine/core";
import { IconMessagePlus } from "@tabler/icons-react";
import { t } from "../../shared/language";
import type { TicketState } from "./useTicket";

const MAX_CHARACTERS = 2000;

/** An optional rationale, folded away until wanted. */
export function ReasonInput({ ticket: { reason, setReason } }: { ticket: TicketState }) {
  if (reason === undefined) {
    return (
      <Button
        variant="subtle"
        size="compact-sm"
        mx="auto"
        fw={500}
        c="ink"
        leftSection={<IconMessagePlus size={16} aria-hidden />}
        onClick={() => setReason("")}
      >
        {t("Add a reason")}
      </Button>
    );
  }
  return (
    <Textarea
      label={t("Your reason")}
      description={t("Optional. The researchers can read it, and other participants may.")}
      autoFocus={!reason}
      rows={2}
      maxLength={MAX_CHARACTERS}
      value={reason}
      onChange={(event) => setReason(event.currentTarget.value)}
    />
  );
}
