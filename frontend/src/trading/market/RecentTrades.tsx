import { Text } from "@mantine/core";
import { Empty, Loading } from "../../shared/states";
import { useBoard } from "../session";
import { MoveList } from "./MoveList";
import { movesOf } from "./moves";

const SHOWN = 6;

export function RecentTrades({ id }: { id: string }) {
  const tape = useBoard((board) => (board.tape?.marketId === id ? board.tape : undefined));
  const me = useBoard((board) => board.markets.get(id)?.holding.trader ?? null);
  if (!tape) return <Loading />;
  const latest = movesOf(tape.recent, me).slice(0, SHOWN);
  const oldest = latest.at(-1)?.first.seq ?? Infinity;
  const earlier = movesOf(
    tape.own.filter(({ seq }) => seq < oldest),
    me,
  );
  if (!latest.length && !earlier.length) return <Empty title="No trades yet">Yours can be the first.</Empty>;
  return (
    <>
      <MoveList label="Recent trades" moves={latest} me={me} />
      {latest.length > 0 && earlier.length > 0 && (
        <Text size="xs" c="dimmed" mt="sm">
          Your earlier trades
        </Text>
      )}
      <MoveList label="Your earlier trades" moves={earlier} me={me} />
    </>
  );
}
