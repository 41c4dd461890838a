import { Text } from "@mantine/core";
import { Empty, Loading } from "../../shared/states";
import { useBoard } from "../session";
import { MoveList } from "./MoveList";
import { isAnswer, movesOf } from "./moves";

const SHOWN = 6;

export function RecentTrades({ id }: { id: string }) {
  const tape = useBoard((board) => (board.tape?.marketId === id ? board.tape : undefined));
  const me = useBoard((board) => board.markets.get(id)?.holding.trader ?? null);
  if (!tape) return <Loading />;
  const firstSeq = tape.recent[0]?.seq ?? Infinity;
  const moves = movesOf([...tape.own.filter(({ seq }) => seq < firstSeq), ...tape.recent], me);
  const latest = moves.slice(0, SHOWN);
  const earlier = moves.slice(SHOWN).filter(({ first }) => first.trader === me && !isAnswer(first));
  if (!moves.length) return <Empty title="No trades yet">Yours can be the first.</Empty>;
  return (
    <>
      <MoveList label="Recent trades" moves={latest} me={me} />
      {earlier.length > 0 && (
        <Text size="xs" c="dimmed" mt="sm">
          Your earlier orders
        </Text>
      )}
      <MoveList label="Your earlier orders" moves={earlier} me={me} />
    </>
  );
}
