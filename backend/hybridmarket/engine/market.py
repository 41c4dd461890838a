"""One market. Live trading, simulations and replays all drive it through `advance` and `apply`."""

from collections.abc import Iterator, Mapping

import numpy as np

from hybridmarket.engine.accounts import Accounts, Position, Saved
from hybridmarket.engine.checkpoint import Checkpoint, Status
from hybridmarket.engine.checks import check_opening, check_order, check_pilot, check_side, check_sources, check_stake
from hybridmarket.engine.kelly.accounts import KellyAccounts
from hybridmarket.engine.ledger import (
    BY_A_PERSON,
    PERSON,
    SIMULATED,
    TRADE,
    YES,
    Close,
    Entry,
    Extend,
    Input,
    Open,
    Order,
    Outcome,
    Resolve,
    Revise,
    SetAutopilot,
    Trades,
    join_trades,
)
from hybridmarket.engine.lmsr import Reals, price_of, write_prices
from hybridmarket.engine.money import add_up, book_order
from hybridmarket.engine.orders import most_shares, size_order
from hybridmarket.engine.state import NEVER, NO_RECORD, UNKNOWN, State, trade_buffer
from hybridmarket.engine.stepwise.accounts import StepwiseAccounts
from hybridmarket.engine.traders import SOURCE_PREFIX, Belief
from hybridmarket.errors import Conflict
from hybridmarket.languages import sentence


class Market:
    """A market's whole state. It has no clock: time is integer microseconds since the opening, given by the caller.

    >>> market = Market(Open(MarketSettings()))
    >>> opening = market.open()
    >>> visits = market.advance(1_000_000)
    >>> entry = market.apply(Order("ada", "yes", shares=5))
    """

    def __init__(self, spec: Open) -> None:
        check_opening(spec)
        self.spec = spec
        self.settings = spec.settings
        self.status: Status = "pending"
        self.outcome: Outcome | int | None = None
        self.outcomes, self.liquidity = spec.outcomes, spec.liquidity
        self.now_us = 0
        self.closes_us = spec.settings.duration_us
        self._accounts: Accounts = StepwiseAccounts(spec) if spec.settings.stepwise else KellyAccounts(spec)
        self.opening_price = self.price

    @property
    def state(self) -> State:
        return self._accounts.state

    @property
    def seq(self) -> int:
        return int(self._accounts.state.totals["seq"])

    @property
    def price(self) -> float:
        """The price of YES."""
        state = self._accounts.state
        return price_of(state.curve, self.liquidity, state.sold, YES)

    @property
    def prices(self) -> Reals:
        """The price of each outcome."""
        write_prices(self.liquidity, self.state.sold, prices := np.empty(self.outcomes))
        return prices

    @property
    def scored(self) -> bool:
        """Whether the price is anybody's opinion."""
        opened_at_belief = self.settings.opening == "belief" and self.bot_count > 0
        return self.status != "pending" and (opened_at_belief or bool(self.state.traders["trades"].any()))

    @property
    def next_due_us(self) -> int | None:
        """When a visit will next trade if nothing else happens first; None if none will before the close."""
        return due if self.status == "open" and (due := self._due_us()) <= self.closes_us else None

    @property
    def bot_count(self) -> int:
        return self._accounts.bot_count

    @property
    def people(self) -> list[str]:
        """The real people who have a stake here, in the order that they came."""
        came = self._accounts.names[len(self.spec.simulated) :]
        late_sources = len(self.sources) > len(self.spec.sources)
        return [name for name in came if name in self._accounts.indexes] if late_sources else came

    @property
    def sources(self) -> Mapping[str, int]:
        """Each source's number as a trader."""
        return self._accounts.sources

    @property
    def views(self) -> Mapping[str, Belief]:
        """What each source believes now."""
        return self._accounts.views

    def trader_id(self, index: int) -> str:
        """The name behind a trade's `trader`."""
        place = index - self.bot_count
        if place >= 0:
            return self._accounts.names[place]
        return SOURCE_PREFIX + self.spec.sources[place].name if -place <= len(self.spec.sources) else f"bot-{index}"

    def trader_index(self, person: str) -> int | None:
        return self._accounts.indexes.get(person)

    def position(self, person: str, stake_micros: int | None = None) -> Position:
        """A person's account, or the one that they would open with this stake."""
        index = self._accounts.indexes.get(person)
        if index is not None:
            return self._accounts.position(index)
        stake = self.settings.stake_micros if stake_micros is None else stake_micros
        return Position(stake, stake, (0,) * self.outcomes)

    def positions(self) -> Iterator[tuple[str, Position]]:
        """Every trader's name and account, bots included, by index."""
        return ((self.trader_id(index), self._accounts.position(index)) for index in range(len(self._accounts)))

    def open(self) -> Entry:
        """Make the opening trades."""
        return self.apply(self.spec)

    def advance(self, until_us: int) -> Entry | None:
        """Let time pass, up to the close at most. How it is split into calls changes no trade."""
        if self.status != "open":
            return None
        self.now_us = max(self.now_us, min(until_us, self.closes_us))
        parts = []
        while self._due_us() <= self.now_us:
            out = trade_buffer(self.state)
            self._accounts.visit(out, self.now_us)
            parts.append(self._take(out))
        if not parts:
            return None
        trades = join_trades(parts)
        return Entry(int(trades["seq"][0]), int(trades["at_us"][-1]), None, trades)

    def apply(self, given: Input) -> Entry:
        """Take an input at the present market time, or raise a `Refusal` and change nothing."""
        self.check(given)
        accounts, now_us, index = self._accounts, self.now_us, self._accept(given)
        seq, out = self.seq + 1, trade_buffer(accounts.state)
        if isinstance(given, Order):
            book_order(accounts.state, out, index, PERSON if index >= accounts.first_person else SIMULATED, now_us)
        else:
            self._stamp(seq, now_us)
        if not isinstance(given, Resolve):
            accounts.respond(given, index, out, now_us)
        return Entry(seq, now_us, given, self._take(out))

    def absorb(self, entry: Entry) -> None:
        """Add up a stored entry without simulating, so that any platform rebuilds the same state."""
        if entry.seq != self.seq + 1:
            raise RuntimeError(f"The ledger goes from event {self.seq} to event {entry.seq}.")
        self.now_us = max(self.now_us, entry.at_us)
        if entry.input is not None:
            self._accept(entry.input)
        trades = np.require(entry.trades, requirements=["C", "W"])
        add_up(self.state, trades)
        self._accounts.absorbed(entry, trades)
        self._resume(entry.last_seq, entry.at_us)

    def checkpoint(self) -> bytes:
        touched = np.flatnonzero(self.state.traders["trades"][: self.bot_count]).tolist()
        touched += range(self.bot_count, len(self._accounts))
        saved = Checkpoint(
            status=self.status,
            outcome=self.outcome,
            sold=(self.state.sold - self.state.sold[0]).tolist(),
            seq=self.seq,
            event_us=int(self.state.totals["event_us"]),
            closes_us=self.closes_us,
            people=self._accounts.names[len(self.spec.simulated) :],
            views={name: view for name, view in self.views.items() if name in self._accounts.revised},
            positions={index: self._accounts.position(index) for index in touched},
            answered=np.flatnonzero(self.state.traders["answered"]).tolist(),
        )
        return saved.model_dump_json().encode()

    @classmethod
    def restore(cls, spec: Open, checkpoint: bytes) -> "Market":
        saved = Checkpoint.model_validate_json(checkpoint)
        market = cls(spec)
        market.status, market.outcome = saved.status, saved.outcome
        market.now_us, market.closes_us = saved.event_us, saved.closes_us
        for index, person in enumerate(saved.people, start=market._accounts.first_person):
            if (source := person.removeprefix(SOURCE_PREFIX)) != person and source in saved.views:
                market._accounts.revise(source, saved.views[source])
            else:
                market._accounts.join(person, saved.positions[index].stake_micros)
        for source, view in saved.views.items():
            market._accounts.revise(source, view)
        for index, position in saved.positions.items():
            market._accounts.restore(index, position)
        market.state.sold[:] = saved.sold
        market.state.traders["answered"][saved.answered] = True
        market._resume(saved.seq, saved.event_us)
        return market

    def saved(self) -> Saved:
        """For `put_back`. In between, only orders and autopilots may be applied, and no time may pass."""
        return self._accounts.saved()

    def put_back(self, saved: Saved) -> None:
        self._accounts.put_back(saved)

    def most_shares(self, order: Order, person: str | None) -> int:
        """How many of an order's shares could be traded now, by that person or by a newcomer with its stake."""
        account = self._accounts.account(person, order.stake_micros)
        return most_shares(self._accounts.state, self.settings, account, order)

    def check(self, given: Input) -> None:
        """Raise the refusal that an input would get now. An order that passes has its legs ready for booking."""
        if isinstance(given, Order) and self.status == "open" and self.now_us < self.closes_us:
            self._check_order(given)
        elif isinstance(given, Open):
            if self.status != "pending":
                raise Conflict("already_open", sentence("This market has already opened."))
        elif self.status == "pending":
            raise Conflict("market_not_open", sentence("This market has not opened yet."))
        elif isinstance(given, Resolve):
            if self.status != "closed":
                raise Conflict("market_open", "A market must close before it is resolved.")
            if given.outcome not in (None, "void"):
                check_side(given.outcome, self.outcomes)
        elif self.status == "closed" or (self.now_us >= self.closes_us and not isinstance(given, Close | Extend)):
            raise Conflict("market_closed", sentence("This market has closed."))
        elif isinstance(given, Extend):
            if not self.closes_us <= given.closes_us < NEVER // 4:
                raise Conflict("bad_extension", "A market can only be extended to a later time.")
        elif isinstance(given, Revise):
            check_sources(self.spec, {**self.views, given.source: given.probability})
        elif isinstance(given, SetAutopilot):
            check_stake(given.stake_micros)
            check_pilot(self.settings, given.pilot, self.outcomes)

    def _check_order(self, order: Order) -> None:
        check_stake(order.stake_micros)
        check_pilot(self.settings, order.pilot, self.outcomes)
        account, state = self._accounts.account(order.person, order.stake_micros), self._accounts.state
        check_order(self.settings, state.shares[account[0]].tolist(), order)
        size_order(state, self.settings, account, order)

    def _accept(self, given: Input) -> int:
        """Everything that an input does apart from trades. Gives the index of the trader that it concerns."""
        if isinstance(given, BY_A_PERSON):
            index = self._accounts.join(given.person, given.stake_micros)
            self._accounts.set_pilot(index, given.pilot)
            return index
        if isinstance(given, Revise):
            return self._accounts.revise(given.source, given.probability)
        if isinstance(given, Open):
            self.status = "open"
        elif isinstance(given, Extend):
            self.closes_us = given.closes_us
        elif isinstance(given, Close):
            self.status, self.closes_us = "closed", self.now_us
        else:
            self.outcome = given.outcome
        return -1

    def _stamp(self, seq: int, at_us: int) -> None:
        self.state.totals["seq"], self.state.totals["event_us"] = seq, at_us

    def _resume(self, seq: int, at_us: int) -> None:
        self._stamp(seq, at_us)
        self._accounts.visit(NO_RECORD, at_us)  # trades nothing, since a visit takes time, but notes what is due

    def _due_us(self) -> int:
        totals = self.state.totals
        if totals["due_us"] == UNKNOWN:
            self._resume(self.seq, int(totals["event_us"]))
        return int(totals["due_us"])

    def _take(self, out: Trades) -> Trades:
        totals = self._accounts.state.totals
        trades = np.frombuffer(bytearray(out[: totals["recorded"]].tobytes()), TRADE)
        totals["recorded"] = 0
        return trades
