import { Text } from "@mantine/core";
import { t } from "../../shared/language";
import { Commit } from "./Commit";
import { colorOf, isLarge, offerInWords } from "./deal";
import { mostLoss, orderFor, sellAllOrder } from "./orders";
import { QuoteSummary } from "./QuoteSummary";
import { awaitedInWords, type useQuote } from "./useQuote";
import type { TicketState } from "./useTicket";

type Props = {
  ticket: TicketState;
  quoted: ReturnType<typeof useQuote>;
  /** The button's label until there is a quote. */
  idle: string;
  sellsAll?: boolean;
  onDone?(): void;
};

/** A trade with no stated probability: what it leads to, and its button. */
export function PlainDeal({
  ticket,
  quoted: { quote, refusal, terms, loading },
  idle,
  sellsAll,
  onDone,
}: Props) {
  const { allowed, market } = ticket;
  const lossMicros = quote && mostLoss(quote, allowed);
  // Left running, it would undo the trade.
  const note = refusal?.message ?? (quote && market.holding.autopilot && t("This stops your autopilot."));
  return (
    <>
      {quote && <QuoteSummary quote={quote} ticket={ticket} />}
      {note && (
        <Text size="sm" c="dimmed">
          {note}
        </Text>
      )}
      <Commit
        ticket={ticket}
        terms={terms}
        loading={loading}
        lossMicros={lossMicros}
        large={quote && !allowed.one_share && isLarge(quote.legs, quote.worst_loss_micros, market.holding)}
        color={colorOf(quote?.legs)}
        onSubmit={quote && (() => ticket.send((sellsAll ? sellAllOrder : orderFor)(quote, allowed), onDone))}
      >
        {quote ? offerInWords(quote.legs) : loading ? awaitedInWords(ticket) : idle}
      </Commit>
    </>
  );
}
