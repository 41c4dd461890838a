import { Stack, Text } from "@mantine/core";
import { useState } from "react";
import { type View, viewInWords } from "../../shared/kinds/words";
import { t } from "../../shared/language";
import { AutopilotSwitch, useAutopilot } from "./Autopilot";
import { type Answering, stated } from "./answering";
import { Commit } from "./Commit";
import { isLarge } from "./deal";
import { ReasonInput } from "./ReasonInput";
import type { TicketState } from "./useTicket";

type Props<Answer extends View> = { ticket: TicketState; answering: Answering<Answer> };

/** An answer given without seeing the price: the private first one, or every one where prices stay hidden. */
export function BlindForm<Answer extends View>({ ticket, answering }: Props<Answer>) {
  const { market } = ticket;
  const { market_id, needs_forecast, holding } = market;
  const last = answering.last(market);
  const [chosen, choose] = useState<Answer | null>(null);
  const pilot = useAutopilot(holding);
  const answer = chosen ?? (pilot.edited ? last : null);
  const lossMicros = pilot.on ? holding.stake_micros : undefined;

  function commit(answer: Answer) {
    const autopilot = pilot.on ? stated(answer) : undefined;
    ticket.send({ type: "forecast", market_id, ...stated(answer), autopilot }, () => {
      choose(null);
      pilot.reset();
    });
  }

  return (
    <Stack component="form" gap="sm" aria-label={t("Your answer")}>
      <Text size="sm" c="dimmed">
        {needs_forecast
          ? t(
              "First, your own view. It costs nothing, other participants never see it, and you can trade afterwards.",
            )
          : t(
              "Prices are hidden in this study. Say what you think. To put credits on your answer too, turn on autopilot.",
            )}
      </Text>
      <answering.Input market={market} value={chosen} onChange={choose} />
      {!needs_forecast && <AutopilotSwitch ticket={ticket} pilot={pilot} />}
      {!needs_forecast && answer !== null && <ReasonInput ticket={ticket} />}
      <Commit
        ticket={ticket}
        terms={`${answer} ${pilot.on}`}
        lossMicros={lossMicros}
        large={!holding.autopilot && isLarge([], lossMicros ?? 0, holding)}
        onSubmit={answer !== null && (() => commit(answer))}
      >
        {answer === null
          ? answering.prompt(last === null)
          : t("Record {view}", { view: viewInWords(market, answer) })}
      </Commit>
    </Stack>
  );
}
