import { Text } from "@mantine/core";
import type { MarketView } from "../../api/schema";
import { credits, percent } from "../../shared/format";
import { headline, type View } from "../../shared/kinds/words";
import { rich, t } from "../../shared/language";
import type { Quote } from "../socket/frames";
import { Outcomes } from "./Outcomes";
import type { TicketState } from "./useTicket";

type Props = { quote: Quote; ticket: TicketState; piloted?: boolean; answer?: View | null };

/** What moves, from where, and to where. */
function priceMove(market: MarketView, { option, settled_price, settled_prices }: Quote) {
  const { options, range, prices, price } = market;
  if (range && prices && settled_prices) {
    const [now, settled] = [prices, settled_prices].map((view) => headline(market, view).figure);
    return now === settled
      ? rich("The market’s guess should stay near <b>{settled}</b>.", { settled })
      : rich("The market’s guess should move from {now} to <b>{settled}</b>.", { now, settled });
  }
  const [now, settled] = [
    percent(prices?.[options?.indexOf(String(option)) ?? 0] ?? price),
    percent(settled_price),
  ];
  if (options)
    return now === settled
      ? rich("The price of {option} should stay near <b>{settled}</b>.", { option, settled })
      : rich("The price of {option} should move from {now} to <b>{settled}</b>.", { option, now, settled });
  return now === settled
    ? rich("The price should stay near <b>{settled}</b>.", { settled })
    : rich("The price should move from {now} to <b>{settled}</b>.", { now, settled });
}

/** What a quoted trade leads to: the result under each outcome, and where the price ends up once the bots have answered. */
export function QuoteSummary({ quote, ticket, piloted, answer }: Props) {
  const { market } = ticket;
  const { holding } = market;
  const { stake_micros: stake, cash_micros } = holding;
  const balances = quote.balances_micros ?? [quote.if_no_micros, quote.if_yes_micros];
  const cashAfterOrder = quote.legs.reduce((cash, leg) => cash - leg.cost_micros, cash_micros ?? 0);
  const addedMicros = piloted ? cashAfterOrder - quote.cash_micros : 0;
  const amount = credits(Math.abs(addedMicros));
  return (
    <div>
      <Outcomes
        asked={market}
        answer={answer}
        gains={balances.map((balance) => balance - stake)}
        inAll={cash_micros !== stake}
      />
      <Text size="sm" c="dimmed" mt={8}>
        {priceMove(market, quote)}{" "}
        {addedMicros > 0 && t("This counts {amount} that autopilot adds at once.", { amount })}
        {addedMicros < 0 && t("This counts {amount} that autopilot takes out at once.", { amount })}
      </Text>
    </div>
  );
}
