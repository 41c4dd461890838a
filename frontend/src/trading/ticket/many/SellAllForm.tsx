import { Stack, Text } from "@mantine/core";
import { t } from "../../../shared/language";
import { PlainDeal } from "../PlainDeal";
import { useQuote } from "../useQuote";
import type { TicketState } from "../useTicket";

export function SellAllForm({ ticket }: { ticket: TicketState }) {
  const quoted = useQuote(ticket, { action: "sell_all" });
  return (
    <Stack component="form" gap="sm" aria-label={t("Sell everything")}>
      <Text size="sm">{t("Sell all that you hold in this market.")}</Text>
      <PlainDeal ticket={ticket} quoted={quoted} idle={t("Sell everything")} sellsAll />
    </Stack>
  );
}
