import { Text } from "@mantine/core";
import type { SourceTrader } from "../../api/schema";
import { t } from "../../shared/language";
import { Empty, Loading } from "../../shared/states";
import { useLive, useMarket } from "../session";
import { MoveList } from "./MoveList";
import { isResponse, movesOf } from "./moves";

const SHOWN = 6;

export function RecentTrades({ id, sources }: { id: string; sources: SourceTrader[] }) {
  const history = useLive((live) => (live.history?.marketId === id ? live.history : undefined));
  const market = useMarket(id);
  if (!history || !market) return <Loading />;
  const me = market.holding.trader;
  const firstSeq = history.recent[0]?.seq ?? Infinity;
  const moves = movesOf([...history.own.filter(({ seq }) => seq < firstSeq), ...history.recent], me, sources);
  const latest = moves.slice(0, SHOWN);
  const earlier = moves.slice(SHOWN).filter(({ first }) => first.trader === me && !isResponse(first));
  if (!moves.length) return <Empty title={t("No trades yet")}>{t("Yours can be the first.")}</Empty>;
  return (
    <>
      <MoveList asked={market} label={t("Recent trades")} moves={latest} me={me} />
      {earlier.length > 0 && (
        <Text size="xs" c="dimmed" mt="sm">
          {t("Your earlier orders")}
        </Text>
      )}
      <MoveList asked={market} label={t("Your earlier orders")} moves={earlier} me={me} />
    </>
  );
}
