"""A participant on their own pages, and the checks that each of those pages makes first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import Connection, Row, Select, select

from hybridmarket.errors import Forbidden
from hybridmarket.languages import sentence
from hybridmarket.live import Access, price_visible
from hybridmarket.live.ledger.records import access_of
from hybridmarket.live.ledger.relations import as_seen_by, own_markets
from hybridmarket.store.tables.studies import item_markets, items, participants
from hybridmarket.studies.design.schemas import Shows
from hybridmarket.studies.items.markets import ITEM_SUMMARY
from hybridmarket.studies.participant.schemas import Practice, Step
from hybridmarket.studies.people.participant import Participant, practice_of
from hybridmarket.studies.study import Study, load_study

_WHY_HELD: dict[Step, str] = {
    "consent": sentence("Please give your consent first."),
    "entry_questions": sentence("Please answer the opening questions first."),
    "instructions": sentence("Please read the instructions first."),
    "practice_questions": sentence("Please answer the practice questions first."),
    "withdrawn": sentence("You have withdrawn from this study."),
    "excluded": sentence("You are no longer part of this study."),
}

MY_MARKETS = (
    select(own_markets, *ITEM_SUMMARY)
    .join_from(own_markets, item_markets, item_markets.c.market_id == own_markets.c.id)
    .join(items)
)
"""The markets that a visitor's access covers, with their items and the visitor's own part in each."""
MY_OPENED_MARKETS = MY_MARKETS.where(own_markets.c.opened)
"""The ones that they may look at: nobody reads a question before its market opens."""


@dataclass(frozen=True, slots=True)
class Visitor:
    person: Participant
    study: Study
    practice: list[float]
    access: Access

    @classmethod
    def of(cls, connection: Connection, person: Participant) -> Self:
        study = load_study(connection, person.study_id)
        practice = practice_of(connection, study.design, participants.c.id == person.id)[person.id]
        return cls(person, study, practice, access_of(connection, study.id, [person.id])[person.id])

    @classmethod
    def admitted(cls, connection: Connection, person: Participant) -> Self:
        """Refuses someone whom a step keeps from the markets."""
        visitor = cls.of(connection, person)
        if step := visitor.held_at:
            raise Forbidden("not_admitted", _WHY_HELD[step])
        return visitor

    @property
    def held_at(self) -> Step | None:
        return self.person.held_at(self.study.design, self.practice)

    @property
    def shows(self) -> Shows:
        return self.study.design.shows_in(self.person.arm)

    @property
    def has_bots(self) -> bool:
        return self.study.design.has_bots(self.person.arm)

    @property
    def practice_questions(self) -> list[Practice]:
        given = dict(enumerate(self.practice))
        return [
            Practice(
                number=n, question=each.question, probability=given.get(n), answer=each.answer if n in given else None
            )
            for n, each in enumerate(self.study.design.practice_questions)
        ]

    def rows(self, connection: Connection, query: Select[*tuple[Any, ...]]) -> Sequence[Row[*tuple[Any, ...]]]:
        """Run a query made from `MY_MARKETS` or `MY_OPENED_MARKETS`."""
        return connection.execute(query, as_seen_by(self.study.id, self.access)).all()


def visible_price(row: Row[*tuple[Any, ...]]) -> float | None:
    """The price of one of a visitor's markets, if they may see it now."""
    return row.price if price_visible(row.price_view, row.status, row.probability is not None) else None


def require_shown(shown: bool, refusal: str) -> None:
    if not shown:
        raise Forbidden("not_shown", refusal)
