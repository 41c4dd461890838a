import type { MarketView } from "../../api/schema";
import { serverNow } from "../../shared/clock";
import type { ServerMessage } from "./frames";
import { startTape, type Tape, withPrice, withTrades } from "./tape";

/** All that the socket has said. An unchanged market keeps its object, so only what changed is drawn again. */
export type Board = {
  link: "connecting" | "online" | "offline" | "refused";
  mayTrade: boolean;
  markets: ReadonlyMap<string, MarketView>;
  tape?: Tape;
};

export const EMPTY_BOARD: Board = { link: "connecting", mayTrade: false, markets: new Map() };

export function nextBoard(board: Board, frame: ServerMessage): Board {
  const { tape } = board;
  switch (frame.type) {
    case "snapshot":
      return { link: "online", mayTrade: frame.may_trade, markets: byId(frame.markets), tape };
    case "markets":
      return { ...board, markets: byId([...board.markets.values(), ...frame.markets]) };
    case "holdings":
      return updated(board, frame.holdings, (market, holding) => ({ ...market, holding }));
    case "fill":
    case "noted":
      return updated(board, [frame.holding], (market, holding) => ({ ...market, holding }));
    case "prices": {
      const watched = frame.markets.find((point) => point.market_id === tape?.marketId);
      const taped = tape && watched ? { ...board, tape: withPrice(tape, watched, serverNow()) } : board;
      return updated(taped, frame.markets, (market, { seq, price }) =>
        seq > market.seq ? { ...market, seq, price } : market,
      );
    }
    case "history":
      return { ...board, tape: startTape(frame) };
    case "trades": {
      if (frame.market_id !== tape?.marketId) return board;
      const me = board.markets.get(frame.market_id)?.holding.trader;
      return { ...board, tape: withTrades(tape, frame.trades, me) };
    }
    default:
      return board;
  }
}

function byId(markets: MarketView[]) {
  return new Map(markets.map((market) => [market.market_id, market]));
}

function updated<Change extends { market_id: string }>(
  board: Board,
  changes: Change[],
  apply: (market: MarketView, change: Change) => MarketView,
): Board {
  const markets = new Map(board.markets);
  for (const change of changes) {
    const market = markets.get(change.market_id);
    if (market) markets.set(change.market_id, apply(market, change));
  }
  return { ...board, markets };
}
