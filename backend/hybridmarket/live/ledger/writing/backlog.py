"""Work that is too large for one transaction, since orders would wait for all of it.

The transaction that accepts such work makes every check, and only writes down what is to be done. From its commit on,
the work counts as done at that moment: whoever next needs the study, on any node and after any kill, first carries it
out, a few hundredths of a second at a time.
"""

import json
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, delete, insert, select, update

from hybridmarket.store import Database, new_id
from hybridmarket.store.bulk import AnyRow
from hybridmarket.store.database import clock_us
from hybridmarket.store.pieces import take_up, written_ahead
from hybridmarket.store.tables.ledger import backlog, study_locks
from hybridmarket.store.tables.pieces import pieces

FEW = 10
"""Work on no more values than this is done on the spot."""

_FEW_IN_A_BATCH = 200  # What a batch itself asks for is timed with it.
_BATCH_SECONDS = 0.02
_FIRST_BATCH, _MOST_GROWTH = 2, 6
_PIECE_BYTES = 2**18

_TASKS = select(backlog).order_by(backlog.c.id)

_On = TypeVar("_On")
_Planned = TypeVar("_Planned")


@dataclass(frozen=True, slots=True)
class Action:
    name: str
    doing: str
    halts: bool
    run: Callable[[Any, list[Any]], bool | None]
    plan: Callable[[Connection, str, Any], Any] | None = None
    waits: bool = False


class Plan(NamedTuple):
    """What was worked out for the task with this key."""

    key: str
    value: Any


@dataclass(frozen=True, slots=True)
class Written:
    """Values that `prepared` has put in the store."""

    key: str
    count: int

    def __len__(self) -> int:
        return self.count


@dataclass(slots=True)
class Pace:
    """How many values a task's next batch takes. What one costs varies a thousandfold, so each batch sizes the next."""

    key: str = ""
    size: int = _FIRST_BATCH
    least_seconds: float = math.inf
    """Of its quickest batch. Far from the database, any batch takes about that, and only the rest is the values'."""

    def begin(self, key: str) -> None:
        if key != self.key:
            self.key, self.size, self.least_seconds = key, _FIRST_BATCH, math.inf

    def note(self, count: int, seconds: float) -> None:
        self.least_seconds = min(self.least_seconds, seconds)
        self.size = max(1, round(count * min(_MOST_GROWTH, (self.least_seconds + _BATCH_SECONDS) / seconds)))


Values = Sequence[Any] | Written

_ACTIONS: dict[str, Action] = {}


def in_batches(
    name: str, doing: str, *, halts: bool = False, waits: bool = False
) -> Callable[[Callable[[_On, list[Any]], bool | None]], Callable[[_On, Values], None]]:
    """Let a function of a transaction and a list of JSON values take any number of them.

    It must refuse nothing, and returns True to be given the same values again. Its `name` is stored, and `doing` is
    shown to admins. If it changes running markets it `halts` their study, whose orders and clocks then wait for it.
    If orders and clocks ask for it, and its result depends on work that halts neither, it `waits` its turn behind that.
    """

    def define(run: Callable[[_On, list[Any]], bool | None]) -> Callable[[_On, Values], None]:
        action = _ACTIONS[name] = Action(name, doing, halts, run, waits=waits)

        @wraps(run)
        def ask(transaction: Any, values: Values) -> None:
            transaction.backlog.add(action, transaction, values)

        return ask

    return define


def planned_ahead(
    name: str, doing: str, plan: Callable[[Connection, str, Any], _Planned]
) -> Callable[[Callable[[_On, _Planned], None]], Callable[[_On, Any, bool], None]]:
    """For work that cannot be split, but is slow only to work out. It is asked for with a JSON value, and whether it
    is small enough to do on the spot.

    Otherwise, when its turn comes, `plan` gets a snapshot, the study's id and the value, and holds no lock. The
    function then carries that out in one transaction. Only orders and clocks can have changed the study in between.
    """

    def define(run: Callable[[_On, _Planned], None]) -> Callable[[_On, Any, bool], None]:
        action = _ACTIONS[name] = Action(name, doing, False, lambda on, plans: run(on, *plans), plan)

        def ask(transaction: Any, value: Any, is_small: bool) -> None:
            if transaction.backlog.may_do_now(is_small):
                run(transaction, plan(transaction.connection, transaction.study_id, value))
            else:
                transaction.backlog.put_off(action, transaction, [value])

        return ask

    return define


@contextmanager
def prepared(database: Database, values: Sequence[Any]) -> Iterator[Values]:
    """Store values before taking the study's lock, where even writing them down would take too long."""
    if len(values) <= FEW:
        yield values
        return
    key = new_id()
    with written_ahead(database, key, _as_pieces(values)):
        yield Written(key, len(values))


class Backlog:
    """A study's, within one transaction."""

    def __init__(self, connection: Connection, study: AnyRow, pace: Pace) -> None:
        self.pending: bool = study.backlogged
        self.halts: bool = study.halted
        self.changed = False
        self.to_plan: Callable[[Connection], Plan | None] | None = None
        """Set by `work`, where the oldest task waits for its plan."""
        self._connection = connection
        self._study_id: str = study.study_id
        self._pace = pace
        self._in_batch = self._queued = False

    def may_do_now(self, is_small: bool) -> bool:
        return self._in_batch or (is_small and not self._queued)

    def add(self, action: Action, transaction: Any, values: Values) -> None:
        if not isinstance(values, Written):
            may_jump_in = len(values) <= FEW and not (action.waits and self.pending)
            at_once = len(values) <= _FEW_IN_A_BATCH and self.may_do_now(may_jump_in)
            if not values or (at_once and not action.run(transaction, list(values))):
                return
        self.put_off(action, transaction, values)

    def put_off(self, action: Action, transaction: Any, values: Values) -> None:
        if isinstance(values, Written):
            key = values.key
            take_up(self._connection, key)
        else:
            key = _store(self._connection, values)
        task = {"study_id": self._study_id, "action": action.name, "halts": action.halts, "key": key}
        self._connection.execute(insert(backlog), task | {"at_us": transaction.now_us, "total": len(values)})
        self.pending = self.changed = self._queued = True
        self.halts |= action.halts

    def work(self, transaction: Any, plan: Plan | None) -> None:
        """Do one transaction's worth of the oldest task."""
        connection, ours = self._connection, backlog.c.study_id == self._study_id
        task = connection.execute(_TASKS.where(ours).limit(1)).one()
        piece = connection.execute(select(pieces).filter_by(key=task.key).order_by(pieces.c.number).limit(1)).one()
        action, lines = _ACTIONS[task.action], piece.data.splitlines()[task.done_in_piece :]
        plans = [plan.value] if plan and plan.key == task.key else []
        if action.plan and not plans:
            self.to_plan = partial(_plan, action.plan, task, json.loads(lines[0]))
            return
        now_us, transaction.now_us, self._in_batch = transaction.now_us, task.at_us, True
        if plans:
            action.run(transaction, plans)
            done = 1
        else:
            self._pace.begin(task.key)
            done = _run_for_a_while(action, transaction, lines, self._pace)
        transaction.now_us, self._in_batch = now_us, False
        if done == len(lines):
            connection.execute(delete(pieces).filter_by(key=task.key, number=piece.number))
        if task.done + done < task.total:
            done_in_piece = 0 if done == len(lines) else task.done_in_piece + done
            connection.execute(
                update(backlog).filter_by(id=task.id), {"done": task.done + done, "done_in_piece": done_in_piece}
            )
        else:
            connection.execute(delete(backlog).filter_by(id=task.id))
            left = connection.scalars(select(backlog.c.halts).where(ours)).all()
            self.pending, self.halts = bool(left), any(left)
        self.changed = True


def add_before_all_due(connection: Connection, study_id: str, name: str, values: Sequence[Any]) -> None:
    """For a restore, which has every study to itself. The work comes before any close that has since fallen due."""
    study = connection.execute(select(study_locks).filter_by(study_id=study_id)).one()
    now_us = clock_us(connection)
    at_us = now_us if study.due_at_us is None else min(now_us, study.due_at_us - 1)
    task = {"study_id": study_id, "action": name, "halts": True, "key": _store(connection, values)}
    connection.execute(insert(backlog), task | {"at_us": at_us, "total": len(values)})
    connection.execute(update(study_locks).filter_by(study_id=study_id).values(backlogged=True, halted=True))


def tasks(connection: Connection) -> Sequence[AnyRow]:
    """Those of all studies, in their order."""
    return connection.execute(_TASKS).all()


def doing(task: AnyRow) -> str:
    return _ACTIONS[task.action].doing


def _plan(plan: Callable[[Connection, str, Any], Any], task: AnyRow, value: Any, connection: Connection) -> Plan | None:
    """None if another node has done the task by now."""
    if connection.execute(_TASKS.filter_by(key=task.key)).first() is None:
        return None
    return Plan(task.key, plan(connection, task.study_id, value))


def _run_for_a_while(action: Action, transaction: Any, lines: Sequence[bytes], pace: Pace) -> int:
    """Gives how many of the values are done."""
    done, began = 0, _spent_seconds()
    last_start = began + _BATCH_SECONDS / 2
    while began <= last_start and (batch := list(map(json.loads, lines[done : done + pace.size]))):
        if not action.run(transaction, batch):
            done += len(batch)
        transaction.journal.flush()
        now = _spent_seconds()
        pace.note(len(batch), now - began)
        began = now
    return done


def _spent_seconds() -> float:
    """Waiting counts for a quarter. On a busy machine, batches would otherwise shrink until the work hardly moved."""
    return (3 * time.thread_time() + time.perf_counter()) / 4


def _store(connection: Connection, values: Sequence[Any]) -> str:
    key = new_id()
    rows = [{"key": key, "number": number, "data": data} for number, data in enumerate(_as_pieces(values))]
    connection.execute(insert(pieces), rows)
    return key


def _as_pieces(values: Iterable[Any]) -> Iterator[bytes]:
    piece = bytearray()
    for value in values:
        piece += json.dumps(value).encode() + b"\n"
        if len(piece) >= _PIECE_BYTES:
            yield bytes(piece)
            piece.clear()
    if piece:
        yield bytes(piece)
