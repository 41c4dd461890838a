"""All that an arm's forecasts may know, in the order that it became known. Steps are only ever added."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, select

from hybridmarket.live.ledger.specs import Access, MarketState
from hybridmarket.store.bulk import Bulk
from hybridmarket.store.tables.ledger import forecast_steps


class Step(NamedTuple):
    arm: str
    kind: Literal["close", "outcome", "undo", "exclude", "readmit", "practice"]
    market_id: str | None = None
    """Without one, an exclusion is from the whole arm."""
    participant_id: str | None = None
    question: int | None = None
    probability: float | None = None
    outcome: int | None = None
    """Its place among the outcomes."""
    at_us: int = 0
    """Given when it is stored. Markets that close at one time count each other's answers."""


_SAVE = Bulk.insert(forecast_steps, ("study_id", *Step._fields))


def next_step_us(connection: Connection, study_id: str, now_us: int) -> int:
    """A time that no earlier steps have, even on a coarse clock or one that is set back."""
    latest = select(forecast_steps.c.at_us).filter_by(study_id=study_id).order_by(forecast_steps.c.id.desc())
    return max(now_us, (connection.scalar(latest.limit(1)) or 0) + 1)


def add_steps(connection: Connection, study_id: str, steps: Sequence[Step], at_us: int) -> None:
    _SAVE.run(connection, [(study_id, *step._replace(at_us=at_us)) for step in steps])


def steps_after(connection: Connection, study_id: str, number: int = 0) -> dict[int, Step]:
    """By their numbers, which rise."""
    columns = forecast_steps.c
    query = select(columns.id, *columns[Step._fields]).where(columns.study_id == study_id, columns.id > number)
    return {number: Step(*step) for number, *step in connection.execute(query.order_by(columns.id))}


def access_steps(before: Access, after: Access, markets: Mapping[str, MarketState]) -> Iterator[Step]:
    """The exclusions that a change of one person's access makes, and those that it lifts."""
    person = after.participant_id
    for arm in sorted({*before.arms} ^ {*after.arms}):
        yield Step(arm, "readmit" if arm in after.arms else "exclude", participant_id=person)
    for market_id in sorted(({*before.barred} ^ {*after.barred}) & markets.keys()):
        kind: Literal["exclude", "readmit"] = "exclude" if market_id in after.barred else "readmit"
        yield Step(markets[market_id].arm, kind, market_id, person)
