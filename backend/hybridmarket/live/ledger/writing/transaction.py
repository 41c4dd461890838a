"""One transaction on a study's markets: the rules of their life, from creation to resolution."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection

from hybridmarket.engine import MICROS, Bots, Extend, Revise, Source
from hybridmarket.errors import Conflict, Refusal
from hybridmarket.forecasting import Forecast
from hybridmarket.live.ledger.forecasts import save_forecast
from hybridmarket.live.ledger.specs import RUNNING, UNFINISHED, Access, MarketSpec, clock_of
from hybridmarket.live.ledger.steps import Step, next_step_us
from hybridmarket.live.ledger.views import add_view
from hybridmarket.live.ledger.writing import market_rows, people, transitions
from hybridmarket.live.ledger.writing.backlog import Plan
from hybridmarket.live.ledger.writing.cache import StudyCache
from hybridmarket.live.ledger.writing.locked import LockedStudy
from hybridmarket.live.ledger.writing.markets import Brief
from hybridmarket.live.ledger.writing.quorums import is_answered
from hybridmarket.live.outcomes import Label, outcome_text, stored_outcomes
from hybridmarket.store.bulk import AnyRow

MAX_EXTENSION_SECONDS = 5 * 366 * 86_400
_LATE_US = 5 * MICROS  # A closing handled later than this is shown to the admin.
_VISITS_AT_ONCE = 25  # The others can wait for the scheduler's next turn, since an order brings its own market on.


class Transaction(LockedStudy):
    """A study's markets, locked and brought up to the present. `Exchange.transaction` gives one.

    `open`, `pause`, `resume`, `extend` and `close` pass over markets whose status does not fit,
    so each can be given a whole study, and can be repeated. Work on more than a few markets, and all that is
    asked for after it, goes into the backlog: it is done by the end of `Exchange.transaction`, and not before.
    """

    def __init__(self, connection: Connection, row: AnyRow, cache: StudyCache) -> None:
        super().__init__(connection, row, cache)
        self.closed_any = False
        if self.due_at_us is not None and self.due_at_us <= self.now_us and not self.backlog.halts:
            self._run_due()

    @property
    def any_opened(self) -> bool:
        """Then the study has begun, even if the clock has since been set back to before its opening."""
        return self.markets.any_opened()

    def work(self, plan: Plan | None = None) -> None:
        """Do the next part of the backlog."""
        self.backlog.work(self, plan)
        if not self.deleted:
            self._open_round()

    def create(self, specs: Sequence[MarketSpec]) -> None:
        if specs:
            numbered = enumerate(specs, start=self.markets.next_number())
            version = self.journal.version
            self.insert([market_rows.new_market(spec, self.study_id, number, version) for number, spec in numbered])
            self._open_round()

    def discard(self, market_ids: Iterable[str]) -> None:
        """Remove markets that have not opened."""
        transitions.discard(self, list(market_ids))

    def delete(self) -> None:
        transitions.delete_ledgers(self, list(self.markets))
        transitions.delete_rest(self, [None])

    def set_access(self, given: Iterable[Access]) -> None:
        """Say what people may see and trade. Their autopilots stop wherever they may trade no longer."""
        changed = {each.participant_id: each for each in given if each != self.access.get(each.participant_id)}
        if changed and people.save_access(self, changed):
            self.close_answered(self.markets.waiting_for_answers())

    def expect(self, people_asked: Mapping[str, float]) -> None:
        """Say how many people pending markets will be put to, so that each opens with the depth for them."""
        transitions.expect(self, list(people_asked.items()))

    def note_practice(self, person: str, question: int, probability: float, answer: bool) -> None:
        """A person's probability for a question whose answer is known, which counts in their record."""
        self.add_steps(
            Step(arm, "practice", None, person, question, probability, int(answer)) for arm in self.access[person].arms
        )

    def store_forecasts(self, found: Mapping[str, Forecast | None]) -> None:
        """Another node may have come first, and then its forecast stands."""
        for state in self.markets.states(found):
            if state.forecast_due:
                self.journal.changed = True
                save_forecast(self.connection, state, found[state.id], self.journal.version)

    def start(self, at: datetime | None = None) -> None:
        """Let rounds open by themselves, from now or from a later time."""
        self.starts_at_us = self.now_us if at is None else clock_of(at)
        self.touch()
        self._open_round()

    def hold(self) -> None:
        """Open nothing more until `start`."""
        self.starts_at_us = None
        self.touch()

    def open(self, market_ids: Iterable[str]) -> None:
        transitions.open_markets(self, list(market_ids))

    def release(self, market_ids: Iterable[str]) -> None:
        """Let markets that were held open with their round. A voiding may yet be undone."""
        transitions.release(self, list(market_ids))
        self._open_round()

    def schedule(self, market_ids: Iterable[str], open_at_us: int | None, close_at_us: int | None) -> None:
        """Move markets' dates. Of those that have opened, only the ones still running change, and only their close."""
        for loaded in self.having(market_ids, *UNFINISHED, "void"):
            state = loaded.state
            if state.opened_version is None:
                state.planned_open_at_us, state.planned_close_at_us = open_at_us, close_at_us
                self.await_dates(loaded)
            elif state.status in RUNNING and close_at_us is not None:
                state.planned_close_at_us = close_at_us
                self.journal.touch(loaded)
                closes_us = loaded.market.now_us + close_at_us - self.now_us
                if closes_us > loaded.market.closes_us and not state.keeps_duration:
                    self.apply(loaded, Extend(closes_us))
        self.journal.flush()
        self._open_round()

    def revise(self, market_ids: Iterable[str], view: Revise, reason: str) -> None:
        """A source's view is an input to a market that runs, and part of the opening of one that is pending."""
        for loaded in self.having(market_ids, *UNFINISHED):
            seq = trader = None
            if loaded.state.status == "pending":
                sources = {source.name: source for source in loaded.market.spec.sources}
                sources[view.source] = Source(view.source, view.probability)
                self.reopen_with(loaded, replace(loaded.market.spec, sources=tuple(sources.values())))
            else:
                seq, trader = self.apply(loaded, view).seq, loaded.market.sources[view.source]
                self.touch()
            add_view(self.connection, loaded.state.id, view, reason, self.now_us, seq, trader)
        self.journal.flush()

    def change_bots(self, bots: Mapping[str, Bots]) -> None:
        """Give other bots to those of the markets that are pending."""
        for loaded in self.having(bots, "pending"):
            self.reopen_with(loaded, replace(loaded.market.spec, bots=bots[loaded.state.id]))
        self.journal.flush()

    def relabel(self, market_ids: Iterable[str], label: Label) -> None:
        """Give the outcome that is to resolve them at their close."""
        self.journal.changed = True
        for state in self.markets.states(market_ids):
            state.label, state.version = label, self.journal.version
            market_rows.save_label(self.connection, state)

    def pause(self, market_ids: Iterable[str]) -> None:
        transitions.pause(self, list(market_ids))

    def resume(self, market_ids: Iterable[str]) -> None:
        transitions.resume(self, list(market_ids))

    def extend(self, market_ids: Iterable[str], seconds: float) -> None:
        if not 0 < seconds <= MAX_EXTENSION_SECONDS:
            raise Refusal("bad_extension", "An extension must be more than zero and at most five years.")
        transitions.extend(self, [(market_id, round(seconds * MICROS)) for market_id in dict.fromkeys(market_ids)])

    def close(self, market_ids: Iterable[str]) -> None:
        """Hold the closing call, and resolve those with a known label. One that never opened is voided."""
        self._end([market for market in self.markets.briefs(market_ids) if market.status in UNFINISHED], {})

    def close_answered(self, market_ids: Iterable[str]) -> None:
        """Close those of the markets that were waiting only for everyone's answer, or for a quorum's."""
        waiting = [state.id for state in self.markets.states(market_ids) if state.close_when_answered or state.quorum]
        if done := [loaded.state.id for loaded in self.having(waiting, "open") if is_answered(self, loaded)]:
            self.close(done)

    def resolve(self, outcomes: Mapping[str, Label]) -> None:
        """Resolve all or none, closing those still running. One that was voided unopened stays so."""
        named, due, revealed = self.markets.briefs(outcomes), [], set()
        for market in named:
            outcome = outcome_text(stored_outcomes(market.outcomes), outcomes[market.id])
            if market.opened_version is None:
                if market.status == "pending" and outcome != "void":
                    raise Conflict("market_not_open", "A market that has not opened can only be voided.")
            elif market.outcome is None:
                due.append((market.id, outcome))
                if market.item and outcome != "void":
                    revealed.add(market.item)
            elif market.outcome != outcome:
                raise Conflict(
                    "already_resolved", f"A market is already resolved as {market.outcome}; undo that first."
                )
        arms = self.markets.of_items(revealed) if self.markets.any_having(*UNFINISHED) else ()
        if any(arm.status in UNFINISHED and arm.id not in outcomes for arm in arms):
            raise Conflict("item_still_trading", "Another arm still trades this item; close it, or resolve all arms.")
        self._close([market.id for market in named if market.status in UNFINISHED], {})
        transitions.settle(self, due)
        self._open_round()

    def undo(self, market_ids: Iterable[str]) -> None:
        """Take resolutions back. Stakes change only in markets that have not opened yet."""
        taken = {state.id: state for state in self.markets.states(market_ids) if state.status in ("resolved", "void")}
        unopened = [state for state in taken.values() if state.opened_version is None]
        arms = self.markets.of_items({state.item for state in unopened if state.item})
        if any(arm.status == "resolved" and arm.id not in taken for arm in arms):
            raise Conflict("item_resolved", "Another arm has resolved this item, so this market cannot open any more.")
        if any(state.past_closing_date(self.now_us) for state in unopened):
            raise Conflict("date_passed", "This market never opened and its closing date has passed; move that first.")
        if taken:
            transitions.undo(self, list(taken))
            transitions.recount(self, self.settlement.holders(taken))
            self._open_round()

    def _run_due(self) -> None:
        self.journal.changed = True
        started, ended, late_us, visited = self._started, [], {}, []
        for market in self.markets.due(self.now_us):
            ends_us = market.closes_at_us if market.status == "open" else market.planned_close_at_us
            if ends_us is None or ends_us > self.now_us or (market.status == "pending" and not started):
                visited.append(market.id)
                continue
            ended.append(market)
            if self.now_us - ends_us > _LATE_US:
                late_us[market.id] = self.now_us - ends_us
        for state in self.markets.states(visited[:_VISITS_AT_ONCE]):
            self.await_dates(self.load(state))
        self._end(sorted(ended, key=lambda market: market.number), late_us)
        self.due_at_us = self.markets.next_due_us()

    @property
    def _started(self) -> bool:
        return self.starts_at_us is not None and (self.starts_at_us <= self.now_us or self.any_opened)

    def _open_round(self) -> None:
        """Open the first unfinished round, and the markets whose own date has come. A backlog ends with this."""
        if self.backlog.pending or not self._started:
            return
        # By now its outcome may be known, so it must not open even for a moment.
        if missed := self.markets.missed(self.now_us):
            self.close(missed)
        else:
            self.open(self.markets.ready_to_open(self.now_us))

    def _end(self, unfinished: Sequence[AnyRow | Brief], late_us: Mapping[str, int]) -> None:
        self._close([market.id for market in unfinished], late_us)
        transitions.settle_by_labels(self, [market.id for market in unfinished if market.label is not None])
        self._open_round()

    def _close(self, market_ids: Sequence[str], late_us: Mapping[str, int]) -> None:
        if market_ids:
            self.closed_any = True
            step_us = next_step_us(self.connection, self.study_id, self.now_us)
            transitions.close(self, [(key, late_us.get(key, 0), step_us) for key in market_ids])
