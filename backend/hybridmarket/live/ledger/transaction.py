"""One transaction on a study's markets: their whole life, from creation to resolution."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, fields, replace
from datetime import datetime

from sqlalchemy import Connection, bindparam, insert, select, update

from hybridmarket.engine import (
    MICROS,
    Bots,
    Close,
    Entry,
    Extend,
    Input,
    Open,
    Resolve,
    Revise,
    SetAutopilot,
    Source,
)
from hybridmarket.errors import Conflict, Refusal
from hybridmarket.forecasting import Forecast
from hybridmarket.live.ledger import market_rows
from hybridmarket.live.ledger.answers import answered_with_price
from hybridmarket.live.ledger.cache import LoadedMarket, StudyCache
from hybridmarket.live.ledger.events import add_events
from hybridmarket.live.ledger.forecasts import mark_due, save_forecast
from hybridmarket.live.ledger.journal import Journal
from hybridmarket.live.ledger.records import no_such_market
from hybridmarket.live.ledger.settlement import Settlement
from hybridmarket.live.ledger.specs import (
    RUNNING,
    UNFINISHED,
    Access,
    MarketSpec,
    MarketState,
    Status,
    clock_of,
    instant,
)
from hybridmarket.live.ledger.steps import Step, access_steps, add_steps
from hybridmarket.live.ledger.turnout import sized_for, turnouts
from hybridmarket.live.ledger.views import add_view
from hybridmarket.live.outcomes import Label, for_engine, outcome_text, place_of
from hybridmarket.store import new_id, upsert
from hybridmarket.store.bulk import AnyRow, Bulk
from hybridmarket.store.database import clock_us
from hybridmarket.store.tables import ledger

MAX_EXTENSION_SECONDS = 5 * 366 * 86_400
_LATE_US = 5 * MICROS  # A closing handled later than this is shown to the admin.
_SHORTEST_US = 1_000
_SAVE_LOCK = update(ledger.study_locks).where(ledger.study_locks.c.study_id == bindparam("id"))

_SAVE_PEOPLE_ASKED = Bulk.update(ledger.markets, "id", ("people_asked", "version"))


class Transaction:
    """A study's markets, locked and brought up to the present. `Exchange.transaction` gives one.

    `open`, `pause`, `resume`, `extend` and `close` pass over markets whose status does not fit,
    so each can be given a whole study, and can be repeated.
    """

    def __init__(self, connection: Connection, row: AnyRow, cache: StudyCache) -> None:
        self.connection = connection
        self.study_id: str = row.study_id
        self.epoch: str = row.epoch
        self.now_us = clock_us(connection)
        self.starts_at_us: int | None = row.starts_at_us
        self.markets, self.access = cache.markets, cache.access
        self.journal = Journal(connection, row.version + 1)
        self.settlement = Settlement(connection, self.study_id, self.markets)
        self.deleted = self.closed_any = False
        self._cache = cache
        self._notices = 0
        cache.catch_up(connection, self.study_id, row.version)
        if row.due_at_us is not None and row.due_at_us <= self.now_us:
            self._run_due()

    @property
    def now(self) -> datetime:
        return instant(self.now_us)

    @property
    def any_opened(self) -> bool:
        """Then the study has begun, even if the clock has since been set back to before its opening."""
        return any(state.opened_version is not None for state in self.markets.values())

    def create(self, specs: Sequence[MarketSpec]) -> None:
        first = max((state.number + 1 for state in self.markets.values()), default=0)
        made = [
            market_rows.new_market(spec, self.study_id, number, self.journal.version)
            for number, spec in enumerate(specs, start=first)
        ]
        if made:
            self.journal.changed = True
            for loaded in made:
                loaded.state.due_at_us = loaded.state.next_date_us(self.now_us)
            self.markets |= {loaded.state.id: loaded.state for loaded in made}
            self._cache.loaded |= {loaded.state.id: loaded for loaded in made}
            market_rows.insert_markets(self.connection, made)
            self._open_round()

    def discard(self, market_ids: Iterable[str]) -> None:
        """Remove markets that have not opened."""
        doomed = [market_id for market_id in market_ids if self.state(market_id).opened_version is None]
        if doomed:
            self.journal.changed = True
            market_rows.delete_unopened(self.connection, doomed)
            # No version can show a row that is gone, so every node starts afresh.
            self.connection.execute(_SAVE_LOCK, {"id": self.study_id, "epoch": new_id()})
            for market_id in doomed:
                del self.markets[market_id]

    def set_access(self, given: Iterable[Access]) -> None:
        """Say what people may see and trade. Their autopilots stop wherever they may trade no longer."""
        changed = {
            access.participant_id: access for access in given if access != self.access.get(access.participant_id)
        }
        if not changed:
            return
        known = changed.keys() & self.access.keys()
        restarted = [key for key in known if changed[key].starting_reputation != self.access[key].starting_reputation]
        self.journal.changed = True
        self._add_steps(
            step
            for key, access in changed.items()
            for step in access_steps(self.access.get(key) or replace(access, barred=()), access, self.markets)
        )
        self.access |= changed
        add = upsert(self.connection, ledger.traders).values(study_id=self.study_id, version=self.journal.version)
        replaced = {name: add.excluded[name] for name in ("version", *(field.name for field in fields(Access)))}
        self.connection.execute(
            add.on_conflict_do_update(index_elements=["participant_id"], set_=replaced),
            [asdict(access) | {"reputation": access.starting_reputation} for access in changed.values()],
        )
        if known:
            self.settlement.recount(ledger.traders.c.participant_id.in_(restarted))
            self._ground_autopilots(known)
            self.close_answered(self.markets)

    def expect(self, people_asked: Mapping[str, float]) -> None:
        """Say how many people pending markets will be put to, so that each opens with the depth for them."""
        changed = [self.state(key) for key, people in people_asked.items() if people != self.state(key).people_asked]
        for state in changed:
            self.journal.changed = True
            state.people_asked, state.version = people_asked[state.id], self.journal.version
        _SAVE_PEOPLE_ASKED.run(self.connection, [(state.id, state.people_asked, state.version) for state in changed])

    def note_practice(self, person: str, question: int, probability: float, answer: bool) -> None:
        """A person's probability for a question whose answer is known, which counts in their record."""
        self._add_steps(
            Step(arm, "practice", None, person, question, probability, int(answer)) for arm in self.access[person].arms
        )

    def store_forecasts(self, found: Mapping[str, Forecast | None]) -> None:
        """Another node may have come first, and then its forecast stands."""
        for market_id, forecast in found.items():
            if (state := self.markets[market_id]).forecast_due:
                self.journal.changed = True
                save_forecast(self.connection, state, forecast, self.journal.version)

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
        came, opened = turnouts(self.markets.values()), []
        for loaded in self._having(market_ids, "pending"):
            state = loaded.state
            sized = sized_for(loaded.market.spec, came.get(state.arm), state.people_asked)
            if state.lasts_until_us is not None:  # Visits are spread over the duration, so weeks cost no more.
                seconds = max(state.lasts_until_us - self.now_us, _SHORTEST_US) / MICROS
                sized = replace(sized, settings=sized.settings.replaced(duration_seconds=seconds))
            if sized.settings != loaded.market.settings:
                self._reopen_with(loaded, sized)
            state.status, state.opened_version = "open", self.journal.version
            state.opened_at_us = state.origin_us = self.now_us
            self.journal.record(loaded, loaded.market.open(), self.now_us)
            opened.append(state)
        self.journal.flush()
        add_events(self.connection, "opened", opened, self.now_us)

    def release(self, market_ids: Iterable[str]) -> None:
        """Let markets that were held open with their round. A voiding may yet be undone."""
        for loaded in self._having(market_ids, "pending", "void"):
            loaded.state.held = False
            self.journal.touch(loaded)
        self._open_round()

    def schedule(self, market_ids: Iterable[str], open_at_us: int | None, close_at_us: int | None) -> None:
        """Move markets' dates. Of those that have opened, only the ones still running change, and only their close."""
        for loaded in self._having(market_ids, *UNFINISHED, "void"):
            state = loaded.state
            if state.opened_version is None:
                state.planned_open_at_us, state.planned_close_at_us = open_at_us, close_at_us
                self._await_dates(loaded)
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
        for loaded in self._having(market_ids, *UNFINISHED):
            seq = trader = None
            if loaded.state.status == "pending":
                sources = {source.name: source for source in loaded.market.spec.sources}
                sources[view.source] = Source(view.source, view.probability)
                self._reopen_with(loaded, replace(loaded.market.spec, sources=tuple(sources.values())))
            else:
                seq, trader = self.apply(loaded, view).seq, loaded.market.sources[view.source]
                self.touch()
            add_view(self.connection, loaded.state.id, view, reason, self.now_us, seq, trader)
        self.journal.flush()

    def change_bots(self, bots: Mapping[str, Bots]) -> None:
        """Give other bots to those of the markets that are pending."""
        for loaded in self._having(bots, "pending"):
            self._reopen_with(loaded, replace(loaded.market.spec, bots=bots[loaded.state.id]))
        self.journal.flush()

    def pause(self, market_ids: Iterable[str]) -> None:
        for loaded in self._having(market_ids, "open"):
            loaded.state.status = "paused"
            loaded.state.paused_at_us = (loaded.state.origin_us or 0) + loaded.market.now_us
            self.journal.touch(loaded)
        self.journal.flush()

    def resume(self, market_ids: Iterable[str]) -> None:
        for loaded in self._having(market_ids, "paused"):
            loaded.state.status, loaded.state.paused_at_us = "open", None
            loaded.state.origin_us = self.now_us - loaded.market.now_us
            self.journal.touch(loaded)
        self.journal.flush()

    def extend(self, market_ids: Iterable[str], seconds: float) -> None:
        if not 0 < seconds <= MAX_EXTENSION_SECONDS:
            raise Refusal("bad_extension", "An extension must be more than zero and at most five years.")
        for loaded in self._having(market_ids, *RUNNING):
            if loaded.state.planned_close_at_us is not None:
                loaded.state.planned_close_at_us += round(seconds * MICROS)
            self.apply(loaded, Extend(loaded.market.closes_us + round(seconds * MICROS)))
        self.journal.flush()

    def close(self, market_ids: Iterable[str]) -> None:
        """Hold the closing call, and resolve those with a known label. One that never opened is voided."""
        if ended := {state.item or state.id for state in self._close(market_ids) if state.label is not None}:
            ended -= self._unfinished_items()
            due = [s for s in self.markets.values() if (s.item or s.id) in ended and s.status == "closed"]
            self._settle({s.id: outcome_text(s.outcomes, s.label) for s in due if s.label is not None})
        self._open_round()

    def resolve(self, outcomes: Mapping[str, Label]) -> None:
        """Resolve all or none, closing those still running. One that was voided unopened stays so."""
        due: dict[str, str] = {}
        for market_id, given in outcomes.items():
            state = self.state(market_id)
            outcome = outcome_text(state.outcomes, given)
            if state.opened_version is None:
                if state.status == "pending" and outcome != "void":
                    raise Conflict("market_not_open", "A market that has not opened can only be voided.")
            elif state.outcome is None:
                due[market_id] = outcome
            elif state.outcome != outcome:
                raise Conflict("already_resolved", f"A market is already resolved as {state.outcome}; undo that first.")
        revealed = {self.markets[market_id].item for market_id, outcome in due.items() if outcome != "void"}
        if revealed & self._unfinished_items(but=outcomes):
            raise Conflict("item_still_trading", "Another arm still trades this item; close it, or resolve all arms.")
        self._close(outcomes)
        self._settle(due)
        self._open_round()

    def undo(self, market_ids: Iterable[str]) -> None:
        """Take resolutions back. Stakes change only in markets that have not opened yet."""
        taken = list(self._having(market_ids, "resolved", "void"))
        undone = {loaded.state.id for loaded in taken}
        revealed = {s.item for s in self.markets.values() if s.status == "resolved" and s.id not in undone} - {None}
        if any(loaded.state.opened_version is None and loaded.state.item in revealed for loaded in taken):
            raise Conflict("item_resolved", "Another arm has resolved this item, so this market cannot open any more.")
        if any(loaded.state.opened_version is None and loaded.state.past_closing_date(self.now_us) for loaded in taken):
            raise Conflict("date_passed", "This market never opened and its closing date has passed; move that first.")
        known = [loaded.state for loaded in taken if loaded.state.status == "resolved"]
        self._add_steps(Step(state.arm, "undo", state.id) for state in known)
        for loaded in taken:
            loaded.state.outcome = None
            if loaded.state.opened_version is None:
                loaded.state.status, loaded.state.late_us = "pending", 0
                self._await_dates(loaded)
            else:
                loaded.state.status = "closed"
                self.journal.record(loaded, loaded.market.apply(Resolve(None)), self.now_us)
        self.journal.flush()
        add_events(self.connection, "undone", [loaded.state for loaded in taken], self.now_us)
        if taken:
            self.settlement.unsettle([loaded.state.id for loaded in taken], self.journal.version)
            self._open_round()

    def announce(self, text: str) -> None:
        self._notify("announcement", text=text)

    def touch(self) -> None:
        """Tell every open page that something has changed which the socket does not carry."""
        self._notify("refresh")

    def disconnect(self, participant_ids: Iterable[str]) -> None:
        for participant_id in participant_ids:
            self._notify("disconnect", participant_id=participant_id)

    def delete(self) -> None:
        market_rows.delete_study(self.connection, self.study_id)
        self.deleted = True

    def state(self, market_id: str) -> MarketState:
        if market_id not in self.markets:
            raise no_such_market()
        return self.markets[market_id]

    def load(self, state: MarketState) -> LoadedMarket:
        """A market in the engine, after every visit that was due by now."""
        loaded = self._cache.load(self.connection, state)
        origin_us = state.origin_us or 0
        if entry := loaded.market.advance(state.by_closing_date(state.paused_at_us or self.now_us) - origin_us):
            self.journal.record(loaded, entry, origin_us + entry.at_us)
        return loaded

    def apply(self, loaded: LoadedMarket, given: Input, order_id: str | None = None) -> Entry:
        entry = loaded.market.apply(given)
        self.journal.record(loaded, entry, (loaded.state.origin_us or 0) + entry.at_us, order_id)
        return entry

    def close_answered(self, market_ids: Iterable[str]) -> None:
        """Close those of the markets that were waiting only for everyone's answer, or for a quorum's."""
        waiting = [key for key in market_ids if self.markets[key].close_when_answered or self.markets[key].quorum]
        if done := [loaded.state.id for loaded in self._having(waiting, "open") if self._is_answered(loaded)]:
            self.close(done)

    def finish(self) -> None:
        """Write what remains, and raise the version by which other nodes and the feed notice it."""
        self.journal.flush()
        if self.journal.changed and not self.deleted:
            due = [state.due_at_us for state in self.markets.values() if state.due_at_us is not None]
            if self.starts_at_us is not None and self.starts_at_us > self.now_us:
                due.append(self.starts_at_us)
            self._cache.version = self.journal.version
            values = {"starts_at_us": self.starts_at_us, "due_at_us": min(due, default=None)}
            self.connection.execute(_SAVE_LOCK, values | {"id": self.study_id, "version": self.journal.version})
        cached = self._cache.loaded
        for market_id in [key for key, loaded in cached.items() if loaded.state.status not in RUNNING]:
            del cached[market_id]

    def _having(self, market_ids: Iterable[str], *statuses: Status) -> Iterator[LoadedMarket]:
        states = [self.state(market_id) for market_id in dict.fromkeys(market_ids)]
        return (self.load(state) for state in states if state.status in statuses)

    def _run_due(self) -> None:
        self.journal.changed = True
        due = [s for s in self.markets.values() if s.due_at_us is not None and s.due_at_us <= self.now_us]
        ended = []
        for loaded in map(self.load, due):
            state = loaded.state
            self._await_dates(loaded)
            over = loaded.market.now_us >= loaded.market.closes_us or state.past_closing_date(self.now_us)
            if over and (state.status != "pending" or self._started):
                late_us = self.now_us - (state.closes_at_us or state.planned_close_at_us or 0)
                state.late_us = late_us if late_us > _LATE_US else 0
                ended.append(state.id)
        self.close(ended)

    def _await_dates(self, loaded: LoadedMarket) -> None:
        loaded.state.due_at_us = loaded.state.next_date_us(self.now_us)
        self.journal.touch(loaded)

    @property
    def _started(self) -> bool:
        return self.starts_at_us is not None and (self.starts_at_us <= self.now_us or self.any_opened)

    def _open_round(self) -> None:
        """Open the first unfinished round, and the markets whose own date has come."""
        if not self._started:
            return
        left = [state for state in self.markets.values() if state.status in UNFINISHED]
        # By now its outcome may be known, so it must not open even for a moment.
        if missed := [s.id for s in left if s.status == "pending" and s.past_closing_date(self.now_us)]:
            self.close(missed)
            return
        first = min((s.round for s in left if s.round is not None and s.planned_open_at_us is None), default=-1)
        self.open(
            s.id
            for s in left
            if s.status == "pending" and not s.held
            if (s.round == first if s.planned_open_at_us is None else s.planned_open_at_us <= self.now_us)
        )

    def _is_answered(self, loaded: LoadedMarket) -> bool:
        state = loaded.state

        def asked(access: Access) -> bool:
            return access.may_trade and access.belongs(state)

        def enough(stated: Iterable[str]) -> bool:
            came = {person for person in (*loaded.market.people, *stated) if asked(self.access[person])}
            if state.quorum and len(came) >= state.quorum:
                return True
            awaited = (access for person, access in self.access.items() if person not in came and asked(access))
            return state.close_when_answered and bool(came) and not any(awaited)

        # A private forecast only earns the sight of the price; the answer is still to come.
        return enough(loaded.answers) and (
            state.price_view != "after_forecast" or enough(answered_with_price(self.connection, state.id))
        )

    def _unfinished_items(self, but: Collection[str] = ()) -> set[str]:
        return {s.item for s in self.markets.values() if s.item and s.status in UNFINISHED and s.id not in but}

    def _close(self, market_ids: Iterable[str]) -> list[MarketState]:
        closed = []
        for loaded in self._having(market_ids, *UNFINISHED):
            state = loaded.state
            if state.status == "pending":
                state.status = state.outcome = "void"
                self.journal.touch(loaded)
            else:
                closes_at_us = (state.origin_us or 0) + self.apply(loaded, Close()).at_us
                state.status, state.paused_at_us, state.closes_at_us = "closed", None, closes_at_us
            closed.append(state)
        self.journal.flush()
        if traded := [state for state in closed if state.opened_version is not None]:
            self.closed_any = True
            mark_due(self.connection, traded)
            self._add_steps(Step(state.arm, "close", state.id) for state in traded)
        add_events(self.connection, "closed", traded, self.now_us)
        add_events(self.connection, "resolved", [state for state in closed if state.status == "void"], self.now_us)
        return closed

    def _settle(self, outcomes: Mapping[str, str]) -> None:
        paid = {key: for_engine(self.markets[key].outcomes, outcome) for key, outcome in outcomes.items()}
        for loaded in self._having(outcomes, "closed"):
            outcome = loaded.state.outcome = outcomes[loaded.state.id]
            loaded.state.status = "void" if outcome == "void" else "resolved"
            self.journal.record(loaded, loaded.market.apply(Resolve(paid[loaded.state.id])), self.now_us)
        if outcomes:
            self.journal.flush()
            self.settlement.settle(paid, self.journal.version, self.now_us)
            self._add_steps(
                Step(self.markets[key].arm, "outcome", key, outcome=place_of(self.markets[key].outcomes, outcome))
                for key, outcome in outcomes.items()
                if outcome != "void"
            )
            add_events(self.connection, "resolved", [self.markets[key] for key in outcomes], self.now_us)

    def _add_steps(self, steps: Iterable[Step]) -> None:
        add_steps(self.connection, self.study_id, list(steps), self.now_us)

    def _reopen_with(self, loaded: LoadedMarket, opening: Open) -> None:
        market_rows.replace_opening(self.connection, loaded, opening)
        self.journal.touch(loaded)

    def _ground_autopilots(self, people: Collection[str]) -> None:
        held = ledger.positions.c
        flying = select(held.market_id, held.participant_id).where(
            held.participant_id.in_(people), held.autopilot_probability.is_not(None)
        )
        for market_id, person in self.connection.execute(flying).all():
            state, access = self.markets[market_id], self.access[person]
            if state.status in RUNNING and not (access.belongs(state) and access.may_trade):
                self.apply(self.load(state), SetAutopilot(person, None))
        self.journal.flush()

    def _notify(self, kind: str, **values: str | None) -> None:
        self.journal.changed = True
        self._notices += 1
        key = {"study_id": self.study_id, "version": self.journal.version, "number": self._notices}
        self.connection.execute(insert(ledger.notices), key | values | {"kind": kind, "clock_us": self.now_us})
