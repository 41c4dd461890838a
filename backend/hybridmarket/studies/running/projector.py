"""What a whole room may see at once: never more than its least informed member may."""

import hmac
from typing import Any

from sqlalchemy import Connection, Row, func, select

from hybridmarket.errors import Forbidden
from hybridmarket.languages import sentence
from hybridmarket.live import price_visible
from hybridmarket.live.ledger.relations import markets
from hybridmarket.store.paging import count_rows
from hybridmarket.store.tables.studies import item_markets, items, participants
from hybridmarket.studies.items.markets import market_rows, standing
from hybridmarket.studies.participant.leaderboard import leaderboard
from hybridmarket.studies.people import links
from hybridmarket.studies.people.conditions import JOINED
from hybridmarket.studies.running.projector_schemas import ProjectedMarket, Projection
from hybridmarket.studies.study import clock, count_markets, load_study

_MOST_MARKETS = 12

_any_arm, _its_market = item_markets.alias(), markets.alias()
_TRADERS = (
    select(func.sum(_its_market.c.people))
    .where(_any_arm.c.item_row_id == items.c.id, _its_market.c.id == _any_arm.c.market_id)
    .label("traders")
)


def project(connection: Connection, study_id: str, key: str, address: str) -> Projection:
    study = load_study(connection, study_id)
    if not hmac.compare_digest(key.encode(), links.projector_key(study).encode()):
        raise Forbidden("wrong_key", sentence("This projector link is incomplete; copy it again from the dashboard."))
    design, now = study.design, clock(connection)
    # With people in several arms, the longest arm's clock is shown, and no price or leaderboard, which are one arm's.
    arm = max(design.arms_with_people or [0], key=lambda arm: design.market_settings(arm).duration_seconds)
    one_arm = len(design.arms_with_people) <= 1
    in_arm = market_rows(study_id).where(item_markets.c.arm == arm)
    opened = in_arm.add_columns(_TRADERS).where(markets.c.opened).limit(_MOST_MARKETS)
    current = opened.where(markets.c.running).order_by(items.c.number)
    finished = opened.where(~markets.c.running).order_by(markets.c.closed_at.desc(), items.c.number)
    joined = select(participants.c.id).where(
        participants.c.study_id == study_id, participants.c.standing == "active", JOINED
    )
    return Projection(
        name=design.name,
        language=design.language,
        status=study.status(count_markets(connection, study_id), now),
        now=now,
        opens_at=study.opens_at,
        open_link=links.open_link(address, study),
        joined=count_rows(connection, joined),
        upcoming=count_rows(connection, in_arm.where(markets.c.status == "pending")),
        current=[_projected(row, one_arm) for row in connection.execute(current)],
        finished=[_projected(row, one_arm) for row in connection.execute(finished)],
        leaderboard=leaderboard(connection, study, arm) if one_arm and design.shows_in(arm).leaderboard else None,
    )


def _projected(row: Row[*tuple[Any, ...]], one_arm: bool) -> ProjectedMarket:
    shown = one_arm and price_visible(row.price_view, row.status, False)
    return ProjectedMarket(
        id=row.id if one_arm else f"item-{row.number}",
        question=row.question,
        picture_id=row.picture_id,
        status=row.status,
        **standing(row, shown),
        opening_prices=row.opening_prices if shown else None,
        opening_price=row.opening_price if shown else None,
        closes_at=row.closes_at,
        traders=row.traders,
    )
