"""Making, replacing and deleting the rows of markets. What happens to them in between is the journal's."""

from collections.abc import Collection, Sequence
from dataclasses import fields

from sqlalchemy import Connection, delete, insert, update

from hybridmarket.engine import Market, MarketSettings, Open, input_to_json
from hybridmarket.live.ledger.specs import MarketSpec, MarketState
from hybridmarket.live.ledger.writing.cache import LoadedMarket
from hybridmarket.live.ledger.writing.journal import SAVE_BLOBS
from hybridmarket.live.outcomes import to_store
from hybridmarket.store.bulk import Bulk, delete_some
from hybridmarket.store.tables import ledger
from hybridmarket.store.tables.events import market_events

# Each in an order that its foreign keys allow.
_OF_A_MARKET = (
    ledger.entries,
    ledger.market_blobs,
    ledger.positions,
    ledger.stated_probabilities,
    ledger.answers,
    ledger.source_views,
)
_OF_A_STUDY = (
    ledger.resolutions,
    ledger.forecast_steps,
    ledger.notices,
    ledger.traders,
    ledger.markets,
    market_events,
    ledger.study_locks,
)
_SAVE_PEOPLE_ASKED = Bulk.update(ledger.markets, "id", ("people_asked", "version"))


def new_market(spec: MarketSpec, study_id: str, number: int, version: int) -> LoadedMarket:
    market = Market(spec.opening)
    state = MarketState(
        **{field.name: getattr(spec, field.name) for field in fields(spec) if field.name != "opening"},
        study_id=study_id,
        number=number,
        settings=_shown_settings(market),
        opening_price=market.price,
        price=market.price,
        duration_us=market.closes_us,
        version=version,
        engine_version=spec.opening.engine_version,
    )
    _take_opening_prices(state, market)
    return LoadedMarket(state, market, version)


def insert_markets(connection: Connection, made: Sequence[LoadedMarket]) -> None:
    rows = [
        {field.name: getattr(state, field.name) for field in fields(state)}
        | {"settings": state.settings.model_dump(), "outcomes": to_store(state.outcomes)}
        for state in (loaded.state for loaded in made)
    ]
    connection.execute(insert(ledger.markets), rows)
    _save_openings(connection, made)


def replace_opening(connection: Connection, loaded: LoadedMarket, opening: Open) -> None:
    """Only for a market that has no ledger yet."""
    state, market = loaded.state, Market(opening)
    loaded.market, state.settings = market, _shown_settings(market)
    _take_opening_prices(state, market)
    row = {name: getattr(state, name) for name in ("opening_price", "opening_prices")}
    row["settings"] = state.settings.model_dump()
    connection.execute(update(ledger.markets).filter_by(id=state.id).values(row))
    _save_openings(connection, [loaded])


def delete_unopened(connection: Connection, market_ids: Collection[str]) -> None:
    for table in (ledger.market_blobs, ledger.source_views):
        connection.execute(delete(table).where(table.c.market_id.in_(market_ids)))
    connection.execute(delete(ledger.markets).where(ledger.markets.c.id.in_(market_ids)))


def delete_some_of_markets(connection: Connection, market_ids: Collection[str]) -> bool:
    """Delete what belongs to them. Gives whether more is left."""
    return any(delete_some(connection, table, table.c.market_id.in_(market_ids)) for table in _OF_A_MARKET)


def delete_some_of_study(connection: Connection, study_id: str) -> bool:
    return any(delete_some(connection, table, table.c.study_id == study_id) for table in _OF_A_STUDY)


def save_people_asked(connection: Connection, states: Sequence[MarketState]) -> None:
    _SAVE_PEOPLE_ASKED.run(connection, [(state.id, state.people_asked, state.version) for state in states])


def save_label(connection: Connection, state: MarketState) -> None:
    connection.execute(update(ledger.markets).filter_by(id=state.id).values(label=state.label, version=state.version))


def _save_openings(connection: Connection, markets: Sequence[LoadedMarket]) -> None:
    SAVE_BLOBS.run(connection, [(each.state.id, "opening", 0, input_to_json(each.market.spec)) for each in markets])


def _shown_settings(market: Market) -> MarketSettings:
    """With the depth worked out, for those who read a market's row without its opening."""
    return market.settings.replaced(liquidity=market.liquidity)


def _take_opening_prices(state: MarketState, market: Market) -> None:
    state.take_prices(market)
    state.opening_price, state.opening_prices = state.price, state.prices
