"""What a participant has seen, and so what is news to them."""

from datetime import datetime, timedelta

from sqlalchemy import BigInteger, ColumnElement, bindparam, case, func, select, type_coerce

from hybridmarket.live.ledger.relations import own_markets
from hybridmarket.live.ledger.specs import clock_of
from hybridmarket.store import Database, upsert
from hybridmarket.store.tables.changes import changes_read, item_changes, last_visits
from hybridmarket.store.tables.studies import items
from hybridmarket.studies.participant.schemas import News
from hybridmarket.studies.study import clock

_NOTED_EVERY = timedelta(minutes=5)  # A list is fetched far too often to write each time.
_AWAY = timedelta(minutes=30)
_SOON_US = 48 * 3600 * 10**6
_LONG_US = 6 * 3600 * 10**6  # In a shorter market the countdown says it all.

_OPENED_US, _CLOSES_US = (type_coerce(own_markets.c[name], BigInteger) for name in ("opened_at", "closes_at"))
_LEFT_US, _SPAN_US = _CLOSES_US - bindparam("now_us", type_=BigInteger), _CLOSES_US - _OPENED_US
LAST_READ = func.coalesce(
    select(changes_read.c.change_id)
    .where(changes_read.c.participant_id == bindparam("me"), changes_read.c.item_row_id == items.c.id)
    .correlate(items)
    .scalar_subquery(),
    0,
)


def told(keeps_duration: ColumnElement[bool]) -> ColumnElement[bool]:
    """The changes that people hear of. An arm with its own duration does not last until the item's closing date."""
    return item_changes.c.while_open & ~(keeps_duration & (item_changes.c.field == "closes_at"))


LAST_CHANGE = func.coalesce(
    select(func.max(item_changes.c.id))
    .where(item_changes.c.item_row_id == items.c.id, told(own_markets.c.keeps_duration))
    .correlate(items, own_markets)
    .scalar_subquery(),
    0,
)
UNREAD = LAST_CHANGE > LAST_READ
_ANSWERED = own_markets.c.answered
_SINCE_US = bindparam("since_us", type_=BigInteger)

NEWS: tuple[News, ...] = ("changed", "closing", "new")
PLACE = case(
    (~own_markets.c.running, 5),
    (_ANSWERED & UNREAD, 0),
    # During a first visit, as in a class, a card stays where it is when it is answered.
    (_ANSWERED, case((_SINCE_US.is_(None), 3), else_=4)),
    ((_SPAN_US > _LONG_US) & (_LEFT_US < _SOON_US) & (_LEFT_US * 2 < _SPAN_US), 1),
    (_OPENED_US > _SINCE_US, 2),
    else_=3,
).label("place")
"""Where one of `MY_MARKETS` goes in the list. The first places are those of `NEWS`. Run it with `as_of`."""


def as_of(now: datetime, since: datetime | None) -> dict[str, int | None]:
    return {"now_us": clock_of(now), "since_us": clock_of(since) if since else None}


def note_visit(database: Database, participant_id: str) -> datetime | None:
    """Gives the end of their visit before this one, which holds for as long as they stay."""
    with database.read() as connection:
        now, last = (
            clock(connection),
            connection.execute(select(last_visits).filter_by(participant_id=participant_id)).first(),
        )
    since: datetime | None = None
    if last:
        since = last.seen_at if now - last.seen_at > _AWAY else last.seen_before_at
    if not last or now - last.seen_at > _NOTED_EVERY:
        with database.write() as connection:
            seen = {"seen_at": now, "seen_before_at": since}
            add = upsert(connection, last_visits).values(participant_id=participant_id, **seen)
            connection.execute(add.on_conflict_do_update(index_elements=["participant_id"], set_=seen))
    return since


def note_reading(database: Database, participant_id: str, row_id: str, change_id: int) -> None:
    with database.write() as connection:
        key = {"participant_id": participant_id, "item_row_id": row_id}
        add = upsert(connection, changes_read).values(**key, change_id=change_id)
        connection.execute(add.on_conflict_do_update(index_elements=list(key), set_={"change_id": change_id}))
