"""What a participant reads about their markets: the items, the bots' reasons and other people's."""

from datetime import datetime
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from sqlalchemy import Connection, Row, func, literal, select

from hybridmarket.bots.explaining.explanation import Explanation, explain
from hybridmarket.bots.outcomes import Options, Outcomes
from hybridmarket.data.words import name_key
from hybridmarket.errors import Forbidden
from hybridmarket.languages import sentence
from hybridmarket.live.ledger.records import no_such_market
from hybridmarket.live.ledger.relations import as_seen_by, latest_rationales, named_markets, own_markets, own_past
from hybridmarket.live.ledger.specs import RUNNING
from hybridmarket.models.stored import load_model
from hybridmarket.schemas import Cell
from hybridmarket.store import Database
from hybridmarket.store.paging import Page, matching
from hybridmarket.store.tables.changes import item_changes
from hybridmarket.store.tables.studies import item_markets, items, participants
from hybridmarket.studies.items.asking import in_order, model_for
from hybridmarket.studies.items.corrections import changes_of
from hybridmarket.studies.items.markets import ITEM_DETAILS, ITEM_SUMMARY, standing
from hybridmarket.studies.items.showing import shown_features
from hybridmarket.studies.items.stored import labelled
from hybridmarket.studies.participant.schemas import BotsView, MyItem, MyMarket, MyMarkets, News, Rationale
from hybridmarket.studies.participant.visitor import (
    MY_MARKETS,
    MY_OPENED_MARKETS,
    Visitor,
    require_shown,
    visible_price,
)
from hybridmarket.studies.participant.visits import NEWS, PLACE, UNREAD, as_of, note_reading, note_visit, told
from hybridmarket.studies.people.participant import Participant
from hybridmarket.studies.sources.schemas import SourceTrader
from hybridmarket.studies.sources.views import source_views
from hybridmarket.studies.study import clock

_LATEST_RATIONALES = 100
_SEARCHED_WORDS = 8
_NEWS_FIRST = MY_OPENED_MARKETS.add_columns(PLACE).order_by(
    PLACE, own_markets.c.closed_at.desc().nulls_first(), own_markets.c.closes_at.nulls_last(), items.c.number
)
_NAMED = (
    select(named_markets, *ITEM_SUMMARY, literal(len(NEWS)).label("place"))
    .join_from(named_markets, item_markets, item_markets.c.market_id == named_markets.c.id)
    .join(items)
)
_IN_DETAIL = MY_OPENED_MARKETS.add_columns(*ITEM_DETAILS, items.c.model_id, UNREAD.label("unread"))
_PENDING = own_markets.c.status == "pending"
_RUNNING_AND_UPCOMING = MY_MARKETS.with_only_columns(
    func.count().filter(own_markets.c.running),
    func.count().filter(_PENDING),
    func.count(own_markets.c.planned_open_at).filter(_PENDING),
    func.min(own_markets.c.planned_open_at).filter(_PENDING),
).where(own_markets.c.unfinished)
_PAST = own_past.with_only_columns(func.count(), maintain_column_froms=True).order_by(None)


def my_markets(database: Database, person: Participant, page: Page, text: str = "") -> MyMarkets:
    """What is news first, then the other running markets from the next to close, then the rest from the last."""
    with database.read() as connection:
        visitor = Visitor.admitted(connection, person)
    since = note_visit(database, person.id)
    with database.read() as connection:
        return _my_markets(connection, visitor, page, text, since)


def _my_markets(connection: Connection, visitor: Visitor, page: Page, text: str, since: datetime | None) -> MyMarkets:
    now = clock(connection)
    [(running, upcoming, dated, first_date)] = visitor.rows(connection, _RUNNING_AND_UPCOMING)
    opened = running + visitor.rows(connection, _PAST)[0][0]
    total, study = opened, visitor.study
    next_opening = (
        max(first_date, study.opens_at) if 0 < dated == upcoming and study.opens_at and not study.paused else now
    )
    found = [matching(word, items.c.question, items.c.description) for word in text.split()[:_SEARCHED_WORDS]]
    values = as_seen_by(study.id, visitor.access) | as_of(now, since)
    if found:
        [(total,)] = visitor.rows(connection, MY_OPENED_MARKETS.with_only_columns(func.count()).where(*found))
        rows = list(connection.execute(page.of(_NEWS_FIRST.where(*found)), values))
    else:
        rows = list(connection.execute(page.of(_NEWS_FIRST.where(own_markets.c.running)), values))
        if opened > running and len(rows) < page.limit:  # A standing panel has many, so only these are read.
            past = own_past.offset(max(0, page.offset - running)).limit(page.limit - len(rows))
            ids = connection.scalars(past, values).all()
            by_id = {row.id: row for row in connection.execute(_NAMED, values | {"named": ids})}
            rows += map(by_id.__getitem__, ids)
    return MyMarkets(
        now=now,
        total=total,
        opened=opened,
        upcoming=upcoming,
        next_opens_at=next_opening if next_opening > now else None,
        markets=[_summary(row, NEWS[row.place] if row.place < len(NEWS) else None) for row in rows],
    )


def my_item(database: Database, person: Participant, market_id: str) -> MyItem:
    """Its changes count as read from now on."""
    with database.read() as connection:
        visitor = Visitor.admitted(connection, person)
        row = _my_market(connection, visitor, market_id)
        item = _my_item(connection, visitor, row)
    if row.unread:
        note_reading(database, person.id, row.item_row_id, item.changes[-1].id)
    return item


def _my_item(connection: Connection, visitor: Visitor, row: Row[*tuple[Any, ...]]) -> MyItem:
    market_id = row.id
    shown = told(literal(row.keeps_duration)) | (item_changes.c.field == "note")
    named = visitor.shows.trades or visitor.shows.explanation
    views = source_views(connection, visitor.study.design, market_id) if named else []
    return MyItem(
        **_summary(row).model_dump(),
        description=row.description,
        criteria=row.criteria,
        changes=changes_of(connection, row.item_row_id, shown),
        links=row.links,
        sources=[SourceTrader(**view.model_dump()) for view in views],
        features=labelled(visitor.study.design, shown_features(row.features, row.shown))
        if visitor.shows.features
        else None,
    )


def bots_view(connection: Connection, visitor: Visitor, market_id: str) -> BotsView:
    row, shows = _answered_market(connection, visitor, market_id), visitor.shows
    require_shown(shows.explanation, sentence("This study does not show the bots' reasons."))
    sources = source_views(connection, visitor.study.design, market_id)
    if row.model_id is None or not visitor.has_bots:
        return BotsView(explanation=None, sources=sources)
    explanation = _explanation(connection, row.model_id, row.outcomes, row.features, shows.training_rows)
    if explanation is None:
        return BotsView(explanation=None, sources=sources)
    hidden = {name_key(name) for name in row.features.keys() - shown_features(row.features, row.shown).keys()}
    labels = visitor.study.design.labels_for([*(reason.feature for reason in explanation.reasons), *explanation.texts])
    reasons = [
        reason.model_copy(update={"feature": labels[reason.feature]})
        for reason in explanation.reasons
        if shows.features and name_key(reason.feature) not in hidden
    ]
    # Text that is in the question or the description is not shown again as a feature.
    texts = {
        name: text
        for name, text in explanation.texts.items()
        if (shows.features and name_key(name) not in hidden) or text in row.question or text in row.description
    }
    words = [
        word.model_copy(update={"feature": labels[word.feature]}) for word in explanation.words if word.feature in texts
    ]
    similar = [
        case.model_copy(update={"features": {k: v for k, v in case.features.items() if name_key(k) not in hidden}})
        for case in explanation.similar
    ]
    return BotsView(
        explanation=explanation.model_copy(
            update={
                "reasons": reasons,
                "words": words,
                "texts": {labels[name]: text for name, text in texts.items()},
                "similar": similar,
            }
        ),
        sources=sources,
    )


# A whole room asks for the same item at once.
@cached(LRUCache(1024), key=lambda _, *asked: repr(asked), lock=Lock())
def _explanation(
    connection: Connection, model_id: str, outcomes: Outcomes, features: dict[str, Cell], cases: bool
) -> Explanation | None:
    model = model_for(load_model(connection, model_id), outcomes)
    if model is None or not (features or model.outcomes.kind == "yes_no"):
        return None
    [found] = explain(model, [features], cases=cases)
    if not isinstance(outcomes, Options) or found.probabilities is None:
        return found
    order = in_order(model, outcomes)
    similar = [case.model_copy(update={"label": order.index(int(case.label))}) for case in found.similar]
    return found.model_copy(update={"probabilities": [found.probabilities[k] for k in order], "similar": similar})


def rationales(connection: Connection, visitor: Visitor, market_id: str) -> list[Rationale]:
    """Each person's latest rationale, the newest first."""
    _answered_market(connection, visitor, market_id)
    require_shown(visitor.shows.rationales, sentence("This study does not show other people's reasons."))
    latest = latest_rationales(market_id)
    rows = connection.execute(
        select(latest, participants.c.pseudonym)
        .join_from(latest, participants, participants.c.id == latest.c.participant_id)
        .where(participants.c.standing == "active")
        .order_by(latest.c.written_at.desc())
        .limit(_LATEST_RATIONALES)
    )
    return [
        Rationale(
            pseudonym=row.pseudonym,
            is_me=row.participant_id == visitor.person.id,
            probability=row.probability,
            probabilities=row.probabilities,
            text=row.rationale,
            written_at=row.written_at,
        )
        for row in rows
    ]


def _my_market(connection: Connection, visitor: Visitor, market_id: str) -> Row[*tuple[Any, ...]]:
    """Another arm's market gets the same refusal as one that does not exist."""
    for row in visitor.rows(connection, _IN_DETAIL.where(own_markets.c.id == market_id)):
        return row
    raise no_such_market()


def _answered_market(connection: Connection, visitor: Visitor, market_id: str) -> Row[*tuple[Any, ...]]:
    row = _my_market(connection, visitor, market_id)
    if row.status in RUNNING and visitor.study.design.private_forecast and row.probability is None:
        raise Forbidden("needs_forecast", sentence("Give your own forecast first."))
    return row


def _summary(row: Row[*tuple[Any, ...]], news: News | None = None) -> MyMarket:
    price = visible_price(row)
    return MyMarket(
        id=row.id,
        question=row.question,
        picture_id=row.picture_id,
        status=row.status,
        closes_at=row.closes_at,
        **standing(row, price is not None),
        needs_private_forecast=row.price_view == "after_forecast" and price is None,
        private_forecast=row.private_probability,
        last_forecast=row.probability,
        private_forecasts=row.private_probabilities,
        last_forecasts=row.probabilities,
        traded=row.stake_micros is not None,
        profit_micros=None if row.payout_micros is None else row.payout_micros - row.stake_micros,
        news=news,
    )
