import { SegmentedControl, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { sideInWords } from "../../shared/kinds/words";
import { plural, t } from "../../shared/language";
import type { Side } from "../socket/frames";
import { PlainDeal } from "./PlainDeal";
import { useQuote } from "./useQuote";
import type { TicketState } from "./useTicket";

const portions = () => [
  { label: t("A quarter"), value: "0.25" },
  { label: t("Half"), value: "0.5" },
  { label: t("All"), value: "1" },
];

type Props = { ticket: TicketState; of: { side: Side; option?: string }; held: number };

/** Sell some or all of the shares of one side or option. */
export function SellForm({ ticket, of, held }: Props) {
  const [portion, setPortion] = useState("1");
  const shares = ticket.allowed.one_share ? 1 : Math.ceil(held * Number(portion));
  const quoted = useQuote(ticket, { action: "sell", ...of, shares });
  const name = of.option ?? sideInWords(of.side);

  return (
    <Stack component="form" gap="sm" aria-label={t("Sell {name}", { name })}>
      <Text size="sm">
        {plural(
          held,
          "Sell {some} of your {count} {name} share.",
          "Sell {some} of your {count} {name} shares.",
          { some: shares, name },
        )}
      </Text>
      {!ticket.allowed.one_share && (
        <SegmentedControl
          aria-label={t("How much to sell")}
          data={portions()}
          value={portion}
          onChange={setPortion}
        />
      )}
      <PlainDeal ticket={ticket} quoted={quoted} idle={t("Sell {name}", { name })} />
    </Stack>
  );
}
