import { Button, Card } from "@mantine/core";
import { IconArrowRight, IconPlayerPause } from "@tabler/icons-react";
import { Link } from "react-router";
import { Empty } from "../../shared/states";
import { hasTraded, isOver } from "../markets/standing";
import { pageOf, useBoard, useConnection, useMarket, useProfile } from "../session";
import { Ticket } from "../ticket/Ticket";
import { Position } from "./Position";
import { Verdict } from "./Verdict";

/** The column in which the participant acts: the ticket while the market runs, and then how they did. */
export function Action({ id }: { id: string }) {
  const connection = useConnection();
  const { allowed } = useProfile();
  const market = useMarket(id);
  const online = useBoard((board) => board.link === "online");
  const mayTrade = useBoard((board) => board.mayTrade);
  if (!market) return null;
  const { status, holding } = market;
  const over = isOver(status);
  return (
    <>
      {status === "open" && mayTrade && (
        <Ticket desk={connection} market={market} allowed={allowed} ready={online} />
      )}
      {status === "paused" && (
        <Card>
          <Empty title="Trading is paused" icon={<IconPlayerPause />}>
            The clock has stopped too. This page will carry on by itself.
          </Empty>
        </Card>
      )}
      {over && <Verdict market={market} />}
      {holding.payout_micros === null && hasTraded(holding) && <Position holding={holding} />}
      {(over || hasTraded(holding)) && <NextMarket after={id} prominent={over} />}
    </>
  );
}

function NextMarket({ after, prominent }: { after: string; prominent: boolean }) {
  const { id } = useProfile();
  const next = useBoard(
    ({ markets }) =>
      [...markets.values()].find(
        ({ market_id, status, holding }) => market_id !== after && status === "open" && !hasTraded(holding),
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
      {next ? "Next question" : "All markets"}
    </Button>
  );
}
