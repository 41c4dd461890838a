"""The rows of an export's files about what happened in the markets. At most one is in memory at a time."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Any

from sqlalchemy import literal, select

from hybridmarket.engine import SIDES, SOURCE_PREFIX, TRADER_KINDS, Close, Extend, Order, Revise, SetAutopilot
from hybridmarket.engine.traders import probabilities
from hybridmarket.live.ledger import records
from hybridmarket.live.ledger.answers import stated_in
from hybridmarket.live.ledger.moves import own_price
from hybridmarket.live.ledger.positions import positions_in
from hybridmarket.live.ledger.relations import markets
from hybridmarket.live.ledger.specs import UNFINISHED
from hybridmarket.live.ledger.steps import steps_after
from hybridmarket.live.ledger.views import as_belief, views_in
from hybridmarket.live.outcomes import belief_of, shown_outcome
from hybridmarket.store.tables.studies import item_markets, items
from hybridmarket.studies.export.cells import belief_cell, text_cell, time_cell
from hybridmarket.studies.export.snapshot import Lines, Rows, Snapshot, took_part
from hybridmarket.studies.items.markets import study_markets


def _or_empty(value: object) -> object:
    return "" if value is None else value


class MarketFiles(Snapshot):
    @cached_property
    def _opened(self) -> list[str]:
        return list(self._connection.scalars(study_markets(self._study.id, markets.c.id).where(markets.c.opened)))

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
                answered = select(took_part(literal(person), literal(market_id)))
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

    def inputs(self) -> Lines:
        return Lines(chain.from_iterable(map(self._inputs_of, self._opened)))

    def _inputs_of(self, market_id: str) -> Iterator[str]:
        market = text_cell(market_id)
        for seq, at_us, given in records.inputs(self._connection, market_id):
            event = f"{market},{seq},{at_us},{given.type}"
            if isinstance(given, Order | SetAutopilot):
                order, pilot = ",,", ","
                if isinstance(given, Order):
                    shares = -given.shares if given.sell else given.shares
                    order = f"{_or_empty(given.side)},{shares},{_or_empty(given.limit_micros)}"
                if given.pilot:
                    pilot = f"{belief_cell(given.pilot.probability)},{_or_empty(given.pilot.cap_micros)}"
                person = text_cell(self._names.get(given.person, given.person))
                yield f"{event},{person},{_or_empty(given.stake_micros)},{order},{pilot},"
            elif isinstance(given, Revise):
                yield f"{event},{text_cell(SOURCE_PREFIX + given.source)},,,,,{belief_cell(given.probability)},,"
            elif isinstance(given, Extend | Close):
                yield f"{event},,,,,,,,{given.closes_us if isinstance(given, Extend) else ''}"

    def order_terms(self) -> Rows:
        """Apart from the inputs, whose columns are fixed by the hashes that have been registered."""
        for market_id in self._opened:
            for seq, _, order in records.inputs(self._connection, market_id, plain_orders=False):
                if isinstance(order, Order):
                    terms = belief_cell(order.probability), int(order.switch), order.max_loss_micros
                    if terms != (None, 0, None):
                        yield market_id, seq, *terms

    def trades(self) -> Lines:
        return Lines(chain.from_iterable(map(self._trades_of, self._opened)))

    def _trades_of(self, market_id: str) -> Iterator[str]:
        if not len(made := records.all_trades(self._connection, market_id)):
            return
        names = [text_cell(self._names.get(name, name)) for name in records.trader_ids(self._connection, market_id)]
        market, outcomes = text_cell(market_id), records.market_state(self._connection, market_id).outcomes
        sides = SIDES if outcomes.kind == "yes_no" else range(outcomes.count)
        for first in range(0, len(made), 1_000):
            for seq, at_us, cost, price, shares, trader, kind, side in made[first : first + 1_000].tolist():
                yield (
                    f"{market},{seq},{at_us},{names[trader]},{TRADER_KINDS[kind]},"
                    f"{sides[side]},{shares},{cost},{own_price(outcomes, side, price)}"
                )

    def positions(self) -> Rows:
        for row in chain.from_iterable(positions_in(self._connection, market_id) for market_id in self._opened):
            account = (row.stake_micros, row.cash_micros, row.yes, row.no, row.orders, row.payout_micros)
            yield row.market_id, self._names[row.participant_id], *account, belief_cell(row.shares)

    def _forecasts(self) -> Iterator[Any]:
        return chain.from_iterable(stated_in(self._connection, market_id) for market_id in self._opened)

    def forecasts(self) -> Lines:
        return Lines(
            f"{text_cell(row.market_id)},{text_cell(self._names[row.participant_id])},{time_cell(row.clock_us)},"
            f"{belief_cell(row.probabilities or row.probability)},{row.private:d},"
            f"{belief_cell(row.prices or row.price)}"
            for row in self._forecasts()
        )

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
