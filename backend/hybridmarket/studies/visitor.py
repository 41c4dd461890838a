"""A participant on their own pages, and the checks that each of those pages makes first."""

from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import Connection, Row, Select, and_, select

from hybridmarket.errors import Forbidden
from hybridmarket.live import price_visible
from hybridmarket.store.tables.ledger import answers, markets, positions
from hybridmarket.store.tables.studies import item_exclusions, item_markets, items, participants
from hybridmarket.studies.design import Shows
from hybridmarket.studies.item_rows import market_rows
from hybridmarket.studies.participant import Participant, practice_of
from hybridmarket.studies.participant_schemas import Step
from hybridmarket.studies.study import Study, load_study

_WHY_HELD: dict[Step, str] = {
    "consent": "Please give your consent first.",
    "instructions": "Please read the instructions first.",
    "practice_questions": "Please answer the practice questions first.",
    "withdrawn": "You have withdrawn from this study.",
    "excluded": "You are no longer part of this study.",
}


@dataclass(frozen=True, slots=True)
class Visitor:
    person: Participant
    study: Study
    practice: list[float]

    @classmethod
    def of(cls, connection: Connection, person: Participant) -> Self:
        practice = practice_of(connection, participants.c.id == person.id)[person.id]
        return cls(person, load_study(connection, person.study_id), practice)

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

    def all_markets(self) -> Select[*tuple[Any, ...]]:
        """The markets of their arm, but for items that they are excluded from, with their own part in each."""
        me = self.person.id
        barred = select(item_exclusions.c.item_id).where(item_exclusions.c.participant_id == me)
        return (
            market_rows(self.study.id)
            .add_columns(
                *answers.c["probability", "private_probability"],
                *positions.c["stake_micros", "cash_micros", "yes", "no", "payout_micros"],
            )
            .outerjoin(answers, and_(answers.c.market_id == markets.c.id, answers.c.participant_id == me))
            .outerjoin(positions, and_(positions.c.market_id == markets.c.id, positions.c.participant_id == me))
            .where(item_markets.c.arm == self.person.arm, items.c.id.not_in(barred))
        )

    def opened_markets(self) -> Select[*tuple[Any, ...]]:
        """The ones that they may look at: nobody reads a question before its market opens."""
        return self.all_markets().where(markets.c.opened_at_us.is_not(None))


def visible_price(row: Row[*tuple[Any, ...]]) -> float | None:
    """The price of one of a visitor's markets, if they may see it now."""
    return row.price if price_visible(row.price_view, row.status, row.probability is not None) else None


def require_shown(shown: bool, what: str) -> None:
    if not shown:
        raise Forbidden("not_shown", f"This study does not show {what}.")
