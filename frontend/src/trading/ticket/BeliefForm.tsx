import { Stack, Text } from "@mantine/core";
import { useState } from "react";
import { type View, viewInWords } from "../../shared/kinds/words";
import { sentences, t } from "../../shared/language";
import { AutopilotSwitch, useAutopilot } from "./Autopilot";
import { type Answering, stated } from "./answering";
import { Commit } from "./Commit";
import { CreditsInput, useCredits } from "./CreditsInput";
import { colorOf, isLarge, offerInWords, spentIn } from "./deal";
import { atRisk, mostLoss } from "./orders";
import { QuoteSummary } from "./QuoteSummary";
import { ReasonInput } from "./ReasonInput";
import { awaitedInWords, useQuote } from "./useQuote";
import type { TicketState } from "./useTicket";

type Props<Answer extends View> = { ticket: TicketState; answering: Answering<Answer> };

/** The main way to trade: say what one thinks, and the server works out the order. */
export function BeliefForm<Answer extends View>({ ticket, answering }: Props<Answer>) {
  const { market, allowed } = ticket;
  const { market_id, holding } = market;
  const last = answering.last(market);
  // A private forecast, just given, is the natural first trade.
  const [chosen, choose] = useState(holding.trader === null ? last : null);
  const amount = useCredits();
  const pilot = useAutopilot(holding);
  // With autopilot on there is one sum to choose, its limit: it would top up or trim any other amount.
  if (pilot.on && amount.typed !== undefined) amount.setTyped(undefined);

  const answer = chosen ?? (pilot.edited ? last : null);
  const capMicros = pilot.on ? pilot.capMicros : undefined;
  const belief = answer === null ? null : stated(answer);
  const autopilot =
    belief && typeof capMicros === "number" ? { ...belief, cap_micros: capMicros } : undefined;
  const sizing = amount.micros === null ? null : answering.amountTerms(amount.micros, holding);
  const wanted =
    !belief || !sizing || capMicros === null
      ? null
      : { ...belief, ...sizing, max_loss_micros: capMicros ?? sizing.max_loss_micros, autopilot };
  const { quote, refusal, terms, loading } = useQuote(ticket, wanted);
  const spentMicros = (quote && spentIn(quote.legs)) || undefined;
  // The limit that left nothing to trade is then the screen's own, so the person must be able to lift it.
  const heldBack =
    refusal?.code === "nothing_to_trade" && !pilot.on && sizing?.max_loss_micros === atRisk(holding);
  const pilotLoss = typeof capMicros === "number" ? Math.max(capMicros, atRisk(holding)) : undefined;
  const lossMicros = quote ? mostLoss(quote, allowed) : pilotLoss;

  function commit(answer: Answer) {
    const order = quote && answering.order(quote, allowed, answer, !!amount.micros);
    ticket.send({ ...(order ?? { type: "forecast", market_id }), ...belief, autopilot }, () => {
      choose(null);
      amount.setTyped(undefined);
      pilot.reset();
    });
  }

  let label = answering.prompt(last === null);
  if (quote) label = offerInWords(quote.legs);
  else if (refusal) label = t("Record {view}", { view: viewInWords(market, answer) });
  else if (belief) label = wanted ? awaitedInWords(ticket) : t("Type an amount");

  return (
    <Stack component="form" gap="sm" aria-label={t("Trade on a probability")}>
      <answering.Input market={market} value={chosen} onChange={choose} />
      {!pilot.on && !allowed.one_share && (spentMicros || heldBack || amount.typed !== undefined) && (
        <CreditsInput
          label={amount.typed === undefined && !heldBack ? t("Suggested amount") : answering.ownAmount()}
          amount={amount}
          suggested={spentMicros}
        />
      )}
      {refusal && (
        <Text size="sm" c="dimmed">
          {sentences(
            heldBack ? t("To risk more than you already do, type an amount.") : refusal.message,
            t("Your answer still counts."),
          )}
        </Text>
      )}
      {quote && <QuoteSummary answer={answer} quote={quote} ticket={ticket} piloted={pilot.on && !loading} />}
      <AutopilotSwitch ticket={ticket} pilot={pilot} />
      {(belief || ticket.reason !== undefined) && <ReasonInput ticket={ticket} />}
      <Commit
        ticket={ticket}
        terms={terms}
        loading={loading}
        lossMicros={lossMicros}
        large={!allowed.one_share && isLarge(quote?.legs ?? [], lossMicros ?? 0, holding)}
        color={colorOf(quote?.legs)}
        onSubmit={!!wanted && answer !== null && (() => commit(answer))}
      >
        {label}
      </Commit>
    </Stack>
  );
}
