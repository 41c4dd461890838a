import { Stack, Text } from "@mantine/core";
import { credits } from "../../../shared/format";
import { sideInWords } from "../../../shared/kinds/words";
import { t } from "../../../shared/language";
import type { Side } from "../../socket/frames";
import { Commit } from "../Commit";
import { offerInWords } from "../deal";
import { LEEWAY_MICROS, orderFor } from "../orders";
import { useQuote } from "../useQuote";
import type { TicketState } from "../useTicket";

/** The paper's way: each click buys one share. */
export function OneShareForm({ ticket }: { ticket: TicketState }) {
  return (
    <Stack gap="xs">
      <Text size="sm" c="dimmed">
        {t(
          "A share pays 1 credit if its side is right, and nothing if it is wrong. If the price moves first, it can cost up to {amount} more.",
          { amount: credits(LEEWAY_MICROS) },
        )}
      </Text>
      <BuyOne ticket={ticket} side="yes" />
      <BuyOne ticket={ticket} side="no" />
    </Stack>
  );
}

function BuyOne({ ticket, side }: { ticket: TicketState; side: Side }) {
  const { quote, refusal, terms, loading } = useQuote(ticket, { side, shares: 1 });
  return (
    <>
      <Commit
        ticket={ticket}
        terms={terms}
        loading={loading}
        size="lg"
        color={side}
        onSubmit={quote && (() => ticket.send(orderFor(quote, ticket.allowed)))}
      >
        {quote ? offerInWords(quote.legs) : t("Buy 1 {name}", { name: sideInWords(side) })}
      </Commit>
      {refusal && (
        <Text size="sm" c="dimmed">
          {refusal.message}
        </Text>
      )}
    </>
  );
}
