"""Who is in a market, and what each holds."""

from dataclasses import dataclass

import numpy as np

from hybridmarket.engine.ledger import AUTOPILOT, SIMULATED, Open, Outcome, Pilot
from hybridmarket.engine.rules import watch
from hybridmarket.engine.settings import MICROS
from hybridmarket.engine.state import BUYS_EITHER, BUYS_NO, BUYS_YES, IDLE, KELLY, copied, new_state
from hybridmarket.engine.trading import fund_bots, reset

MAX_PEOPLE_SHARE = 0.8
"""Where reputation swells people's stakes, bots are topped up so that people hold no more than this."""

_RULES = {"yes": BUYS_YES, "no": BUYS_NO, "either": BUYS_EITHER, None: IDLE}


@dataclass(frozen=True, slots=True)
class Position:
    """One trader's account in one market."""

    stake_micros: int
    cash_micros: int
    yes_shares: int = 0
    no_shares: int = 0
    trades: int = 0
    pilot: Pilot | None = None

    def balance_micros(self, outcome: Outcome) -> int:
        """What the trader ends with. A void market gives everyone their stake back."""
        if outcome == "void":
            return self.stake_micros
        return self.cash_micros + MICROS * (self.yes_shares if outcome == "yes" else self.no_shares)


class Accounts:
    """The table of traders: bots, then simulated people, then people in the order that they came."""

    def __init__(self, spec: Open) -> None:
        self.settings = spec.settings
        self.state = new_state(spec.settings, spec.bots, len(spec.simulated))
        self.bot_count = len(self.state.weights)
        self.first_person = self.bot_count + len(spec.simulated)
        self.names = [person.name for person in spec.simulated]
        self.indexes = {name: index for index, name in enumerate(self.names, self.bot_count)}
        stakes = [person.stake_micros or spec.settings.stake_micros for person in spec.simulated]
        self._people_micros = sum(stakes)
        if spec.simulated:
            rows = self.state.traders[self.bot_count : self.first_person]
            rows["kind"] = SIMULATED
            rows["stake_micros"] = rows["cash_micros"] = stakes
            rows["rule"] = [_RULES[each.buys] if each.probability is None else KELLY for each in spec.simulated]
            rows["belief"] = [person.probability or 0 for person in spec.simulated]
        self._match()
        reset(self.state, np.uint64(spec.seed % 2**64))

    def __len__(self) -> int:
        return self.bot_count + len(self.names)

    def join(self, name: str, stake_micros: int | None) -> int:
        """The trader's index. A newcomer gets their stake, and the bots get matching money."""
        if name in self.indexes:
            return self.indexes[name]
        index = self.indexes[name] = len(self)
        self.names.append(name)
        if index == len(self.state.traders):
            self.state = copied(self.state, 2 * index)
        stake = self.settings.stake_micros if stake_micros is None else stake_micros
        trader = self.state.traders[index]
        trader["stake_micros"] = trader["cash_micros"] = stake
        trader["kind"] = AUTOPILOT
        self._people_micros += stake
        self._match()
        return index

    def _match(self) -> None:
        settings, share = self.settings, self.settings.people_share
        if share is None:
            fund_bots(self.state, settings.stake_micros, False)
            return
        # Heads are matched, not stakes, or a reputation would win its owner no more say.
        people = len(self) - self.first_person
        pool = settings.stake_micros * max(settings.bot_stakes, people * (1 - share) / share)
        if settings.reputation:
            most = max(share, MAX_PEOPLE_SHARE)
            pool = max(pool, self._people_micros * (1 - most) / most)
        fund_bots(self.state, round(pool), True)

    def set_pilot(self, index: int, pilot: Pilot | None) -> None:
        trader = self.state.traders[index]
        if pilot is None and trader["rule"] == IDLE:
            return
        cap = pilot.cap_micros if pilot else None
        trader["rule"], trader["belief"] = (KELLY, pilot.probability) if pilot else (IDLE, 0)
        trader["floor_micros"] = 0 if cap is None else max(0, int(trader["stake_micros"]) - cap)
        watch(self.state, index)

    def position(self, index: int) -> Position:
        stake, cash, yes, no, trades, floor, belief, _, kind, rule = self.state.traders.item(index)
        pilot = Pilot(belief, stake - floor) if rule == KELLY and kind == AUTOPILOT else None
        return Position(stake, cash, yes, no, trades, pilot)

    def restore(self, index: int, position: Position) -> None:
        trader = self.state.traders[index]
        trader["cash_micros"], trader["trades"] = position.cash_micros, position.trades
        trader["yes_shares"], trader["no_shares"] = position.yes_shares, position.no_shares
        if position.pilot:
            self.set_pilot(index, position.pilot)
        elif trader["column"] >= 0:
            watch(self.state, index)

    def copy(self) -> "Accounts":
        twin = object.__new__(Accounts)
        twin.__dict__.update(self.__dict__)
        twin.state, twin.names, twin.indexes = copied(self.state), self.names.copy(), self.indexes.copy()
        return twin
