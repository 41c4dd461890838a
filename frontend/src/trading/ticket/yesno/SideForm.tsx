import { Button, Group, Stack } from "@mantine/core";
import { IconCheck } from "@tabler/icons-react";
import { useState } from "react";
import { percent } from "../../../shared/format";
import { sideInWords } from "../../../shared/kinds/words";
import { t } from "../../../shared/language";
import type { Side } from "../../socket/frames";
import { CreditsInput, useCredits } from "../CreditsInput";
import { usualAmount } from "../orders";
import { PlainDeal } from "../PlainDeal";
import { useQuote } from "../useQuote";
import type { TicketState } from "../useTicket";

/** Pick a side and an amount. Whatever is held of the other side is sold first. */
export function SideForm({ ticket }: { ticket: TicketState }) {
  const { holding, price } = ticket.market;
  const [side, setSide] = useState<Side>();
  const amount = useCredits();
  const usual = usualAmount(holding);
  const quoted = useQuote(
    ticket,
    side && amount.micros !== null ? { side, budget_micros: amount.micros ?? usual, switch: true } : null,
  );

  return (
    <Stack component="form" gap="sm" aria-label={t("Trade on yes or no")}>
      <Group grow gap="xs">
        {(["yes", "no"] as const).map((option) => (
          <Button
            key={option}
            size="lg"
            px="xs"
            color={option}
            variant={side === option ? "filled" : "light"}
            aria-pressed={side === option}
            leftSection={side === option && <IconCheck size={18} aria-hidden />}
            onClick={() => setSide(option)}
          >
            {sideInWords(option)} {percent(option === "yes" ? price : 1 - (price ?? 0))}
          </Button>
        ))}
      </Group>
      <CreditsInput label={t("Amount")} amount={amount} suggested={usual} />
      <PlainDeal
        ticket={ticket}
        quoted={quoted}
        idle={side ? t("Nothing to buy") : t("Choose yes or no")}
        onDone={() => {
          setSide(undefined);
          amount.setTyped(undefined);
        }}
      />
    </Stack>
  );
}
