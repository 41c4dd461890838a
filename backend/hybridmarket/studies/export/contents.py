"""The rows of an export's files, streamed from one snapshot of the database."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

from sqlalchemy import ColumnElement, Connection, Integer, Select, Table, cast, exists, func, literal, select

from hybridmarket.bots.outcomes import Options, Range
from hybridmarket.engine import SIDES, SOURCE_PREFIX, TRADER_KINDS, Close, Extend, Order, Revise, SetAutopilot
from hybridmarket.engine.traders import probabilities
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.answers import stated_in
from hybridmarket.live.ledger.moves import own_price
from hybridmarket.live.ledger.positions import positions_in
from hybridmarket.live.ledger.relations import has_answered, has_position, markets
from hybridmarket.live.ledger.specs import UNFINISHED
from hybridmarket.live.ledger.steps import steps_after
from hybridmarket.live.ledger.views import as_belief, views_in
from hybridmarket.live.outcomes import belief_of, shown_outcome
from hybridmarket.store.tables import studies as tables
from hybridmarket.store.tables.changes import changes_read, item_changes, last_visits
from hybridmarket.store.tables.studies import item_markets, items, participants
from hybridmarket.studies.design.schemas import PANEL_FIELDS, SurveyQuestion
from hybridmarket.studies.export.cells import belief_cell, time_cell
from hybridmarket.studies.export.details import common, exportable
from hybridmarket.studies.export.joined import person_by_item
from hybridmarket.studies.export.layout import OTHER_FILES, TABLES, Version
from hybridmarket.studies.items.markets import study_markets
from hybridmarket.studies.items.showing import shown_features
from hybridmarket.studies.mail.status import mail_history
from hybridmarket.studies.payments.batches import paid_cents
from hybridmarket.studies.payments.earnings import earnings, export_name
from hybridmarket.studies.people.asked import Asked
from hybridmarket.studies.study import Study

Rows = Iterator[tuple[object, ...]]


def _answered(person: ColumnElement[str], market_id: ColumnElement[str]) -> ColumnElement[bool]:
    return has_answered(person, market_id) | has_position(person, market_id)


def export_version(connection: Connection, study_id: str) -> Version:
    began_without = exists().where(markets.c.study_id == study_id, markets.c.forecast_afterwards)
    return 1 if connection.scalar(select(began_without)) else 2


class Contents:
    """Each table in `layout.TABLES` has the method of its name here. At most one market is in memory at a time."""

    def __init__(self, connection: Connection, study: Study, *, free_text: bool) -> None:
        self._connection, self._study, self._free_text = connection, study, free_text
        self.version = export_version(connection, study.id)
        self._arms = [arm.name for arm in study.design.arms]
        people = connection.execute(select(participants).filter_by(study_id=study.id)).all()
        self._names = {person.id: export_name(study, person.id) for person in people}
        self._people = sorted(people, key=lambda person: self._names[person.id])  # Never in the roster's order.
        self._withdrawn = {person.id for person in self._people if person.standing == "withdrawn"}

    def _stream(self, query: Select[*tuple[Any, ...]]) -> Iterator[Any]:
        yield from self._connection.execute(query.execution_options(yield_per=1_000))

    def _of_participants(self, table: Table, *columns: Any) -> list[Any]:
        query = select(table.c.participant_id, *columns).select_from(table).join(participants)
        rows = self._stream(query.filter_by(study_id=self._study.id))
        return sorted(rows, key=lambda row: (self._names[row.participant_id], *row))

    @cached_property
    def _opened(self) -> list[str]:
        return list(self._connection.scalars(study_markets(self._study.id, markets.c.id).where(markets.c.opened)))

    def settings(self) -> Iterator[bytes]:
        design = self._study.design.model_dump(mode="json", exclude=set(PANEL_FIELDS))
        forms = self._stream(select(tables.consent_forms).filter_by(study_id=self._study.id))
        settings = {"design": design, "consent_forms": {form.version: form.text for form in forms}}
        yield json.dumps(settings, indent=2, ensure_ascii=False).encode()

    def openings(self) -> Iterator[bytes]:
        for market_id in self._opened:
            yield b'{"market_id":"%s","opening":%s}\n' % (
                market_id.encode(),
                records.stored_opening(self._connection, market_id),
            )

    def results(self) -> Rows:
        query = study_markets(self._study.id, markets, items.c.item_id, item_markets.c.arm)
        for market in self._stream(query.where(markets.c.opened, markets.c.status.not_in(UNFINISHED))):
            each = market.forecasts or ()
            yield (
                *(
                    market.id,
                    market.item_id,
                    self._arms[market.arm],
                    belief_cell(belief_of(market.outcomes, market.forecasts)),
                    " ".join(map(str, each)),
                ),
                *(belief_cell(market.prices or market.price), market.forecast_method, int(market.forecast_afterwards)),
            )

    def answers(self) -> Rows:
        return person_by_item(self._connection, self._study, self._people, self._names)

    def steps(self) -> Rows:
        """What came after an arm's last close changes no forecast, and must change no hash."""
        steps = steps_after(self._connection, self._study.id)
        last_close = {step.arm: number for number, step in steps.items() if step.kind == "close"}
        closed = {step.market_id for step in steps.values() if step.kind == "close"}
        for number, (arm, kind, market_id, person, *values, at_us) in steps.items():
            if number > last_close.get(arm, 0):
                continue
            # As in `exclusions`, being kept from an item is told only of someone who answered it.
            if person and market_id:
                answered = select(_answered(literal(person), literal(market_id)))
                if market_id not in closed or not self._connection.scalar(answered):
                    continue
            yield (
                self._arms[int(arm)],
                time_cell(at_us or None),
                kind,
                market_id,
                person and self._names[person],
                *values,
            )

    def items(self) -> Rows:
        columns = items.c["item_id", "round", "question", "description", "bots_forecast", "bots_forecasts"]
        rows = self._stream(select(*columns).filter_by(study_id=self._study.id).order_by(items.c.number))
        return ((*row, belief_cell(each or one)) for *row, one, each in rows)

    def _asked(self, *columns: Any) -> Select[*tuple[Any, ...]]:
        """An item that was voided unopened may yet get new dates, and that must change no hash."""
        asked = study_markets(self._study.id, items.c.id).where(markets.c.opened | markets.c.unfinished)
        chosen = items.c.id.in_(asked.order_by(None).correlate(None))
        return select(items.c.item_id, *columns).select_from(items).where(chosen).order_by(items.c.number)

    def terms(self) -> Rows:
        rows = self._stream(self._asked(*items.c["opens_at", "closes_at", "criteria"]))
        return (
            (item, time_cell(opens_at), time_cell(closes_at), criteria) for item, opens_at, closes_at, criteria in rows
        )

    def corrections(self) -> Rows:
        number = func.row_number().over(partition_by=items.c.id, order_by=item_changes.c.id)
        query = self._asked(number, *item_changes.c["changed_at", "field", "before", "after", "while_open"])
        for item, place, at, *change, while_open in self._stream(query.join(item_changes).order_by(item_changes.c.id)):
            yield item, place, time_cell(at), *change, int(while_open)

    def options(self) -> Rows:
        query = study_markets(self._study.id, items.c.item_id, markets.c.outcomes).where(item_markets.c.arm == 0)
        for item, outcomes in self._stream(query):
            if isinstance(outcomes, Options):
                yield from ((item, *option, None, None, None) for option in enumerate(outcomes.names))
            elif isinstance(outcomes, Range):
                for place, ends in enumerate(pairwise(outcomes.edges.tolist())):
                    yield item, place, None, *ends, outcomes.unit

    def features(self) -> Rows:
        query = (
            select(*items.c["item_id", "features", "shown"]).filter_by(study_id=self._study.id).order_by(items.c.number)
        )
        for item, features, shown in self._stream(query):
            seen = shown_features(features, shown)
            yield from ((item, name, value, int(name in seen)) for name, value in features.items())

    def topics(self) -> Rows:
        query = select(items.c.item_id, items.c.topics).filter_by(study_id=self._study.id).order_by(items.c.number)
        return ((item, topic) for item, topics in self._stream(query) for topic in topics or ())

    def selection(self) -> Rows:
        query = select(items.c.item_id, cast(items.c.picked_by_doubt, Integer), items.c.model_id)
        return self._stream(query.filter_by(study_id=self._study.id).order_by(items.c.number))

    def markets(self) -> Rows:
        for market in self._stream(study_markets(self._study.id, markets, items.c.item_id, item_markets.c.arm)):
            yield (
                *(market.id, market.item_id, self._arms[market.arm], records.opening(self._connection, market.id).seed),
                *(time_cell(market.opened_at), time_cell(market.closed_at)),
                *(
                    belief_cell(market.opening_prices or market.opening_price),
                    belief_cell(market.prices or market.price),
                ),
                *(int(market.scored), market.people, market.trades),
            )

    def outcomes(self) -> Rows:
        query = study_markets(self._study.id, *markets.c["id", "outcomes", "outcome"])
        rows = self._stream(query.where(markets.c.outcome.is_not(None)))
        return ((market_id, shown_outcome(outcomes, outcome)) for market_id, outcomes, outcome in rows)

    def inputs(self) -> Rows:
        for market_id in self._opened:
            for seq, at_us, given in records.inputs(self._connection, market_id):
                event = market_id, seq, at_us
                if isinstance(given, Order | SetAutopilot):
                    order: tuple[object, ...] = (None, None, None)
                    if isinstance(given, Order):
                        order = (given.side, -given.shares if given.sell else given.shares, given.limit_micros)
                    pilot = (
                        (belief_cell(given.pilot.probability), given.pilot.cap_micros) if given.pilot else (None, None)
                    )
                    person = self._names.get(given.person, given.person)
                    yield (*event, given.type, person, given.stake_micros, *order, *pilot, None)
                elif isinstance(given, Revise):
                    view = " ".join(map(str, stated)) if isinstance(stated := given.probability, tuple) else stated
                    yield (*event, given.type, SOURCE_PREFIX + given.source, *[None] * 4, view, None, None)
                elif isinstance(given, Extend | Close):
                    yield (*event, given.type, *[None] * 7, given.closes_us if isinstance(given, Extend) else None)

    def order_terms(self) -> Rows:
        """Apart from the inputs, whose columns are fixed by the hashes that have been registered."""
        for market_id in self._opened:
            for seq, _, order in records.inputs(self._connection, market_id, plain_orders=False):
                if isinstance(order, Order):
                    terms = belief_cell(order.probability), int(order.switch), order.max_loss_micros
                    if terms != (None, 0, None):
                        yield market_id, seq, *terms

    def trades(self) -> Rows:
        for market_id in self._opened:
            names = [self._names.get(name, name) for name in records.trader_ids(self._connection, market_id)]
            outcomes = records.market_state(self._connection, market_id).outcomes
            sides = SIDES if outcomes.kind == "yes_no" else range(outcomes.count)
            made = records.all_trades(self._connection, market_id)
            for first in range(0, len(made), 1_000):
                for seq, at_us, cost, price, shares, trader, kind, side in made[first : first + 1_000].tolist():
                    deal = sides[side], shares, cost, own_price(outcomes, side, price)
                    yield market_id, seq, at_us, names[trader], TRADER_KINDS[kind], *deal

    def positions(self) -> Rows:
        for row in chain.from_iterable(positions_in(self._connection, market_id) for market_id in self._opened):
            account = (row.stake_micros, row.cash_micros, row.yes, row.no, row.orders, row.payout_micros)
            yield row.market_id, self._names[row.participant_id], *account, belief_cell(row.shares)

    def _forecasts(self) -> Iterator[Any]:
        return chain.from_iterable(stated_in(self._connection, market_id) for market_id in self._opened)

    def forecasts(self) -> Rows:
        for row in self._forecasts():
            person = self._names[row.participant_id]
            said, seen = belief_cell(row.probabilities or row.probability), belief_cell(row.prices or row.price)
            yield row.market_id, person, time_cell(row.clock_us), said, int(row.private), seen

    def rationales(self) -> Rows:
        for row in self._forecasts() if self._free_text else ():
            if row.rationale and row.participant_id not in self._withdrawn:
                yield row.market_id, self._names[row.participant_id], time_cell(row.clock_us), row.rationale

    def sources(self) -> Rows:
        query = study_markets(self._study.id, markets.c.id, items.c.reasons).where(markets.c.opened)
        for market_id, reasons in self._connection.execute(query).all():
            sent = views_in(self._connection, market_id)
            reasons = reasons | {row.source: row.reason for row in sent if row.seq is None}
            opening = records.opening(self._connection, market_id)
            views = [(each.name, None, each.probability, reasons.get(each.name)) for each in opening.sources]
            views += [(row.source, row.seq, as_belief(row.probability), row.reason) for row in sent if row.seq]
            for source, seq, belief, reason in views:
                yield market_id, source, seq, " ".join(map(str, probabilities(belief))), reason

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
            _answered(table.c.participant_id, item_markets.c.market_id),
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

    def codebook(self) -> Rows:
        yield from ((file, *column) for file, columns in TABLES.items() for column in columns.items())
        yield from ((file, None, meaning) for file, meaning in OTHER_FILES.items())
