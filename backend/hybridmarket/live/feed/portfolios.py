"""The part of the feed that differs from person to person: their markets with their own holdings in them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from pydantic import BaseModel
from sqlalchemy import Connection

from hybridmarket.live.feed.views import holding, market_view
from hybridmarket.live.frames import Holding, MarketView
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.answers import answers_of
from hybridmarket.live.ledger.positions import PositionRow, positions_of
from hybridmarket.live.ledger.specs import UNFINISHED, Access, MarketState
from hybridmarket.live.ledger.stakes import Stakes

_STAKES_KEPT = 8

Untouched = Mapping[str, dict[int, str]]
"""By market and stake, the view of someone who has done nothing there. Most views are these."""


class Portfolios:
    """Some people's positions and stated probabilities, in all their markets or in the given ones."""

    def __init__(
        self, connection: Connection, people: Collection[str], stakes: Stakes, market_ids: Collection[str] = ()
    ) -> None:
        self._stakes = stakes
        self._positions: dict[str, dict[str, PositionRow]] = defaultdict(dict)
        self.stated = answers_of(connection, people, market_ids)
        for position in positions_of(connection, people, market_ids):
            self._positions[position.participant_id][position.market_id] = position

    def holding(self, market: MarketState, person: str) -> Holding:
        return holding(market, self._held(market, person), self.stated[person].get(market.id))

    def view(self, market: MarketState, person: str) -> MarketView:
        return market_view(market, self._held(market, person), self.stated[person].get(market.id))

    def frame(self, frame: BaseModel, markets: Iterable[MarketState], person: str, untouched: Untouched) -> str:
        """A frame's JSON, with the person's view of each market as its `markets`."""
        views, own, stated = [], self._positions[person], self.stated[person]
        for market in markets:
            held = own.get(market.id) or self._stakes.of(market, person)
            if not isinstance(held, int) or market.id in stated:
                views.append(market_view(market, held, stated.get(market.id)).model_dump_json())
                continue
            shared = untouched[market.id]
            if held not in shared:
                if len(shared) == _STAKES_KEPT:
                    shared.clear()
                shared[held] = market_view(market, held, None).model_dump_json()
            views.append(shared[held])
        return f'{frame.model_dump_json(exclude={"markets"})[:-1]},"markets":[{",".join(views)}]}}'

    def _held(self, market: MarketState, person: str) -> PositionRow | int:
        return self._positions[person].get(market.id) or self._stakes.of(market, person)


def finished_views(
    connection: Connection, study_id: str, access: Access, market_ids: Collection[str]
) -> list[MarketView]:
    """Those of the markets that are over and that the person may see, as a snapshot would have them."""
    person = access.participant_id
    portfolios = Portfolios(connection, [person], Stakes(connection, study_id, [person]), market_ids)
    return [
        portfolios.view(state, person)
        for state in records.find_states(connection, market_ids).values()
        if state.study_id == study_id and state.status not in UNFINISHED and access.sees(state)
    ]
