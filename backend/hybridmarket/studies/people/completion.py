"""Keeping what people have completed when a study that had ended goes on."""

from sqlalchemy import update

from hybridmarket.live import Transaction
from hybridmarket.store.tables.studies import participants
from hybridmarket.studies.people.conditions import JOINED
from hybridmarket.studies.study import Study, count_markets


def note_ending(transaction: Transaction, study: Study) -> None:
    """Call before a change that can set an ended study going again, so that the fees it earned stay earned."""
    if study.design.ongoing:  # It never ends, and counting a standing panel's markets takes long.
        return
    if study.status(count_markets(transaction.connection, study.id), transaction.now) == "ended":
        there = participants.c.study_id == study.id, participants.c.completed_at.is_(None), JOINED
        transaction.connection.execute(update(participants).where(*there).values(completed_at=transaction.now))
