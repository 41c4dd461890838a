"""A recorded market's trades, few enough to scrub through in a browser."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from hybridmarket.engine import MICROS, SIDES, SOURCE_PREFIX, TRADER_KINDS, Trades, prices_after, trades_of
from hybridmarket.engine.ledger import PERSON
from hybridmarket.live import MarketState
from hybridmarket.live.kinds import asked
from hybridmarket.live.ledger.charts import lines
from hybridmarket.live.ledger.moves import move_of, move_starts
from hybridmarket.live.outcomes import shown_outcome, side_named
from hybridmarket.store.tables.studies import participants
from hybridmarket.studies.results.replay_schemas import MarketPath, PathTrader
from hybridmarket.studies.results.replays import Record

MAX_POINTS = 5_000
MAX_MOVES = 1_000


def market_path(connection: Connection, market_id: str) -> MarketPath:
    record = Record(connection, market_id)
    market, everything = record.market, trades_of(record.entries)
    query = select(participants.c.id, participants.c.pseudonym).where(participants.c.id.in_(market.people))
    pseudonyms = dict(connection.execute(query).all())
    first = market.bot_count - len(market.spec.sources)
    names = [name for name, _ in market.positions()][first:]
    outcomes, yes_no = record.state.outcomes, record.state.prices is None
    starts = np.arange(len(everything)) if yes_no else move_starts(everything)
    is_order = everything["kind"][starts] == PERSON
    orders = np.bincount(everything["trader"][starts][is_order] - first, minlength=len(names))
    kept = _thinned(is_order, MAX_POINTS if yes_no else MAX_MOVES)
    trades = everything[starts[kept]]
    if yes_no:
        deals = {"price": trades["price"].round(5).tolist(), "shares": trades["shares"].tolist()}
        deals["side"] = [SIDES[side] for side in trades["side"].tolist()]
    else:
        deals = _moves(record.state, everything, starts[kept], np.append(starts[1:], len(everything))[kept])
    return MarketPath(
        opening_price=record.state.opening_price,
        final_price=record.state.price,
        end_seconds=record.entries[-1].at_us / MICROS,
        started_at=record.state.opened_at if record.state.origin_us == record.state.opened_at_us else None,
        outcome=shown_outcome(outcomes, record.state.outcome),
        **asked(outcomes),
        **deals,
        trades=len(starts),
        seq=trades["seq"].tolist(),
        seconds=(trades["at_us"] / MICROS).tolist(),
        kind=[TRADER_KINDS[kind] for kind in trades["kind"].tolist()],
        person=[place if place >= 0 else None for place in (trades["trader"] - first).tolist()],
        people=[
            PathTrader(id=name, name=pseudonyms.get(name, name.removeprefix(SOURCE_PREFIX)), orders=count)
            for name, count in zip(names, orders.tolist(), strict=True)
        ],
    )


def _moves(market: MarketState, made: Trades, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> dict[str, Any]:
    outcomes, liquidity = market.outcomes, market.liquidity
    moves = [move_of(made[first:end], outcomes, liquidity) for first, end in zip(starts, ends, strict=True)]
    return {
        "price": [round(move.price, 5) for move in moves],
        "shares": [move.shares for move in moves],
        "side": ["yes"] * len(moves),
        "option": [side_named(outcomes, move.place)["option"] for move in moves],
        "lines": lines(outcomes, prices_after(market.opening_prices or (), liquidity, made, [0, *ends])),
    }


def _thinned(is_order: NDArray[np.bool_], most: int = MAX_POINTS) -> NDArray[np.intp]:
    """Up to half the points go to people's orders; the rest are evenly spread, from the first trade to the last."""
    everything = np.arange(len(is_order))
    if len(everything) <= most:
        return everything
    orders = _spread(everything[is_order], most // 2)
    return np.union1d(orders, _spread(everything, most - len(orders)))


def _spread(places: NDArray[np.intp], most: int) -> NDArray[np.intp]:
    return places[np.linspace(0, len(places) - 1, min(most, len(places))).astype(np.intp)]
