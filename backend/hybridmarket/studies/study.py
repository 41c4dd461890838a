"""A stored study, and the lock under which it is changed."""

import hmac
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, Self

from sqlalchemy import Connection, Row, bindparam, func, select, update

from hybridmarket.errors import Conflict, NotFound
from hybridmarket.languages import sentence
from hybridmarket.live import Exchange, Transaction
from hybridmarket.live.ledger.relations import markets
from hybridmarket.live.ledger.specs import instant
from hybridmarket.schemas import Reply, as_stored
from hybridmarket.store.database import clock_us
from hybridmarket.store.tables.studies import studies
from hybridmarket.studies.design.schemas import Design

StudyStatus = Literal["draft", "scheduled", "open", "paused", "ended", "closed"]


class MarketCounts(Reply):
    pending: int = 0
    open: int = 0
    paused: int = 0
    closed: int = 0
    resolved: int = 0
    void: int = 0


# Nearly every request runs these, and building a statement takes longer than running it.
_STUDY = select(studies).where(studies.c.id == bindparam("study_id"))
_COUNTS = (
    select(markets.c.status, func.count()).where(markets.c.study_id == bindparam("study_id")).group_by(markets.c.status)
)


@dataclass(frozen=True, slots=True)
class Study:
    id: str
    model_id: str | None
    design: Design
    join_code: str
    secret: str = field(repr=False)
    rehearsal_of: str | None
    created_at: datetime
    opens_at: datetime | None
    paused: bool
    closed_at: datetime | None
    engine_version: int
    pay_version: int

    @classmethod
    def of(cls, row: Row[Any]) -> Self:
        values = row._asdict()
        return cls(design=as_stored(Design, values.pop("design")), **values)

    def sign(self, *words: str) -> str:
        """A secret that only this server can derive from the words, so that it need not be stored."""
        return hmac.new(self.secret.encode(), "\n".join(words).encode(), "sha256").hexdigest()[:32]

    def export_name(self, participant_id: str) -> str:
        """A person's name in exports and events. Their number tells their roster place; others know the pseudonym."""
        return "P" + self.sign("export", participant_id)[:12]

    def status(self, counts: MarketCounts, now: datetime) -> StudyStatus:
        if self.closed_at:
            return "closed"
        if self.opens_at is None:
            return "draft"
        # Once a market has opened, a clock that is set back does not undo that.
        if self.opens_at > now and not (counts.open or counts.paused or counts.closed or counts.resolved):
            return "scheduled"
        finished = counts.closed + counts.resolved + counts.void
        unfinished = counts.pending + counts.open + counts.paused
        if finished and not unfinished and not self.design.ongoing:
            return "ended"
        return "paused" if self.paused else "open"

    def require_not_closed(self) -> None:
        if self.closed_at:
            raise Conflict("study_closed", sentence("This study has closed."))


def load_study(connection: Connection, study_id: str) -> Study:
    row = connection.execute(_STUDY, {"study_id": study_id}).first()
    if row is None:
        raise NotFound("unknown_study", sentence("There is no such study."))
    return Study.of(row)


def update_study(connection: Connection, study_id: str, **values: object) -> None:
    connection.execute(update(studies).where(studies.c.id == study_id).values(values))


@contextmanager
def locked(exchange: Exchange, study_id: str) -> Iterator[tuple[Transaction, Study]]:
    """One transaction, during which no node changes the study or trades in it."""
    with exchange.transaction(study_id) as transaction:
        yield transaction, load_study(transaction.connection, study_id)


def count_markets(connection: Connection, study_id: str) -> MarketCounts:
    return MarketCounts(**dict(connection.execute(_COUNTS, {"study_id": study_id}).all()))


def clock(connection: Connection) -> datetime:
    """The time on the clock that markets run by."""
    return instant(clock_us(connection))
