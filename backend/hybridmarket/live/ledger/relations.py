"""What other folders may join with and filter by: read-only relations with the ledger's rules already applied."""

from datetime import datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    ColumnElement,
    CompoundSelect,
    Dialect,
    Integer,
    Label,
    LargeBinary,
    Subquery,
    TypeDecorator,
    and_,
    bindparam,
    case,
    cast,
    exists,
    func,
    literal,
    or_,
    select,
    type_coerce,
    union_all,
)

from hybridmarket.bots.outcomes import Outcomes
from hybridmarket.live.ledger.asked import as_flags
from hybridmarket.live.ledger.specs import PRICE_AS_FORECAST, RUNNING, UNFINISHED, Access, instant
from hybridmarket.live.outcomes import stored_outcomes
from hybridmarket.store.tables import Id, ledger


class _Instant(TypeDecorator[datetime]):
    impl = BigInteger
    cache_ok = True

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        return None if value is None else instant(value)


class _Outcomes(TypeDecorator[Outcomes]):
    impl = JSON
    cache_ok = True

    def process_result_value(self, value: dict[str, Any] | None, dialect: Dialect) -> Outcomes:
        return stored_outcomes(value)


def _at(clock_us: ColumnElement[Any], name: str) -> Label[datetime]:
    return type_coerce(clock_us, _Instant).label(name)


_market, _trader, _answer, _position = ledger.markets.c, ledger.traders.c, ledger.answers.c, ledger.positions.c
_SUMMARY = select(
    *_market["id", "study_id", "status", "outcome", "price", "opening_price", "scored", "trades", "people"],
    *_market["price_view", "forecast_method", "forecast_afterwards", "prices", "opening_prices", "people_asked"],
    type_coerce(_market.outcomes, _Outcomes).label("outcomes"),
    func.coalesce(_market.outcomes["kind"].as_string(), "yes_no").label("kind"),
    _market.forecast.label("forecasts"),
    _market.number.label("market_number"),
    _market.opened_version.is_not(None).label("opened"),
    _market.status.in_(RUNNING).label("running"),
    _market.status.in_(UNFINISHED).label("unfinished"),
    (_market.late_us > 0).label("closed_while_down"),
    _at(_market.opened_at_us, "opened_at"),
    _at(_market.closes_at_us, "closes_at"),
    _at(case((_market.status.not_in(RUNNING), _market.closes_at_us)), "closed_at"),
    _at(_market.planned_open_at_us, "planned_open_at"),
    _at(_market.planned_close_at_us, "planned_close_at"),
)

markets = _SUMMARY.subquery("summaries")
"""Every market as it stands."""

_ME = bindparam("me", type_=Id)
# Both databases can pick a byte out of a parameter, and they have no common way to pick a bit.
_MY_FLAGS = bindparam("my_flags", type_=LargeBinary)
_IN_MY_SHARE = func.substr(_MY_FLAGS, cast(_market.number + 1, Integer), 1) == literal(b"\x01", LargeBinary)
_MINE = (
    _market.study_id == bindparam("my_study"),
    _market.arm.in_(bindparam("my_arms", expanding=True)),
    _market.id.not_in(bindparam("my_barred", expanding=True)),
    or_(bindparam("asked_all", type_=Boolean), _IN_MY_SHARE),
)
_WITH_OWN_PART = (
    _SUMMARY.add_columns(
        *_answer["probability", "private_probability", "probabilities", "private_probabilities"],
        *_position["stake_micros", "cash_micros", "yes", "no", "shares", "payout_micros"],
        (_answer.probability.is_not(None) | _position.stake_micros.is_not(None)).label("answered"),
        _market.keeps_duration,
        _market.settings["liquidity"].as_float().label("liquidity"),
    )
    .outerjoin_from(
        ledger.markets, ledger.answers, and_(_answer.market_id == _market.id, _answer.participant_id == _ME)
    )
    .outerjoin(ledger.positions, and_(_position.market_id == _market.id, _position.participant_id == _ME))
)
own_markets = _WITH_OWN_PART.where(*_MINE).subquery("own_markets")
"""The markets that one person's `Access` covers, with their own part in each. Run it with `as_seen_by`."""

own_past = select(_market.id).where(*_MINE, ledger.OVER).order_by(_market.closes_at_us.desc(), _market.number)
"""The ids of those that have opened and closed, from the last to close. It reads an index, and none of their rows."""

named_markets = _WITH_OWN_PART.where(_market.id.in_(bindparam("named", expanding=True))).subquery("named_markets")
"""Like `own_markets`, for the ids `named`, which must be theirs. Told the study too, SQLite would read all of it."""


def as_seen_by(study_id: str, access: Access) -> dict[str, object]:
    share = {"asked_all": access.asked is None, "my_flags": as_flags(access.asked or b"").tobytes()}
    place = {"me": access.participant_id, "my_study": study_id, "my_arms": access.arms, "my_barred": access.barred}
    return place | share


totals = select(
    *_trader["participant_id", "orders", "markets_traded", "markets_settled", "reputation", "asked"],
    (_trader.return_sum - _trader.markets_settled).label("gain"),
).subquery("totals")
"""Each participant's sums. `gain` is their profit over the markets resolved, in stakes."""

private_answers = (
    select(_answer.market_id, _answer.participant_id, _answer.private_probability.label("probability"))
    .add_columns(_answer.private_probabilities.label("probabilities"))
    .where(_answer.private_probability.is_not(None))
    .subquery("private_answers")
)
"""The first probability that each person gave in a market before they could see its price."""


def has_answered(participant_id: ColumnElement[str], market_id: ColumnElement[str]) -> ColumnElement[bool]:
    """Whether they have stated a probability there."""
    return (
        exists()
        .where(_answer.participant_id == participant_id, _answer.market_id == market_id)
        .correlate_except(ledger.answers)
    )


def has_position(participant_id: ColumnElement[str], market_id: ColumnElement[str]) -> ColumnElement[bool]:
    return (
        exists()
        .where(_position.participant_id == participant_id, _position.market_id == market_id)
        .correlate_except(ledger.positions)
    )


def has_taken_part(participant_id: ColumnElement[str]) -> ColumnElement[bool]:
    """Whether they have traded or stated a probability in any market."""
    return or_(*(exists().where(table.participant_id == participant_id) for table in (_position, _answer)))


def markets_taken_up(participant_id: ColumnElement[str]) -> ColumnElement[int]:
    """In how many markets they have traded or stated a probability."""
    stated = select(func.count()).where(_answer.participant_id == participant_id)
    only_traded = select(func.count()).where(
        _position.participant_id == participant_id, ~has_answered(_position.participant_id, _position.market_id)
    )
    return stated.scalar_subquery() + only_traded.scalar_subquery()


def answers_and_positions(participant_id: ColumnElement[str]) -> ColumnElement[int]:
    """How many they have of both. It reads only indexes, and within an epoch it never falls."""
    stated, held = (
        select(func.count()).where(table.participant_id == participant_id).scalar_subquery()
        for table in (_answer, _position)
    )
    return stated + held


def orders_in(market_id: str) -> ColumnElement[int]:
    return select(func.coalesce(func.sum(_position.orders), 0)).filter_by(market_id=market_id).scalar_subquery()


def taken_up_and_running(study_id: str) -> CompoundSelect[str, str]:
    """Each person with each running market in which they have traded or stated a probability."""
    running = select(_market.id).where(_market.study_id == study_id, _market.status.in_(RUNNING))
    pairs = (select(*table["participant_id", "market_id"]) for table in (_position, _answer))
    return union_all(*(each.where(each.selected_columns.market_id.in_(running)) for each in pairs))


def counts_people() -> ColumnElement[bool]:
    """Whether people have a part in the forecast of a row of `markets`. In a price, only those who traded do."""
    stated = exists().where(_answer.market_id == markets.c.id)
    return (markets.c.people > 0) | ((markets.c.forecast_method != PRICE_AS_FORECAST) & stated)


def latest_rationales(market_id: str | ColumnElement[str]) -> Subquery:
    """The last reason that each person wrote in a market, with the probability that it explains."""
    stated = ledger.stated_probabilities.c
    place = func.row_number().over(partition_by=stated.participant_id, order_by=stated.clock_us.desc())
    columns = (
        *stated["participant_id", "probability", "probabilities", "rationale"],
        _at(stated.clock_us, "written_at"),
    )
    written = (
        select(*columns, place.label("place")).where(stated.market_id == market_id, stated.rationale != "").subquery()
    )
    return select(written).where(written.c.place == 1).subquery()
