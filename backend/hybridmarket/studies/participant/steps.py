"""A participant's way through a study: consent, entry questions, instructions, practice, trading, exit, debrief."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import get_args

from cachetools import LRUCache, cached
from sqlalchemy import Connection, exists, func, insert, select

from hybridmarket.bots.outcomes import Kind
from hybridmarket.errors import Conflict
from hybridmarket.languages import Locale, sentence
from hybridmarket.live import Exchange, Transaction
from hybridmarket.live.ledger.relations import markets, own_markets
from hybridmarket.live.ledger.stances import has_answered_since
from hybridmarket.store.tables.studies import entry_answers, exit_answers, participants, practice_answers
from hybridmarket.studies.design.schemas import SurveyQuestion
from hybridmarket.studies.participant.schemas import Allowed, Profile, Step, StudyCard
from hybridmarket.studies.participant.scores import reputation_of
from hybridmarket.studies.participant.surveys import store_answers
from hybridmarket.studies.participant.visitor import MY_MARKETS, Visitor
from hybridmarket.studies.payments.terms import pay_terms
from hybridmarket.studies.people.links import prolific_return
from hybridmarket.studies.people.participant import Participant, load_participant, update_access, update_participant
from hybridmarket.studies.running.monitor import announcements
from hybridmarket.studies.sources.views import has_sources
from hybridmarket.studies.study import clock, count_markets

_UNFINISHED = own_markets.c.unfinished
_ANSWERED = own_markets.c.answered
_DATED = own_markets.c.planned_open_at.is_not(None) | own_markets.c.planned_close_at.is_not(None)
_COUNTED = _DATED, ~_ANSWERED, own_markets.c.running & ~_ANSWERED
_PROGRESS = MY_MARKETS.with_only_columns(func.count(), *map(func.count().filter, _COUNTED)).where(_UNFINISHED)
_ANY = select(own_markets.c.id).limit(1)
_SHARE_SIZE = MY_MARKETS.with_only_columns(func.count().filter(own_markets.c.opened | _UNFINISHED))
# A submission on Prolific times out, so nobody from there waits for the next of rounds longer than this.
_LONGEST_WAIT_SECONDS = 3_600


def profile(connection: Connection, participant_id: str) -> Profile:
    visitor = Visitor.of(connection, load_participant(connection, participant_id))
    person, study, design = visitor.person, visitor.study, visitor.study.design
    step, can_finish = _progress(connection, visitor)
    code, url = _way_back(visitor) if step == "done" and _worked_this_wave(connection, person) else (None, None)
    now = clock(connection)
    counts = count_markets(connection, study.id)
    status = study.status(counts, now)
    return Profile(
        id=person.id,
        pseudonym=person.pseudonym,
        study=StudyCard(id=study.id, name=design.name, status=status, opens_at=study.opens_at),
        language=design.language,
        locale=Locale.model_construct(language=person.language, time_zone=person.time_zone),
        now=now,
        step=step,
        shows=visitor.shows,
        allowed=Allowed.model_validate(design.market_settings(person.arm)),
        has_bots=visitor.has_bots,
        has_sources=study.design.arms[person.arm].bots and has_sources(connection, study),
        simulated_people=design.simulated_people,
        private_forecast=design.private_forecast,
        practice_market=design.practice_market,
        kinds=_kinds(connection, study.id, sum(counts.model_dump().values())),
        reputation=reputation_of(connection, person),
        pay=pay_terms(study, person.arm, _share_size(connection, visitor)),
        consent=design.consent,
        consent_version=design.consent_version,
        entry_questions=design.entry_questions if step == "entry_questions" else [],
        instructions=design.instructions,
        practice_questions=[] if step in ("consent", "excluded") else visitor.practice_questions,
        later_wave=person.wave_started_at is not None,
        can_finish=can_finish,
        exit_questions=_exit_questions(connection, visitor) if can_finish else [],
        debrief=design.debrief if step in ("done", "withdrawn") else None,
        completion_code=code,
        completion_url=url,
        announcements=[] if visitor.held_at else announcements(connection, study.id),
    )


def _which_markets(connection: Connection, study_id: str, count: int) -> tuple[int, str | None]:
    last = select(markets.c.id).filter_by(study_id=study_id).order_by(markets.c.market_number.desc()).limit(1)
    return count, connection.scalar(last)


@cached(LRUCache(64), key=_which_markets, lock=Lock())
def _kinds(connection: Connection, study_id: str, count: int) -> list[Kind]:
    used = set(connection.scalars(select(markets.c.kind).filter_by(study_id=study_id).distinct()))
    return [kind for kind in get_args(Kind) if kind in used] or ["yes_no"]


def _share_size(connection: Connection, visitor: Visitor) -> int | None:
    return visitor.rows(connection, _SHARE_SIZE)[0][0] if visitor.study.design.has_shares else None


def _progress(connection: Connection, visitor: Visitor) -> tuple[Step, bool]:
    """Their step, and whether they may finish now."""
    person, design = visitor.person, visitor.study.design
    if step := visitor.held_at:
        return step, False
    if person.finished_at:
        return "done", False
    [(left, dated, to_answer, open_to_answer)] = visitor.rows(connection, _PROGRESS)
    has_markets = left or visitor.rows(connection, _ANY)
    over = not left and not design.ongoing if has_markets else design.has_shares and _has_ended(connection, visitor)
    if visitor.study.closed_at or over:
        return ("exit", True) if _exit_questions(connection, visitor) else ("done", False)
    # Someone who has answered everything need not sit out a market of two weeks for their completion code.
    if person.source == "prolific" and (dated or design.duration_seconds > _LONGEST_WAIT_SECONDS):
        to_answer = open_to_answer
    has_ending = any(_way_back(visitor)) or (not design.ongoing and bool(design.exit_questions or design.debrief))
    has_answered_all = has_ending and not to_answer and bool(visitor.rows(connection, _ANY.where(_ANSWERED)))
    return "trading", has_answered_all and _worked_this_wave(connection, person)


def _has_ended(connection: Connection, visitor: Visitor) -> bool:
    return visitor.study.status(count_markets(connection, visitor.study.id), clock(connection)) == "ended"


def _worked_this_wave(connection: Connection, person: Participant) -> bool:
    return person.wave_started_at is None or has_answered_since(connection, person.id, person.wave_started_at)


def _way_back(visitor: Visitor) -> tuple[str | None, str | None]:
    """The completion code, and the address of the panel that they came from."""
    design = visitor.study.design
    if visitor.person.source == "prolific":
        return design.prolific_code, design.prolific_code and prolific_return(design.prolific_code)
    return design.completion_code, design.return_url


def _exit_questions(connection: Connection, visitor: Visitor) -> list[SurveyQuestion]:
    """They are answered once, however many waves a person comes back for."""
    given = select(exists().where(exit_answers.c.participant_id == visitor.person.id))
    return [] if visitor.person.wave_started_at and connection.scalar(given) else visitor.study.design.exit_questions


@contextmanager
def _taking_step(exchange: Exchange, person: Participant) -> Iterator[tuple[Transaction, Visitor]]:
    with exchange.transaction(person.study_id) as transaction:
        visitor = Visitor.of(transaction.connection, load_participant(transaction.connection, person.id))
        yield transaction, visitor
        update_access(transaction, visitor.study.design, participants.c.id == person.id)


def give_consent(exchange: Exchange, person: Participant, version: str) -> None:
    """`version` is that of the text which they read."""
    with _taking_step(exchange, person) as (transaction, visitor):
        if version != visitor.study.design.consent_version:
            raise Conflict("consent_changed", sentence("The consent form has changed; please read it again."))
        if visitor.held_at == "consent":
            update_participant(transaction.connection, person.id, consent_version=version, consented_at=transaction.now)


def note_locale(exchange: Exchange, person: Participant, locale: Locale) -> None:
    """Nothing is kept of someone who has not consented, or has left."""
    with exchange.transaction(person.study_id) as transaction:
        visitor = Visitor.of(transaction.connection, load_participant(transaction.connection, person.id))
        known = locale.model_dump(exclude_none=True)
        if known and visitor.held_at not in ("consent", "withdrawn", "excluded"):
            update_participant(transaction.connection, person.id, **known)


def answer_entry(exchange: Exchange, person: Participant, given: Sequence[str]) -> None:
    """The first answers stand."""
    with _taking_step(exchange, person) as (transaction, visitor):
        if visitor.person.surveyed_at:
            return
        if visitor.held_at != "entry_questions":
            raise Conflict("not_this_step", sentence("These questions are not the next step."))
        store_answers(transaction.connection, entry_answers, person.id, visitor.study.design.entry_questions, given)
        update_participant(transaction.connection, person.id, surveyed_at=transaction.now)


def pass_instructions(exchange: Exchange, person: Participant) -> None:
    with _taking_step(exchange, person) as (transaction, visitor):
        if visitor.held_at == "instructions":
            update_participant(transaction.connection, person.id, instructed_at=transaction.now)


def answer_practice(exchange: Exchange, person: Participant, number: int, probability: float) -> None:
    """The first answer stands, since it reveals the truth."""
    with _taking_step(exchange, person) as (transaction, visitor):
        if number < len(visitor.practice):
            return
        if visitor.held_at != "practice_questions" or number != len(visitor.practice):
            raise Conflict("not_this_step", sentence("That practice question is not the next step."))
        row = {"participant_id": person.id, "number": number, "probability": probability}
        transaction.connection.execute(insert(practice_answers).values(row))
        transaction.note_practice(
            person.id, number, probability, visitor.study.design.practice_questions[number].answer
        )


def finish(exchange: Exchange, person: Participant, given: Sequence[str]) -> None:
    """Record the exit answers and take no more orders from them."""
    with _taking_step(exchange, person) as (transaction, visitor):
        step, can_finish = _progress(transaction.connection, visitor)
        if step == "done":
            return
        if not can_finish:
            raise Conflict("not_finished", sentence("There are markets left for you to answer first."))
        questions = _exit_questions(transaction.connection, visitor)
        store_answers(transaction.connection, exit_answers, person.id, questions, given)
        update_participant(transaction.connection, person.id, finished_at=transaction.now)
