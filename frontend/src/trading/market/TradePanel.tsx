import { Button } from "@mantine/core";
import { IconArrowRight } from "@tabler/icons-react";
import { Link } from "react-router";
import { t } from "../../shared/language";
import { hasAnswered, hasTraded, isOver } from "../markets/status";
import { pageOf, useConnection, useLive, useMarket, useProfile } from "../session";
import { Ticket } from "../ticket/Ticket";
import { FinalForecast } from "./FinalForecast";
import { MarketOutcome } from "./MarketOutcome";
import { Position } from "./Position";

/** The column in which the participant acts: the ticket while the market runs, and then how they did. */
export function TradePanel({ id }: { id: string }) {
  const connection = useConnection();
  const { allowed } = useProfile();
  const market = useMarket(id);
  const online = useLive((live) => live.connection === "online");
  const mayTrade = useLive((live) => live.mayTrade);
  if (!market) return null;
  const { status, holding } = market;
  const over = isOver(status);
  return (
    <>
      {over && <MarketOutcome market={market} />}
      {over && <FinalForecast market={market} />}
      <Ticket channel={connection} market={market} allowed={allowed} online={online} mayTrade={mayTrade} />
      {holding.payout_micros === null && hasTraded(holding) && <Position market={market} />}
      {(over || hasAnswered(market)) && <NextMarket after={id} prominent={over} />}
    </>
  );
}

function NextMarket({ after, prominent }: { after: string; prominent: boolean }) {
  const { id } = useProfile();
  const next = useLive(
    ({ markets }) =>
      [...markets.values()].find(
        (market) => market.market_id !== after && market.status === "open" && !hasAnswered(market),
      )?.market_id,
  );
  return (
    <Button
      component={Link}
      to={pageOf(id, next ? `markets/${next}` : "")}
      size="md"
      variant={prominent && next ? "filled" : "default"}
      rightSection={<IconArrowRight size={18} aria-hidden />}
    >
      {next ? t("Next question") : t("All markets")}
    </Button>
  );
}
