"""People from Prolific. Each wave there is a study of its own, in which a person has one submission."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Self

from sqlalchemy import Connection, Row, exists, func, insert, select

from hybridmarket.errors import Forbidden, Refusal
from hybridmarket.languages import sentence
from hybridmarket.live import Transaction
from hybridmarket.live.ledger.relations import markets
from hybridmarket.live.ledger.stances import has_answered_since
from hybridmarket.store.tables.studies import participants, roster, submissions
from hybridmarket.store.tokens import digest
from hybridmarket.studies.people.enrolment import enrol
from hybridmarket.studies.people.participant import (
    Admission,
    Participant,
    find_participants,
    update_access,
    update_participant,
)
from hybridmarket.studies.people.schemas import OpenLink
from hybridmarket.studies.people.seats import require_running
from hybridmarket.studies.people.shares import share_out
from hybridmarket.studies.study import Study

_TIMES_OUT = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class _Known:
    """Someone who has come under this id before."""

    person: Participant
    submissions: list[Row[Any]]
    token: str | None
    """Theirs, if the visitor has shown the cookie or a session id of theirs: a Prolific id alone is no secret."""

    @classmethod
    def find(cls, connection: Connection, study: Study, link: OpenLink, cookies: Iterable[str]) -> Self | None:
        with_id = select(roster.c.participant_id).where(roster.c.prolific_id == link.prolific_pid)
        for person in find_participants(
            connection, participants.c.study_id == study.id, participants.c.id.in_(with_id)
        ):
            theirs = select(submissions).filter_by(participant_id=person.id).order_by(submissions.c.started_at)
            earlier = list(connection.execute(theirs))
            sessions = [each.session_id for each in earlier]
            shown = sessions if link.session_id in sessions else [link.session_id or ""]
            return cls(person, earlier, _token_among(person, *cookies, *(_token(study, link, s) for s in shown)))
        return None

    def starts_wave(self, study: Study, link: OpenLink) -> bool:
        if link.session_id is None or link.session_id in (each.session_id for each in self.submissions):
            return False
        if self.person.standing != "active" or _token_among(self.person, _token(study, link, link.session_id)):
            return False
        studies = {each.prolific_study_id for each in self.submissions} - {None}
        if link.study_id and studies:
            return link.study_id not in studies
        return bool(self.person.finished_at or self.person.completed_at)


def erased_digest(study: Study, prolific_id: str) -> str:
    return study.sign("erased", prolific_id.lower())


def first_wave(transaction: Transaction, study: Study, link: OpenLink, *, is_preview: bool) -> Admission:
    if not link.session_id:
        raise Refusal("no_session_id", sentence("This link lacks Prolific's SESSION_ID; open it from Prolific's page."))
    erased = participants.c.erased_digest == erased_digest(study, link.prolific_pid or "")
    if transaction.connection.scalar(select(exists().where(participants.c.study_id == study.id, erased))):
        raise Forbidden("prolific_id_taken", sentence("This Prolific id has already taken part in this study."))
    token = _token(study, link, link.session_id)
    [person] = enrol(transaction, study, "prolific", [token])
    transaction.connection.execute(insert(roster).values(participant_id=person.id, prolific_id=link.prolific_pid))
    if is_preview:
        update_participant(transaction.connection, person.id, is_preview=True)
    _record(transaction, study, person, link)
    return Admission(person, token, returning=False)


def same_wave(connection: Connection, study: Study, link: OpenLink, cookies: Iterable[str]) -> Admission | None:
    """None for a newcomer, and for someone who starts another wave. Refuses one who cannot show who they are."""
    known = _Known.find(connection, study, link, cookies)
    if known is None:
        return None
    if known.starts_wave(study, link) and (known.token or _wave_has_begun(connection, study, known)):
        return None
    if known.token is None:
        raise Forbidden(
            "prolific_id_taken",
            sentence("This Prolific id has already joined; use the same browser, or the link on Prolific's page."),
        )
    return Admission(known.person, known.token, returning=True)


def next_wave(transaction: Transaction, study: Study, link: OpenLink, cookies: Iterable[str]) -> Admission | None:
    """For a visitor whom `same_wave` let pass. They keep their place and arm, and earn the code anew."""
    connection = transaction.connection
    known = _Known.find(connection, study, link, cookies)
    if known is None:
        return None
    require_running(connection, study)
    person = known.person
    own = _token_among(person, *(_token(study, link, each.session_id) for each in known.submissions))
    token = own or _token(study, link, link.session_id or "")
    answered = has_answered_since(connection, person.id, person.wave_started_at or person.created_at)
    done = bool(person.finished_at or person.completed_at) and (answered or not study.design.payments.needs_answer)
    repeated = is_repeat(connection, study.id, person.repeats_wave, person.wave_started_at)
    update_participant(
        connection,
        person.id,
        token_digest=digest(token),
        wave_started_at=transaction.now,
        earlier_fees=person.earlier_fees + (done and not repeated),
        repeats_wave=(done or repeated) and not _wave_has_begun(connection, study, known),
        finished_at=None,
        completed_at=None,
    )
    _record(transaction, study, person, link)
    update_access(transaction, study.design, participants.c.id == person.id)
    share_out(transaction, study, newcomers=[person.id])
    return Admission(person, token, returning=True)


def _wave_has_begun(connection: Connection, study: Study, known: _Known) -> bool:
    """Whether the researcher has set another code, or opened markets since the person's last submission ended.

    Only then is a new session id believed without the cookie, since anyone can make one up.
    """
    person = known.person
    if known.submissions and known.submissions[-1].completion_code != study.design.prolific_code:
        return True
    started_at = person.wave_started_at or person.created_at
    ended_at = person.finished_at or person.completed_at or started_at + _TIMES_OUT
    return _has_opened_since(connection, study.id, ended_at)


def is_repeat(connection: Connection, study_id: str, repeats_wave: bool, wave_started_at: datetime | None) -> bool:
    """Whether a person's latest wave has brought nothing new. It earns no fee, since they could have made it up."""
    return repeats_wave and not (wave_started_at and _has_opened_since(connection, study_id, wave_started_at))


def _has_opened_since(connection: Connection, study_id: str, moment: datetime) -> bool:
    latest = connection.scalar(select(func.max(markets.c.opened_at)).where(markets.c.study_id == study_id))
    return latest is not None and latest >= moment


def _record(transaction: Transaction, study: Study, person: Participant, link: OpenLink) -> None:
    transaction.connection.execute(
        insert(submissions).values(
            participant_id=person.id,
            session_id=link.session_id,
            prolific_study_id=link.study_id,
            completion_code=study.design.prolific_code,
            started_at=transaction.now,
        )
    )


def _token(study: Study, link: OpenLink, session_id: str) -> str:
    return study.sign("prolific", link.prolific_pid or "", session_id)


def _token_among(person: Participant, *tokens: str) -> str | None:
    return next((token for token in tokens if digest(token) == person.token_digest), None)
