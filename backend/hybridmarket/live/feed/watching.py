"""The part of the feed that draws charts: each socket's one watched market."""

from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from hybridmarket.live.feed.clients import Client
from hybridmarket.live.frames import HistoryFrame, PriceHistory, TradesFrame
from hybridmarket.live.ledger import charts
from hybridmarket.live.ledger.charts import Chart
from hybridmarket.live.ledger.specs import MarketState


class Watching:
    """Keeps the charts of the markets that anyone is watching."""

    def __init__(self) -> None:
        self._charts: dict[str, Chart] = {}

    def start(self, connection: Connection, client: Client, market: MarketState, request_id: str) -> HistoryFrame:
        client.watching = market.id
        nothing = PriceHistory(at_ms=[], price=[])
        frame = HistoryFrame(id=request_id, market_id=market.id, seq=0, history=nothing, trades=[], own_trades=[])
        if client.sees_price(market):
            if market.id not in self._charts:
                self._charts[market.id] = Chart.load(connection, market)
            frame.seq, frame.history = market.seq, self._charts[market.id].history()
            frame.own_trades = charts.own_trades(connection, market.id, client.participant_id)
            if market.show_trades:
                frame.trades = charts.recent_trades(connection, market.id)
        return frame

    def follow(
        self, connection: Connection, moved: Sequence[MarketState], clients: Sequence[Client]
    ) -> Iterator[tuple[Client, str]]:
        """New trades, serialised once for all who watch them."""
        watched = {client.watching for client in clients}
        self._charts = {market_id: chart for market_id, chart in self._charts.items() if market_id in watched}
        for market in moved:
            if market.id in self._charts:
                chart = self._charts[market.id]
                made = chart.follow(connection)
                trades = charts.latest_marks(made, market.outcomes, market.liquidity, chart.sources(connection))
            elif market.id in watched:
                self._charts[market.id] = Chart.load(connection, market)
                trades = charts.recent_trades(connection, market.id)
            else:
                continue
            if trades and market.show_trades:
                frame = TradesFrame(market_id=market.id, trades=trades).model_dump_json()
                yield from ((c, frame) for c in clients if c.watching == market.id and c.sees_price(market))
