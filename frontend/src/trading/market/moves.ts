import type { TradeMark } from "../../api/schema";

/** Trades that read as one: a person's order, or all that the bots, or autopilots, did in answer to it. */
export type Move = { last: TradeMark; netYesShares: number };

export function isAnswer({ trader_kind }: TradeMark): boolean {
  return trader_kind === "bot" || trader_kind === "autopilot";
}

/** The moves in a run of trades, the latest first. */
export function movesOf(trades: TradeMark[], me: number | null): Move[] {
  const moves = new Map<string, Move>();
  let turn = 0;
  for (const trade of trades) {
    if (!isAnswer(trade)) turn = trade.seq;
    const key = [turn, trade.at_ms, trade.trader_kind, trade.trader === me].join();
    const netYesShares = (moves.get(key)?.netYesShares ?? 0) + (trade.side === "yes" ? 1 : -1) * trade.shares;
    moves.set(key, { last: trade, netYesShares });
  }
  return [...moves.values()].sort((a, b) => b.last.seq - a.last.seq);
}
