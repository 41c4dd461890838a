"""Storing items that have been appraised, each with one market in every arm."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from typing import Any, Self

from pydantic import TypeAdapter
from sqlalchemy import Connection, func, insert, select, update

from hybridmarket.engine import Belief, Bots, Market
from hybridmarket.errors import Conflict, TooLarge
from hybridmarket.live import MarketSpec, Transaction
from hybridmarket.live.ledger.specs import UNFINISHED
from hybridmarket.live.ledger.writing.backlog import Values, in_batches, prepared
from hybridmarket.live.outcomes import headline, listed
from hybridmarket.schemas import as_stored
from hybridmarket.store import Database, new_id
from hybridmarket.store.tables.studies import item_markets, items
from hybridmarket.studies.design.market_specs import market_spec
from hybridmarket.studies.design.schemas import Design
from hybridmarket.studies.items.asking import require_yes_no
from hybridmarket.studies.items.dates import check_dates, dates_us
from hybridmarket.studies.items.schemas import AddedMarket, NewItem, StoredItem
from hybridmarket.studies.items.stored import markets_of
from hybridmarket.studies.people.shares import share_out
from hybridmarket.studies.sources.adding import queue_calls
from hybridmarket.studies.sources.beliefs import sources_of
from hybridmarket.studies.study import Study, load_study

MAX_MARKETS = 30_000
"""That are unfinished at one time."""

_FIELDS = set(NewItem.model_fields)


@dataclass(frozen=True, slots=True)
class AppraisedItem:
    """An item with what the bots make of it."""

    item: NewItem
    bots: Bots | None = None
    bots_forecast: Belief | None = None

    def as_json(self) -> dict[str, Any]:
        opinions = _opinions().dump_python((self.bots, self.bots_forecast), mode="json")
        return {"item": self.item.model_dump(mode="json", include=_FIELDS), "opinions": opinions}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        item = stored["item"]
        dates = {name: datetime.fromisoformat(item[name]) for name in ("opens_at", "closes_at") if item[name]}
        return cls(as_stored(NewItem, item | dates), *_opinions().validate_python(stored["opinions"]))


@dataclass(frozen=True, slots=True)
class Plan:
    """All that can be worked out before the study's lock."""

    names: list[str]
    """The id of each item as it was sent, or the one that it is given."""
    new: dict[str, tuple[NewItem, list[str]]]
    """By that id, those that the study did not have, with their markets' ids."""
    values: Values


@contextmanager
def planned(
    database: Database,
    design: Design,
    engine_version: int,
    appraised: Sequence[AppraisedItem],
    known: Collection[str] = (),
) -> Iterator[Plan]:
    stepwise = design.preset == "paper" or design.shared_settings(engine_version).stepwise
    require_yes_no([each.item for each in appraised], engine_version, stepwise)
    names, new, values, kinds = [], {}, [], {}
    for each in appraised:
        item, row_id = each.item, new_id()
        names.append(name := item.item_id or row_id)
        if name not in known and name not in new:
            new[name] = item, [new_id() for _ in design.arms]
            kinds[item.outcomes.count, sources_of(item), each.bots is None] = each
            # The gap that a removed item left keeps the rounds as they were.
            same_rounds = isinstance(item, StoredItem) and item.items_per_round == design.items_per_round
            least_number = item.number if isinstance(item, StoredItem) and same_rounds else 0
            values.append([name, row_id, new[name][1], least_number, each.as_json()])
    _require_room(len(new) * len(design.arms))
    for each in kinds.values():  # Whatever the engine would refuse must be refused now, before a part is stored.
        for arm in range(len(design.arms)):
            Market(_spec(design, engine_version, each, "", arm, 0).opening)
    with prepared(database, values) as written:
        yield Plan(names, new, written)


def store_items(transaction: Transaction, study: Study, plan: Plan, *, afresh: bool = False) -> dict[str, list[str]]:
    """Gives each item's markets. Those that the study has by now are passed over, unless all are stored `afresh`."""
    by_name = {} if afresh else _markets_by_name(transaction.connection, study.id, plan.names)
    market_ids, now = [], transaction.now
    for name, (item, its_markets) in plan.new.items():
        if name not in by_name:
            by_name[name] = its_markets
            market_ids += its_markets
            if (item.opens_at or item.closes_at) and not isinstance(item, StoredItem):
                check_dates(item, study, now)
    if by_name.keys() != set(plan.names):
        raise Conflict("study_changed", "Someone changed this study's items just now; try again.")
    if not market_ids:
        return by_name
    if not afresh and transaction.markets.next_number() + len(market_ids) > MAX_MARKETS:
        _require_room(transaction.markets.count(*UNFINISHED) + len(market_ids))
    _store(transaction, plan.values)
    if study.design.has_shares:
        share_out(transaction, study)
        if not study.design.asks_language_models:
            transaction.release(market_ids)
    transaction.touch()
    return by_name


def added_markets(
    design: Design, plan: Plan, market_ids: Mapping[str, list[str]], kept: Mapping[str, list[str]] | None = None
) -> list[AddedMarket]:
    """In the order of the items as they were sent, whether they are new or were known by their id."""
    return [
        AddedMarket(id=market_id, item_id=name, arm=arm.name, kept=(kept or {}).get(name, []))
        for name in plan.names
        for market_id, arm in zip(market_ids[name], design.arms, strict=True)
    ]


def give_bots(transaction: Transaction, design: Design, row_id: str, each: AppraisedItem) -> None:
    """To an item that has not opened in any arm."""
    assert each.bots
    states = transaction.markets.states(markets_of(transaction.connection, row_id))
    transaction.change_bots({state.id: each.bots for state in states if design.has_bots(int(state.arm))})
    transaction.connection.execute(update(items).filter_by(id=row_id).values(_bots_columns(design, each)))


def _bots_columns(design: Design, each: AppraisedItem) -> dict[str, Any]:
    alone = each.bots_forecast
    return {"model_id": design.model_id, "bots_forecast": headline(alone), "bots_forecasts": listed(alone)}


def known_names(connection: Connection, study_id: str, names: Collection[str]) -> set[str]:
    return set(
        connection.scalars(select(items.c.item_id).filter_by(study_id=study_id).where(items.c.item_id.in_(names)))
    )


def _markets_by_name(connection: Connection, study_id: str, names: Sequence[str]) -> dict[str, list[str]]:
    query = select(items.c.item_id, item_markets.c.market_id).join(item_markets).order_by(item_markets.c.arm)
    found: dict[str, list[str]] = {}
    for name, market_id in connection.execute(query.where(items.c.study_id == study_id, items.c.item_id.in_(names))):
        found.setdefault(name, []).append(market_id)
    return found


def _require_room(markets: int) -> None:
    if markets > MAX_MARKETS:
        raise TooLarge(
            "too_many_markets",
            f"A study holds at most {MAX_MARKETS:,} markets that have not closed, over all its arms.",
        )


@in_batches("add_items", "Adding items")
def _store(transaction: Transaction, values: list[Any]) -> None:
    connection = transaction.connection
    study = load_study(connection, transaction.study_id)
    design, known = study.design, known_names(connection, study.id, [name for name, *_ in values])
    number = connection.scalar(select(func.max(items.c.number) + 1).where(items.c.study_id == study.id)) or 0
    rows: list[dict[str, Any]] = []
    links, specs = [], []
    for name, row_id, market_ids, least_number, stored in values:
        if name in known:
            continue
        each = AppraisedItem.from_json(stored)
        number = max(number, least_number)
        rows.append(
            each.item.model_dump()
            | {"id": row_id, "study_id": study.id, "item_id": name, "number": number}
            | {"round": design.round_of(number), "added_late": study.opens_at is not None}
            | _bots_columns(design, each)
        )
        for arm, market_id in enumerate(market_ids):
            specs.append(_spec(design, study.engine_version, each, market_id, arm, number))
            links.append({"market_id": market_id, "item_row_id": row_id, "arm": arm})
        number += 1
    if rows:
        connection.execute(insert(items), rows)
        connection.execute(insert(item_markets), links)
        queue_calls(connection, study, [row["id"] for row in rows])
        # A market's depth is fixed as it opens, so with shares it waits until it is known who will be asked.
        transaction.create([replace(spec, held=True) for spec in specs] if design.has_shares else specs)


def _spec(
    design: Design, engine_version: int, each: AppraisedItem, market_id: str, arm: int, number: int
) -> MarketSpec:
    item = each.item
    return market_spec(
        *(design, market_id, arm, number, each.bots, each.bots_forecast, item.label, engine_version),
        *(sources_of(item), item.outcomes, dates_us(item)),
    )


@cache
def _opinions() -> TypeAdapter[tuple[Bots | None, Belief | None]]:
    return TypeAdapter(tuple[Bots | None, Belief | None])
