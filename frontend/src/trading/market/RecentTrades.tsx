import { Text } from "@mantine/core";
import type { TradeMark } from "../../api/schema";
import { MarkIcon } from "../../shared/chart/Legend";
import { percent } from "../../shared/format";
import { Empty, Loading } from "../../shared/states";
import { useBoard } from "../session";
import { deed } from "../ticket/orders";
import classes from "./market.module.css";
import { isAnswer, type Move, movesOf } from "./moves";
import { markKind } from "./TapeChart";

const SHOWN = 8;

export function RecentTrades({ id }: { id: string }) {
  const tape = useBoard((board) => (board.tape?.marketId === id ? board.tape : undefined));
  const me = useBoard((board) => board.markets.get(id)?.holding.trader ?? null);
  if (!tape) return <Loading />;
  const latest = movesOf(tape.recent, me).slice(0, SHOWN);
  const oldest = latest.at(-1)?.last.seq ?? Infinity;
  const earlier = movesOf(
    tape.own.filter(({ seq }) => seq < oldest),
    me,
  );
  if (!latest.length && !earlier.length) return <Empty title="No trades yet">Yours can be the first.</Empty>;
  return (
    <>
      <Moves label="Recent trades" moves={latest} me={me} />
      {latest.length > 0 && earlier.length > 0 && (
        <Text size="xs" c="dimmed" mt="sm">
          Your earlier trades
        </Text>
      )}
      <Moves label="Your earlier trades" moves={earlier} me={me} />
    </>
  );
}

export function Moves({ label, moves, me }: { label: string; moves: Move[]; me: number | null }) {
  if (!moves.length) return null;
  return (
    <ol className={classes.trades} aria-label={label}>
      {moves.map((move) => (
        <li key={move.last.seq}>
          <MarkIcon kind={markKind(move.last, me)} />
          <span>
            <b>{nameOf(move.last, me)}</b> {deedOf(move)}
          </span>
          <Text span inherit c="dimmed">
            to {percent(move.last.price)}
          </Text>
        </li>
      ))}
    </ol>
  );
}

function deedOf({ last, netYesShares }: Move): string {
  // The server may send only the end of a long answer, so that has a direction but no amount.
  if (isAnswer(last)) return `pushed toward ${netYesShares > 0 ? "YES" : "NO"}`;
  return deed(last);
}

function nameOf({ trader, trader_kind }: TradeMark, me: number | null): string {
  if (trader === me) return trader_kind === "autopilot" ? "Your autopilot" : "You";
  return { bot: "Bots", person: "Someone", autopilot: "Others’ autopilots", simulated: "A simulated person" }[
    trader_kind
  ];
}
