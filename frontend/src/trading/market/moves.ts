import type { SourceTrader, TradeMark } from "../../api/schema";
import type { MarkKind } from "../../shared/chart/types";
import { t } from "../../shared/language";

/** Trades that read as one: an order with all that responded to it, or what bots did in one instant unprompted. */
export type Move = {
  first: TradeMark;
  /**
   * By the name of who responded, the net shares of YES, or of the option last traded. The server sends only the largest of many autopilots, so
   * only the sign is used.
   */
  responses: Map<string, { option: TradeMark["option"]; shares: number }>;
  /** Of YES, or of the first trade's option. */
  price: number;
};

export function isResponse({ trader_kind }: TradeMark): boolean {
  return trader_kind === "bot" || trader_kind === "autopilot";
}

export function markKind(trade: TradeMark, me: number | null): MarkKind {
  if (trade.trader === me) return "me";
  return trade.trader_kind === "bot" ? "bot" : "person";
}

/** The moves in a run of trades, the latest first. */
export function movesOf(trades: TradeMark[], me: number | null, sources: SourceTrader[] = []): Move[] {
  const moves: Move[] = [];
  for (const trade of trades) {
    let move = moves.at(-1);
    if (!move || !isResponse(trade) || move.first.at_ms !== trade.at_ms) {
      move = { first: trade, responses: new Map(), price: trade.price };
      moves.push(move);
    }
    const { option } = trade;
    if (option === move.first.option) move.price = trade.price;
    if (!isResponse(trade)) continue;
    const source = sources.find(({ trader }) => trader === trade.trader);
    const bot = source ? t("{name} (bot)", { name: source.name }) : t("bots");
    const who =
      trade.trader_kind === "bot" ? bot : trade.trader === me ? t("your autopilot") : t("other autopilots");
    const before = move.responses.get(who);
    const earlier = before && before.option === option ? before.shares : 0;
    move.responses.set(who, { option, shares: earlier + (trade.side === "yes" ? 1 : -1) * trade.shares });
  }
  return moves.reverse();
}
