"""What a change of people's access does under a study's lock."""

from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from operator import attrgetter

from sqlalchemy import select

from hybridmarket.engine import SetAutopilot
from hybridmarket.live.ledger.specs import RUNNING, Access
from hybridmarket.live.ledger.steps import access_steps
from hybridmarket.live.ledger.writing.locked import LockedStudy
from hybridmarket.store import upsert
from hybridmarket.store.tables.ledger import positions, traders

_FIELDS = [field.name for field in fields(Access)]
_WHERE_THEY_TRADE = attrgetter("arms", "barred", "may_trade", "asked")


def save_access(study: LockedStudy, changed: Mapping[str, Access]) -> bool:
    """Gives whether anyone who was there before may now trade in other markets than they could."""
    before = {person: study.access[person] for person in changed if person in study.access}
    study.journal.changed = True
    study.add_steps(
        step
        for person, access in changed.items()
        for step in access_steps(before.get(person) or replace(access, barred=()), access, study.markets)
    )
    study.access |= changed
    add = upsert(study.connection, traders).values(study_id=study.study_id, version=study.journal.version)
    replaced = {name: add.excluded[name] for name in ("version", *_FIELDS)}
    study.connection.execute(
        add.on_conflict_do_update(index_elements=["participant_id"], set_=replaced),
        [
            {name: getattr(access, name) for name in _FIELDS} | {"reputation": access.starting_reputation}
            for access in changed.values()
        ],
    )
    if restarted := [key for key, was in before.items() if was.starting_reputation != changed[key].starting_reputation]:
        study.settlement.recount(restarted)
    if moved := [key for key, was in before.items() if _WHERE_THEY_TRADE(was) != _WHERE_THEY_TRADE(changed[key])]:
        _ground_autopilots(study, moved)
    return bool(moved)


def _ground_autopilots(study: LockedStudy, people: Collection[str]) -> None:
    held = positions.c
    flying = select(held.market_id, held.participant_id).where(
        held.participant_id.in_(people), held.autopilot_probability.is_not(None), held.payout_micros.is_(None)
    )
    for market_id, person in study.connection.execute(flying).all():
        state, access = study.markets[market_id], study.access[person]
        if state.status in RUNNING and not (access.belongs(state) and access.may_trade):
            study.apply(study.load(state), SetAutopilot(person, None))
    study.journal.flush()
