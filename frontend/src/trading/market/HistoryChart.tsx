import { Text } from "@mantine/core";
import { useMemo } from "react";
import type { MarketView } from "../../api/schema";
import { marketLines } from "../../shared/chart/marketLines";
import { PriceChart } from "../../shared/chart/PriceChart";
import { useClock } from "../../shared/clock";
import { LEVELS } from "../../shared/kinds/scale";
import { t } from "../../shared/language";
import { isOver } from "../markets/status";
import { columnsOf, type MarketHistory } from "../socket/history";
import { markKind } from "./moves";

/** A young market is drawn on a shorter axis, so that the first hour of two weeks is not one pixel. */
const SHORTEST_AXIS_SECONDS = 90;

export function HistoryChart({ market, history }: { market: MarketView; history: MarketHistory }) {
  const { status, closes_at_ms, holding, options, range } = market;
  const start = market.opened_at_ms ?? 0;
  const close = closes_at_ms === null ? Infinity : (closes_at_ms - start) / 1000;
  const ended = isOver(status) && closes_at_ms !== null;
  const elapsed = useClock((now) => Math.min(close, ended ? close : Math.floor((now - start) / 1000)));

  const lines = useMemo(() => {
    const points = [...history.points, ...history.points.slice(-1)];
    const x = history.points.map(({ at_ms }) => (at_ms - start) / 1000);
    return marketLines({ options }, [...x, Math.max(x.at(-1) ?? 0, elapsed)], columnsOf(points));
  }, [history.points, start, elapsed, options]);

  const marks = useMemo(
    () =>
      [...history.sample.filter(({ trader }) => trader !== holding.trader), ...history.own].flatMap(
        (trade) => {
          const mark = {
            x: (trade.at_ms - start) / 1000,
            y: trade.price,
            kind: markKind(trade, holding.trader),
          };
          // Among many lines, only one's own trades can be told apart.
          if (mark.kind !== "me") return trade.option == null ? mark : [];
          const after = history.points.find(({ at_ms }) => at_ms >= trade.at_ms) ?? history.points.at(-1);
          if (!range)
            return {
              ...mark,
              settled: after?.prices?.[options?.indexOf(String(trade.option)) ?? 0] ?? after?.price,
            };
          const median = after?.quantiles?.[LEVELS.middle];
          return median === undefined ? [] : { ...mark, y: median };
        },
      ),
    [history, start, holding.trader, options, range],
  );

  let axis = SHORTEST_AXIS_SECONDS;
  while (axis < elapsed) axis *= 1.5;
  return (
    <>
      {range && (
        <Text size="xs" c="dimmed">
          {range.unit
            ? t("The market’s best guess and likely range, in {unit}", { unit: range.unit })
            : t("The market’s best guess and likely range")}
        </Text>
      )}
      <PriceChart
        lines={lines}
        marks={marks}
        range={range}
        startMs={start}
        xMax={Math.min(axis, close)}
        height={200}
      />
    </>
  );
}
