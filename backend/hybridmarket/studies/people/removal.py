"""Taking a person out of a study: by their own wish, by exclusion, or by erasure. The ledger stays whole."""

from sqlalchemy import Connection, delete, select

from hybridmarket.errors import Conflict
from hybridmarket.live import Exchange, Transaction
from hybridmarket.live.ledger.answers import erase_rationales
from hybridmarket.live.ledger.writing.backlog import in_batches
from hybridmarket.store import upsert
from hybridmarket.store.tables.changes import changes_read, last_visits
from hybridmarket.store.tables.studies import (
    entry_answers,
    exit_answers,
    item_exclusions,
    roster,
    submissions,
)
from hybridmarket.studies.items.stored import find_item
from hybridmarket.studies.mail.mailboxes import forget_mailbox
from hybridmarket.studies.people.participant import Participant, load_participant, update_leavers, update_participant
from hybridmarket.studies.people.prolific import erased_digest
from hybridmarket.studies.people.schemas import Exclusion
from hybridmarket.studies.people.shares import share_out
from hybridmarket.studies.study import Study, load_study, locked

TELL_MARKETS = "tell_markets"


def withdraw(exchange: Exchange, person: Participant) -> None:
    with locked(exchange, person.study_id) as (transaction, study):
        if (standing := load_participant(transaction.connection, person.id).standing) in ("active", "excluded"):
            update_participant(transaction.connection, person.id, standing="withdrawn", left_standing=standing)
            _tell_markets(transaction, study, [person.id])


def exclude(exchange: Exchange, person: Participant, exclusion: Exclusion) -> None:
    """Exclude someone from the study or from one item, or take that back."""
    with locked(exchange, person.study_id) as (transaction, study):
        connection = transaction.connection
        if exclusion.item_id is not None:
            key = {"participant_id": person.id, "item_row_id": find_item(connection, study.id, exclusion.item_id)}
            if exclusion.excluded:
                connection.execute(upsert(connection, item_exclusions).values(key).on_conflict_do_nothing())
            else:
                connection.execute(delete(item_exclusions).filter_by(**key))
        elif load_participant(connection, person.id).standing in ("active", "excluded"):
            update_participant(connection, person.id, standing="excluded" if exclusion.excluded else "active")
        else:
            raise Conflict("participant_left", "This participant has left the study, which an admin cannot change.")
        _tell_markets(transaction, study, [person.id])


def erase(exchange: Exchange, person: Participant) -> None:
    """Forget who they were and all that they wrote. Their trades and what they are owed stay, under the pseudonym."""
    with locked(exchange, person.study_id) as (transaction, study):
        connection = transaction.connection
        person = load_participant(connection, person.id)
        if person.standing == "erased":
            return
        prolific_id = connection.scalar(select(roster.c.prolific_id).filter_by(participant_id=person.id))
        forget(connection, person.id)
        update_participant(
            connection,
            person.id,
            standing="erased",
            left_standing=person.left_standing or person.standing,
            erased_digest=prolific_id and erased_digest(study, prolific_id),
        )
        _tell_markets(transaction, study, [person.id])
        transaction.disconnect([person.id])


def forget(connection: Connection, participant_id: str) -> None:
    """All that an erasure removes."""
    for table in (roster, last_visits, changes_read, submissions, entry_answers, exit_answers):
        connection.execute(delete(table).where(table.c.participant_id == participant_id))
    forget_mailbox(connection, participant_id)
    erase_rationales(connection, participant_id)
    update_participant(connection, participant_id, token_digest=None, language=None, time_zone=None)


def _tell_markets(transaction: Transaction, study: Study, people: list[str]) -> None:
    """Others are asked in their place first, or a market that waits for everyone could close without them."""
    share_out(transaction, study)
    update_leavers(transaction, people)


@in_batches(TELL_MARKETS, "Keeping withdrawals and exclusions through a restore", halts=True)
def _tell_restored_markets(transaction: Transaction, people: list[str]) -> None:
    _tell_markets(transaction, load_study(transaction.connection, transaction.study_id), people)
