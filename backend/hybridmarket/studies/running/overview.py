"""What the dashboard shows of studies and their markets."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, Select, func, select

from hybridmarket.live import Exchange, Status
from hybridmarket.live.kinds import quantiles
from hybridmarket.live.ledger.records import no_such_market
from hybridmarket.live.ledger.relations import markets, orders_in
from hybridmarket.live.outcomes import headline, listed
from hybridmarket.store.paging import Page, count_rows, matching
from hybridmarket.store.tables.studies import item_markets, items, participants, studies
from hybridmarket.studies.items.corrections import changes_of
from hybridmarket.studies.items.markets import ITEM_DETAILS, market_rows, standing
from hybridmarket.studies.items.showing import shown_features
from hybridmarket.studies.items.stored import labelled
from hybridmarket.studies.people import links
from hybridmarket.studies.running.control import awaiting_known_label
from hybridmarket.studies.running.schemas import MarketDetail, MarketPage, MarketRow, StudyDetail, StudyPage, StudyRow
from hybridmarket.studies.study import MarketCounts, Study, clock, count_markets, load_study


def list_studies(connection: Connection, page: Page) -> StudyPage:
    newest_first = select(studies).order_by(studies.c.created_at.desc(), studies.c.id)
    found = [Study.of(row) for row in connection.execute(page.of(newest_first))]
    return StudyPage(
        total=count_rows(connection, select(studies.c.id)),
        studies=[_study_row(connection, study, count_markets(connection, study.id)) for study in found],
    )


def _study_row(connection: Connection, study: Study, counts: MarketCounts) -> StudyRow:
    return StudyRow(
        id=study.id,
        name=study.design.name,
        status=study.status(counts, clock(connection)),
        created_at=study.created_at,
        opens_at=study.opens_at,
        markets=sum(counts.model_dump().values()),
        participants=count_rows(connection, select(participants.c.id).where(participants.c.study_id == study.id)),
        rehearsal_of=study.rehearsal_of,
    )


def describe_study(connection: Connection, study_id: str, address: str) -> StudyDetail:
    study, counts = load_study(connection, study_id), count_markets(connection, study_id)
    row = _study_row(connection, study, counts)
    closes_at, late = connection.execute(
        select(
            func.max(markets.c.closes_at).filter(markets.c.status == "open"),
            func.count().filter(markets.c.closed_while_down),
        ).where(markets.c.study_id == study_id)
    ).one()
    return StudyDetail(
        **row.model_dump(),
        design=study.design,
        now=clock(connection),
        closes_at=closes_at,
        items=row.markets // len(study.design.arms),
        market_counts=counts,
        closed_while_down=late,
        awaiting_known_label=count_rows(connection, awaiting_known_label(study_id)),
        open_link=links.open_link(address, study),
        prolific_link=links.prolific_link(address, study),
        projector_link=links.projector_link(address, study),
    )


def list_markets(
    exchange: Exchange, study_id: str, page: Page, text: str, status: Status | None, arm: str | None
) -> MarketPage:
    with exchange.database.read() as connection:
        found = _market_page(connection, study_id, page, text, status, arm)
    _bring_forecasts_up_to_date(exchange, study_id, found.markets)
    return found


def describe_market(exchange: Exchange, market_id: str) -> MarketDetail:
    with exchange.database.read() as connection:
        market = _market_detail(connection, market_id)
    _bring_forecasts_up_to_date(exchange, market.study_id, [market])
    return market


def _bring_forecasts_up_to_date(exchange: Exchange, study_id: str, rows: Sequence[MarketRow]) -> None:
    if waiting := {row.id: row for row in rows if row.opens_at and row.forecast is None}:
        for market_id, forecast in exchange.forecaster.for_admins(study_id, waiting).items():
            row = waiting[market_id]
            row.forecast, row.forecasts = headline(forecast), listed(forecast)
            if row.range and forecast:
                row.quantiles = quantiles(row.range, forecast)


def _market_page(
    connection: Connection, study_id: str, page: Page, text: str, status: Status | None, arm: str | None
) -> MarketPage:
    study = load_study(connection, study_id)
    query = _admin_rows(study_id)
    if text:
        query = query.where(matching(text, items.c.question, items.c.item_id))
    if status:
        query = query.where(markets.c.status == status)
    if arm:
        query = query.where(item_markets.c.arm == study.design.arm_named(arm))
    rows = connection.execute(page.of(query.order_by(items.c.number, item_markets.c.arm)))
    return MarketPage(
        markets=[_market_row(study, row) for row in rows], total=count_rows(connection, query), now=clock(connection)
    )


def _market_detail(connection: Connection, market_id: str) -> MarketDetail:
    study_id = connection.scalar(
        select(items.c.study_id).join(item_markets).where(item_markets.c.market_id == market_id)
    )
    if study_id is None:
        raise no_such_market()
    study = load_study(connection, study_id)
    row = connection.execute(
        _admin_rows(study_id)
        .add_columns(*ITEM_DETAILS, *items.c["model_id", "topics"], orders_in(market_id).label("orders"))
        .where(markets.c.id == market_id)
    ).one()
    return MarketDetail(
        **_market_row(study, row).model_dump(),
        study_id=study_id,
        model_id=row.model_id if study.design.arms[row.arm].bots else None,
        description=row.description,
        criteria=row.criteria,
        changes=changes_of(connection, row.item_row_id),
        orders=row.orders,
        picture_id=row.picture_id,
        links=row.links,
        topics=row.topics,
        features=labelled(study.design, shown_features(row.features, row.shown)),
    )


def _admin_rows(study_id: str) -> Select[*tuple[Any, ...]]:
    return market_rows(study_id).add_columns(items.c.label)


def _market_row(study: Study, row: Row[*tuple[Any, ...]]) -> MarketRow:
    return MarketRow(
        id=row.id,
        item_id=row.item_id,
        question=row.question,
        arm=study.design.arms[row.arm].name,
        round=row.round,
        status=row.status,
        **standing(row),
        opening_prices=row.opening_prices if row.opened else None,
        opening_price=row.opening_price if row.opened else None,
        scored=row.scored,
        trades=row.trades,
        traders=row.people,
        opens_at=row.opened_at,
        closes_at=row.closes_at,
        planned_open_at=row.planned_open_at,
        planned_close_at=row.planned_close_at,
        has_known_label=row.label is not None,
        closed_while_down=row.closed_while_down,
    )
