"""The queue of a study's calls to language models. Any node may take one, and no lock is held while it runs."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, Update, exists, func, select, update

from hybridmarket.engine import MICROS, Revise
from hybridmarket.errors import NotFound, Refusal
from hybridmarket.live import Exchange
from hybridmarket.live.ledger.relations import markets
from hybridmarket.outbound.http import CallFailed
from hybridmarket.outbound.language_models.answers import Answer
from hybridmarket.outbound.language_models.prompts import Question
from hybridmarket.outbound.language_models.stored import LanguageModel, find_language_model
from hybridmarket.store.database import clock_us
from hybridmarket.store.tables.sources import language_calls
from hybridmarket.store.tables.studies import item_markets, studies
from hybridmarket.studies.items.stored import markets_of, stored_item
from hybridmarket.studies.sources.questions import question_of
from hybridmarket.studies.sources.views import take_view
from hybridmarket.studies.study import Study, load_study, locked

UNDER_WAY = language_calls.c.status.in_(["waiting", "running"])

_GRACE_SECONDS = 30  # After its time limit and this, a running call is taken for one whose node has died.
_WAIT_SECONDS = {2: 1, 1: 4}  # By the attempts that are left.
_calls = language_calls.c


@dataclass(frozen=True, slots=True)
class Call:
    """One attempt. `work` is what to ask whom, or why nothing is to be asked."""

    id: int
    study_id: str
    item_row_id: str | None
    source: str
    due_us: int
    attempts_left: int
    work: tuple[LanguageModel, Question] | Refusal


def sources_due(connection: Connection) -> Sequence[str]:
    opened = exists().where(studies.c.id == _calls.study_id, studies.c.opens_at.is_not(None))
    due = select(_calls.source).where(UNDER_WAY, _calls.due_us <= clock_us(connection), opened)
    return connection.scalars(due.distinct()).all()


def claim(connection: Connection, source: str) -> Call | None:
    """A language model's next call, if it has room for one. Its row and the study's are locked for the counting."""
    model, now_us = find_language_model(connection, source, lock=True), clock_us(connection)
    running = select(func.count()).where(_calls.status == "running", _calls.source == source, _calls.due_us > now_us)
    if model and connection.execute(running).scalar_one() >= model.calls_at_once:
        return None
    due = select(language_calls).join(studies).where(UNDER_WAY, _calls.source == source, _calls.due_us <= now_us)
    row = connection.execute(due.where(studies.c.opens_at.is_not(None)).order_by(_calls.id).limit(1)).first()
    if row is None or not connection.scalar(
        select(studies.c.id).filter_by(id=row.study_id).with_for_update(key_share=True)
    ):
        return None
    work = _work(connection, load_study(connection, row.study_id), row.item_row_id, model)
    if row.attempts_left == 0:
        work = Refusal("interrupted", "The server stopped during the last attempt.")
    sent = int(not isinstance(work, Refusal))
    due_us = now_us + round(MICROS * (_GRACE_SECONDS + (model.timeout_seconds if model else 0)))
    values = {"status": "running", "due_us": due_us, "attempts": row.attempts + sent}
    taken = update(language_calls).filter_by(id=row.id, due_us=row.due_us).where(UNDER_WAY)
    if not connection.execute(taken.values(values | {"attempts_left": row.attempts_left - sent})).rowcount:
        return None
    return Call(row.id, row.study_id, row.item_row_id, source, due_us, row.attempts_left - sent, work)


def _work(
    connection: Connection, study: Study, item_row_id: str | None, model: LanguageModel | None
) -> tuple[LanguageModel, Question] | Refusal:
    if item_row_id is None or not connection.scalar(select(is_unfinished(item_row_id))):
        return Refusal("too_late", "The item's markets closed before it was asked.")
    if model is None:
        return Refusal("unknown_language_model", "This language model has been removed.")
    if calls_made(connection, study.id) >= study.design.call_budget:
        return Refusal("over_budget", f"The study's budget of {study.design.call_budget:,} calls is spent.")
    return model, question_of(study.design, stored_item(connection, item_row_id))


def is_unfinished(item_row_id: str | ColumnElement[str]) -> ColumnElement[bool]:
    ours = item_markets.c.item_row_id == item_row_id, markets.c.id == item_markets.c.market_id
    return exists().where(*ours, markets.c.unfinished)


def calls_made(connection: Connection, study_id: str) -> int:
    return connection.scalar(select(func.sum(_calls.attempts)).where(_calls.study_id == study_id)) or 0


def finish(exchange: Exchange, call: Call, result: Answer | Refusal) -> None:
    """The view goes into the opening of markets that waited for it, and is a late one in those that did not."""
    with suppress(NotFound), locked(exchange, call.study_id) as (transaction, study):
        connection = transaction.connection
        if not connection.scalar(_mine(call).values(error=None).returning(_calls.item_row_id)):
            connection.execute(_mine(call).values(status="failed"))
            return
        assert call.item_row_id
        if isinstance(result, Answer):
            try:
                take_view(
                    transaction, study.design, call.item_row_id, Revise(call.source, result.belief), result.reason
                )
            except Refusal as refusal:
                result = refusal
        connection.execute(_mine(call).values(_after(call, result, transaction.now_us)))
        if isinstance(result, CallFailed) and result.code == "timed_out":
            # Otherwise each market in turn would wait as long again.
            transaction.release(transaction.markets.held())
        elif not connection.scalar(select(exists().where(_calls.item_row_id == call.item_row_id, UNDER_WAY))):
            transaction.release(markets_of(connection, call.item_row_id))


def _after(call: Call, result: Answer | Refusal, now_us: int) -> dict[str, object]:
    if isinstance(result, Answer):
        return {"status": "answered"}
    if isinstance(result, CallFailed) and result.passing and call.attempts_left:
        due_us = now_us + round(MICROS * max(_WAIT_SECONDS[call.attempts_left], result.wait_seconds))
        return {"status": "waiting", "due_us": due_us, "error": result.message}
    return {"status": "failed", "error": result.message}


def give_back(connection: Connection, calls: Collection[Call]) -> None:
    """The server is stopping. They were sent, so they stay counted against the budget."""
    for call in calls:
        left = call.attempts_left + (not isinstance(call.work, Refusal))
        connection.execute(_mine(call).values(status="waiting", due_us=0, attempts_left=left))


def give_back_all(connection: Connection) -> None:
    connection.execute(update(language_calls).filter_by(status="running").values(status="waiting", due_us=0))


def _mine(call: Call) -> Update:
    return update(language_calls).filter_by(id=call.id, status="running", due_us=call.due_us)
