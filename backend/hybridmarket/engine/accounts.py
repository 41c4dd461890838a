"""Who is in a market, and what each holds."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from hybridmarket.engine.ledger import AUTOPILOT, BOT, NO, SIMULATED, YES, Entry, Input, Open, Outcome, Pilot, Trades
from hybridmarket.engine.money import open_account
from hybridmarket.engine.orders import Account
from hybridmarket.engine.settings import MICROS
from hybridmarket.engine.state import BUYS_ANY, BUYS_ONE, IDLE, KELLY, State, doubled, new_state
from hybridmarket.engine.traders import SOURCE_PREFIX, Belief, Simulated, number_of, probabilities

Saved = tuple[State, bytes, int, int]
"""All that orders and autopilots can change."""


@dataclass(slots=True)
class Position:
    """One trader's account in one market: a copy, which is not frozen since that makes it four times as dear."""

    stake_micros: int
    cash_micros: int
    shares: tuple[int, ...] = (0, 0)
    """Of each outcome."""
    trades: int = 0
    pilot: Pilot | None = None
    autopilot_trades: int = 0
    """This and the next are not counted in a stepwise market."""
    autopilot_cost_micros: int = 0

    @property
    def yes_shares(self) -> int:
        return self.shares[YES]

    @property
    def no_shares(self) -> int:
        return self.shares[NO]

    def balance_micros(self, outcome: Outcome | int) -> int:
        """What the trader ends with. A void market gives everyone their stake back."""
        return self.stake_micros if outcome == "void" else self.cash_micros + MICROS * self.shares[number_of(outcome)]

    @property
    def balances_micros(self) -> tuple[int, ...]:
        """What the trader ends with under each outcome."""
        return tuple([self.cash_micros + MICROS * shares for shares in self.shares])

    @property
    def worst_loss_micros(self) -> int:
        """The most of the stake that can be lost with no further order, an autopilot's trades included."""
        cap = self.pilot.cap_micros if self.pilot else None
        return worst_loss_micros(self.stake_micros, self.cash_micros, self.shares, cap)


def worst_loss_micros(stake_micros: int, cash_micros: int, shares: tuple[int, ...], cap_micros: int | None) -> int:
    return max(stake_micros - cash_micros - MICROS * min(shares), cap_micros or 0)


class Accounts(ABC):
    """The table of traders: bots, the opening's sources, simulated people, and then people and later sources.

    A subclass says how the automated ones trade.
    """

    def __init__(self, spec: Open) -> None:
        self.settings = spec.settings
        self.state = new_state(spec)
        self.bot_count = len(self.state.weights)
        self.first_person = self.bot_count + len(spec.simulated)
        self.names = [person.name for person in spec.simulated]
        self.indexes = {name: index for index, name in enumerate(self.names, self.bot_count)}
        self.views = {source.name: source.probability for source in spec.sources}
        self.sources = {name: index for index, name in enumerate(self.views, self.bot_count - len(self.views))}
        self.revised: frozenset[str] = frozenset()
        self._has_trained_bots = spec.bots is not None
        stakes = [person.stake_micros or spec.settings.stake_micros for person in spec.simulated]
        self.people_micros = sum(stakes)
        if spec.simulated:
            rows = self.state.traders[self.bot_count : self.first_person]
            rows["kind"] = SIMULATED
            rows["stake_micros"] = rows["cash_micros"] = stakes
            rows["rule"], rows["outcome"] = zip(*map(_rule, spec.simulated), strict=True)
            for index, person in enumerate(spec.simulated, self.bot_count):
                if person.probability is not None:
                    self.state.beliefs[index] = probabilities(person.probability)
        self.start(np.uint64(spec.seed % 2**64))

    @abstractmethod
    def start(self, seed: np.uint64) -> None:
        """Fund the bots and set the opening prices."""

    @abstractmethod
    def respond(self, given: Input, index: int, out: Trades, now_us: int) -> None:
        """Make the automated trades that an input draws. An order of trader `index` has been booked already."""

    @abstractmethod
    def visit(self, out: Trades, until_us: int) -> None:
        """Make the trades of the visits up to a time, as far as `out` has room, and note when the next is due."""

    @abstractmethod
    def absorbed(self, entry: Entry, trades: Trades) -> None:
        """Called when a stored entry's trades have been added up."""

    def joined(self) -> None:  # noqa: B027
        """Called when a newcomer has their stake."""

    def changed(self, index: int, rule_too: bool) -> None:  # noqa: B027
        """Called when a trader's money, or their rule too, has been set from outside."""

    def __len__(self) -> int:
        return self.bot_count + len(self.names)

    def join(self, name: str, stake_micros: int | None) -> int:
        """The trader's index. A newcomer gets their stake."""
        if name in self.indexes:
            return self.indexes[name]
        stake = self.settings.stake_micros if stake_micros is None else stake_micros
        index = self.indexes[name] = self._add(name, AUTOPILOT, stake)
        self.people_micros += stake
        self.joined()
        return index

    def account(self, name: str | None, stake_micros: int | None) -> Account:
        """A person's, or the one that they would open with this stake. It may move the state."""
        if name is not None and (index := self.indexes.get(name)) is not None:
            trader = self.state.traders[index]
            return index, int(trader["stake_micros"]), int(trader["cash_micros"])
        stake = self.settings.stake_micros if stake_micros is None else stake_micros
        return self._spare_row(), stake, stake

    def revise(self, source: str, belief: Belief) -> int:
        """The source's index. A newcomer gets as much money as it would have had at the opening."""
        if source not in self.sources:
            parts = self._has_trained_bots + len(self.sources) + 1
            stake = round(self.settings.bots_stakes * self.settings.stake_micros) // parts
            self.sources[source] = self._add(SOURCE_PREFIX + source, BOT, stake)
        index, self.views[source] = self.sources[source], belief
        self.revised |= {source}
        self.state.traders[index]["rule"] = KELLY
        self.state.beliefs[index] = probabilities(belief)
        return index

    def _add(self, name: str, kind: int, stake_micros: int) -> int:
        index = self._spare_row()
        self.names.append(name)
        open_account(self.state, index, kind, stake_micros)
        return index

    def _spare_row(self) -> int:
        index = self.bot_count + len(self.names)
        if index == len(self.state.traders):
            self.state = doubled(self.state)
        return index

    def set_pilot(self, index: int, pilot: Pilot | None) -> None:
        trader = self.state.traders[index]
        if pilot is None and trader["rule"] == IDLE:
            return
        cap = pilot.cap_micros if pilot else None
        trader["rule"] = KELLY if pilot else IDLE
        trader["floor_micros"] = 0 if cap is None else max(0, int(trader["stake_micros"]) - cap)
        self.state.beliefs[index] = probabilities(pilot.probability) if pilot else 0
        self.changed(index, True)

    def position(self, index: int) -> Position:
        stake, cash, trades, floor, flown, spent, _, kind, rule, _, _ = self.state.traders.item(index)
        pilot = None
        if rule == KELLY and kind == AUTOPILOT:
            belief = self.state.beliefs[index].tolist()
            pilot = Pilot(belief[YES] if len(belief) == 2 else tuple(belief), stake - floor)
        return Position(stake, cash, tuple(self.state.shares[index].tolist()), trades, pilot, flown, spent)

    def restore(self, index: int, position: Position) -> None:
        trader = self.state.traders[index]
        for name in ("cash_micros", "trades", "autopilot_trades", "autopilot_cost_micros"):
            trader[name] = getattr(position, name)
        self.state.shares[index] = position.shares
        if position.pilot:
            self.set_pilot(index, position.pilot)
        else:
            self.changed(index, False)

    def saved(self) -> Saved:
        self._spare_row()  # Or every quote for a newcomer would grow the table anew.
        return self.state, self.state.memory.tobytes(), self.people_micros, len(self.names)

    def put_back(self, saved: Saved) -> None:
        self.state, memory, self.people_micros, count = saved
        self.state.memory.data[:] = memory  # NumPy's own copy would give up the interpreter.
        while len(self.names) > count:
            del self.indexes[self.names.pop()]


def _rule(person: Simulated) -> tuple[int, int]:
    if person.probability is not None:
        return KELLY, 0
    if person.buys is None:
        return IDLE, 0
    return (BUYS_ANY, 0) if person.buys == "either" else (BUYS_ONE, number_of(person.buys))
