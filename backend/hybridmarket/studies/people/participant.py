"""A stored participant, how far they have come, and the access to the markets that this earns them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, bindparam, func, select, update

from hybridmarket.engine import ENGINE_VERSION, next_reputation
from hybridmarket.errors import NotFound
from hybridmarket.languages import Language
from hybridmarket.languages.reader import Reader
from hybridmarket.live import Access, Transaction
from hybridmarket.live.ledger.writing.backlog import in_batches
from hybridmarket.store.tables.mail import mailed_links
from hybridmarket.store.tables.studies import item_exclusions, item_markets, participants, practice_answers, studies
from hybridmarket.store.tokens import digest
from hybridmarket.studies.design.schemas import Design
from hybridmarket.studies.participant.schemas import Step
from hybridmarket.studies.people.schemas import Source, Standing
from hybridmarket.studies.study import load_study

_MAILED = select(mailed_links.c.beside).where(mailed_links.c.token_digest == bindparam("digest")).scalar_subquery()
# A mailed token stands for the person's own, so replacing that one ends them all.
_HOLDER = select(participants).where(participants.c.token_digest == func.coalesce(_MAILED, bindparam("digest")))


@dataclass(frozen=True)
class Participant:
    id: str
    study_id: str
    number: int
    pseudonym: str
    arm: int
    source: Source
    standing: Standing
    token_digest: str | None
    created_at: datetime
    joined_at: datetime | None
    consent_version: str | None = None
    consented_at: datetime | None = None
    instructed_at: datetime | None = None
    finished_at: datetime | None = None
    completed_at: datetime | None = None
    wave_started_at: datetime | None = None
    earlier_fees: int = 0
    repeats_wave: bool = False
    is_preview: bool = False
    left_standing: Standing | None = None
    erased_digest: str | None = None
    surveyed_at: datetime | None = None
    missed_items: int = 0
    language: Language | None = None
    time_zone: str | None = None

    def reader(self, design: Design) -> Reader:
        return Reader(design.language or self.language or "en", self.time_zone or "UTC")

    def held_at(self, design: Design, practice: Sequence[float]) -> Step | None:
        """The step that keeps them from the markets, if any. `practice` is their answers so far."""
        if self.standing != "active":
            return "excluded" if self.standing == "excluded" else "withdrawn"
        if self.finished_at:
            return None
        if design.consent and self.consent_version != design.consent_version:
            return "consent"
        if design.entry_questions and not self.surveyed_at:
            return "entry_questions"
        if design.instructions and not self.instructed_at:
            return "instructions"
        return "practice_questions" if len(practice) < len(design.practice_questions) else None

    def access(
        self,
        design: Design,
        practice: Sequence[float] = (),
        barred: Sequence[str] = (),
        engine_version: int = ENGINE_VERSION,
        asked: bytes | None = None,
    ) -> Access:
        """`barred` is the markets of the items that they are excluded from, and `asked` their share so far."""
        return Access(
            self.id,
            arms=(str(self.arm),) if self.standing == "active" else (),
            barred=tuple(barred),
            may_trade=self.standing == "active" and not self.finished_at,
            admitted=self.held_at(design, practice) is None,
            starting_reputation=starting_reputation(design, practice, engine_version),
            asked=asked or b"" if design.has_shares else None,
        )


@dataclass(frozen=True, slots=True)
class Admission:
    participant: Participant
    token: str
    returning: bool
    may_share: bool = False
    """Someone else at this browser may take a seat of their own."""
    language: Language | None = None


def find_participants(connection: Connection, *which: ColumnElement[bool]) -> list[Participant]:
    rows = connection.execute(select(participants).where(*which).order_by(participants.c.number))
    return [Participant(**row._asdict()) for row in rows]


def load_participant(connection: Connection, participant_id: str) -> Participant:
    for participant in find_participants(connection, participants.c.id == participant_id):
        return participant
    raise NotFound("unknown_participant", "There is no such participant.")


def holder_of(connection: Connection, token: str) -> Participant | None:
    row = connection.execute(_HOLDER, {"digest": digest(token)}).first()
    return Participant(**row._asdict()) if row else None


def update_participant(connection: Connection, participant_id: str, **values: object) -> None:
    connection.execute(update(participants).where(participants.c.id == participant_id).values(values))


def practice_of(connection: Connection, design: Design, *which: ColumnElement[bool]) -> dict[str, list[float]]:
    """The probabilities that participants gave to the practice questions, in order."""
    answers = defaultdict(list)
    if design.practice_questions:
        query = select(practice_answers).join(participants).where(*which).order_by(practice_answers.c.number)
        for row in connection.execute(query):
            answers[row.participant_id].append(row.probability)
    return answers


def starting_reputation(design: Design, practice: Sequence[float], engine_version: int) -> float:
    """Each practice answer counts as a Kelly bet at even odds, which returns twice its chance for the truth."""
    reputation = 1.0
    for question, probability in zip(design.practice_questions, practice, strict=False):
        growth = 2 * (probability if question.answer else 1 - probability)
        reputation = next_reputation(reputation, growth, engine_version=engine_version)
    return reputation


def update_access(transaction: Transaction, design: Design, *which: ColumnElement[bool]) -> None:
    """Tell the markets what these participants may now see and trade. Every change to that ends here."""
    practice = practice_of(transaction.connection, design, *which)
    barred = defaultdict(list)
    exclusions = (
        select(participants.c.id, item_markets.c.market_id)
        .join_from(participants, item_exclusions)
        .join(item_markets, item_markets.c.item_row_id == item_exclusions.c.item_row_id)
        .where(item_markets.c.arm == participants.c.arm, *which)
    )
    for participant_id, market_id in transaction.connection.execute(exclusions):
        barred[participant_id].append(market_id)
    people = find_participants(transaction.connection, *which)
    engine = transaction.connection.execute(
        select(studies.c.engine_version).filter_by(id=transaction.study_id)
    ).scalar_one()
    transaction.set_access(
        [
            person.access(design, practice[person.id], barred[person.id], engine, transaction.access[person.id].asked)
            for person in people
        ]
    )


def _update_access_of(transaction: Transaction, people: list[str]) -> None:
    design = load_study(transaction.connection, transaction.study_id).design
    update_access(transaction, design, participants.c.id.in_(people))


update_many = in_batches("update_access", "Updating participants")(_update_access_of)
# It halts, or someone who has been erased could still write while a large study is dealt.
update_leavers = in_batches("update_leavers", "Updating participants", halts=True)(_update_access_of)
