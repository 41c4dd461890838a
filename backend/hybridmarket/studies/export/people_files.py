"""The rows of an export's files about the people."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Table, exists, func, select

from hybridmarket.live.ledger.relations import markets
from hybridmarket.store.tables import studies as tables
from hybridmarket.store.tables.changes import changes_read, item_changes, last_visits
from hybridmarket.store.tables.studies import item_markets, items, participants
from hybridmarket.studies.design.schemas import SurveyQuestion
from hybridmarket.studies.export.cells import time_cell
from hybridmarket.studies.export.details import common, exportable
from hybridmarket.studies.export.joined import person_by_item
from hybridmarket.studies.export.snapshot import Rows, Snapshot, took_part
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.mail.status import mail_history
from hybridmarket.studies.payments.batches import paid_cents
from hybridmarket.studies.payments.earnings import earnings
from hybridmarket.studies.people.asked import Asked


class PeopleFiles(Snapshot):
    def _of_participants(self, table: Table, *columns: Any) -> list[Any]:
        query = select(table.c.participant_id, *columns).select_from(table).join(participants)
        rows = self._stream(query.filter_by(study_id=self._study.id))
        return sorted(rows, key=lambda row: (self._names[row.participant_id], *row))

    def answers(self) -> Rows:
        return person_by_item(self._connection, self._study, self._people, self._names)

    def participants(self) -> Rows:
        staying = [person for person in self._people if person.id not in self._withdrawn]
        languages = common({each.id: each.language for each in staying if each.language}, free_text=self._free_text)
        zones = common({each.id: each.time_zone for each in staying if each.time_zone}, free_text=self._free_text)
        for person in self._people:
            yield (
                *(self._names[person.id], self._arms[person.arm], person.source, person.standing),
                *(
                    time_cell(person.joined_at),
                    person.consent_version,
                    time_cell(person.consented_at),
                    time_cell(person.finished_at),
                ),
                *(languages.get(person.id), zones.get(person.id)),
            )

    def roster(self) -> Rows:
        query = select(tables.roster).join(participants).where(participants.c.study_id == self._study.id)
        rows = [row for row in self._stream(query) if row.details and row.participant_id not in self._withdrawn]
        details = {row.participant_id: row.details for row in rows}
        names = {row.participant_id: row.name or (row.email or "").partition("@")[0] for row in rows}
        cells = exportable(details, names, free_text=self._free_text)
        return iter(sorted((self._names[person], *cell) for person, *cell in cells))

    def asked(self) -> Rows:
        """With the items that they were excluded from, whose absence would mark them as `exclusions` avoids doing."""
        if self._study.design.has_shares:
            asked = Asked(self._connection, self._study.id)
            names = dict(self._connection.execute(study_markets(self._study.id, markets.c.id, items.c.item_id)).all())
            for person in self._people:
                yield from ((self._names[person.id], names[key]) for key in asked.markets(person.id, with_barred=True))

    def visits(self) -> Rows:
        for person, *times in self._of_participants(last_visits, *last_visits.c["seen_at", "seen_before_at"]):
            yield self._names[person], *map(time_cell, times)

    def mail(self) -> Rows:
        events = mail_history(self._connection, self._study.id)
        return iter(sorted((self._names[who], at.date().isoformat(), event) for who, at, event in events))

    def corrections_read(self) -> Rows:
        read = changes_read.c
        name = select(items.c.item_id).where(items.c.id == read.item_row_id).scalar_subquery()
        up_to = item_changes.c.item_row_id == read.item_row_id, item_changes.c.id <= read.change_id
        number = select(func.count()).where(*up_to).correlate(changes_read).scalar_subquery()
        return ((self._names[person], *row) for person, *row in self._of_participants(changes_read, name, number))

    def exclusions(self) -> Rows:
        """Being kept from an item marks its author, so by default only those that change the report are listed."""
        table = tables.item_exclusions
        name = select(items.c.item_id).where(items.c.id == table.c.item_row_id).scalar_subquery()
        answered = exists().where(
            item_markets.c.item_row_id == table.c.item_row_id,
            took_part(table.c.participant_id, item_markets.c.market_id),
        )
        rows = self._of_participants(table, name, answered)
        return ((self._names[person], item) for person, item, counts in rows if counts or self._free_text)

    def practice_answers(self) -> Rows:
        table = tables.practice_answers
        for person, *answer in self._of_participants(table, table.c.number, table.c.probability):
            yield self._names[person], *answer

    def entry_answers(self) -> Rows:
        return self._survey(tables.entry_answers, self._study.design.entry_questions)

    def exit_answers(self) -> Rows:
        return self._survey(tables.exit_answers, self._study.design.exit_questions)

    def _survey(self, table: Table, questions: Sequence[SurveyQuestion]) -> Rows:
        choices = {number: question.choices for number, question in enumerate(questions)}
        for person, number, answer in self._of_participants(table, table.c.number, table.c.answer):
            if person not in self._withdrawn and (self._free_text or answer in choices.get(number, ())):
                yield self._names[person], number, answer

    def payments(self) -> Rows:
        paid = paid_cents(self._connection, self._study.id)
        everyone = earnings(self._connection, self._study)
        for earned in sorted(everyone, key=lambda earned: self._names[earned.participant_id]):
            person = earned.participant_id
            yield (
                *(self._names[person], earned.trades, earned.multiple, earned.drawn_item_id),
                *(earned.fee_cents, earned.bonus_cents, paid.get((person, "fee"), 0), paid.get((person, "bonus"), 0)),
            )
