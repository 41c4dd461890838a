"""Items' own dates: which make sense, and what becomes of them in a copy of the study."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from sqlalchemy import Connection, update

from hybridmarket.data.words import listing
from hybridmarket.errors import Conflict, Refusal
from hybridmarket.live import Transaction
from hybridmarket.live.ledger.relations import markets
from hybridmarket.live.ledger.specs import clock_of, instant
from hybridmarket.live.ledger.writing.backlog import in_batches
from hybridmarket.store.tables.studies import item_markets, items
from hybridmarket.studies.design.schemas import MAX_DURATION_SECONDS
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.items.schemas import NewItem, StoredItem
from hybridmarket.studies.items.stored import find_item, markets_of
from hybridmarket.studies.study import Study

JUST_NOW = timedelta(minutes=5)
"""An opening this recent means "at once", from a sender whose clock or whose typing is a little behind."""
SHORTEST_REHEARSAL = timedelta(seconds=2)
_LONGEST_REHEARSAL = timedelta(minutes=10)
_FURTHEST = timedelta(seconds=MAX_DURATION_SECONDS)
_WEEK = timedelta(weeks=1)


def dates_us(item: NewItem) -> tuple[int | None, int | None]:
    return clock_of(item.opens_at) if item.opens_at else None, clock_of(item.closes_at) if item.closes_at else None


def check_dates(item: NewItem, study: Study, now: datetime, *, new_opening: bool = True) -> None:
    opens_at, closes_at, named = item.opens_at, item.closes_at, listing([item.question])
    if closes_at and closes_at <= now:
        raise Refusal("time_passed", f"The closing date of {named} has already passed; give it a later one.")
    if opens_at and new_opening and opens_at < now - JUST_NOW:
        raise Refusal(
            "time_passed", f"The opening date of {named} has already passed; give it a later one, or leave it empty."
        )
    if opens_at and closes_at and closes_at <= opens_at:
        raise Refusal("closes_before_opening", f"The closing date of {named} must be later than its opening date.")
    if closes_at and study.opens_at and closes_at <= study.opens_at:
        raise Refusal("closes_before_opening", f"The closing date of {named} must be later than the study's opening.")
    if any(date and date > now + _FURTHEST for date in (opens_at, closes_at)):
        raise Refusal("time_too_far", f"The dates of {named} can be at most two years ahead.")


def require_time_to_trade(connection: Connection, study_id: str, opening: datetime) -> None:
    """Opening a study would void the items that have closed by then."""
    too_early = items.c.closes_at <= opening, markets.c.status == "pending", item_markets.c.arm == 0
    if missed := connection.scalars(study_markets(study_id, items.c.question).where(*too_early)).all():
        raise Conflict(
            "closes_before_opening",
            f"The study would open after the closing date of {listing(missed, 3)}; give later dates, or remove those.",
        )


def set_dates(transaction: Transaction, dated: Sequence[NewItem]) -> None:
    """In a study that nobody has seen, so that there is no change to keep."""
    _set_dates(transaction, [(item.item_id, *dates_us(item)) for item in dated if item.opens_at or item.closes_at])


@in_batches("set_dates", "Setting dates")
def _set_dates(transaction: Transaction, dates: list[tuple[str, int | None, int | None]]) -> None:
    connection = transaction.connection
    for name, *its_us in dates:
        row_id = find_item(connection, transaction.study_id, name)
        opens_at, closes_at = (None if at_us is None else instant(at_us) for at_us in its_us)
        connection.execute(update(items).filter_by(id=row_id).values(opens_at=opens_at, closes_at=closes_at))
        transaction.schedule(markets_of(connection, row_id), *its_us)


def for_a_clone(copied: Sequence[StoredItem], now: datetime) -> list[StoredItem]:
    """Once an item's close has passed, all dates move on by whole weeks, until the first lies ahead."""
    if not any(item.closes_at and item.closes_at <= now for item in copied):
        return list(copied)
    later = _WEEK * ((now - min(_dates(copied))) // _WEEK + 1)
    return [_moved(item, lambda date: date + later) for item in copied]


def for_a_rehearsal(copied: Sequence[StoredItem], study: Study, now: datetime, speed: float) -> list[StoredItem]:
    """The calendar starts now, and runs at least so fast that someone can watch it to its end."""
    if not (dates := _dates(copied)):
        return list(copied)
    start = min(dates)
    if not all(item.opens_at for item in copied):
        start = min(start, study.opens_at or (now if now < start else study.created_at))
    speed = max(speed, (max(dates) - start) / _LONGEST_REHEARSAL)

    def lasting(item: StoredItem) -> StoredItem:
        closes_at = item.closes_at and max(item.closes_at, (item.opens_at or now) + SHORTEST_REHEARSAL)
        return item.model_copy(update={"closes_at": closes_at})

    return [lasting(_moved(item, lambda date: now + (date - start) / speed)) for item in copied]


def _dates(copied: Sequence[StoredItem]) -> list[datetime]:
    return [date for item in copied for date in (item.opens_at, item.closes_at) if date]


def _moved(item: StoredItem, move: Callable[[datetime], datetime]) -> StoredItem:
    dates = {"opens_at": item.opens_at, "closes_at": item.closes_at}
    return item.model_copy(update={name: move(date) for name, date in dates.items() if date})
