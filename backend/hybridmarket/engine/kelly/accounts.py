"""The traders of a market that is not stepwise."""

import math

import numpy as np

from hybridmarket.engine.accounts import Accounts
from hybridmarket.engine.kelly import trading
from hybridmarket.engine.ledger import Close, Entry, Input, Open, Order, Revise, SetAutopilot, Trades
from hybridmarket.engine.money import fund_bots
from hybridmarket.engine.versions import version

_EVENTS = {Open: trading.OPENING, SetAutopilot: trading.NEW_PILOT, Revise: trading.REVISION}


class KellyAccounts(Accounts):
    def start(self, seed: np.uint64) -> None:
        fund_bots(self.state, round(self.settings.bots_stakes * self.settings.stake_micros), True)
        trading.reset(self.state, seed)

    def respond(self, given: Input, index: int, out: Trades, now_us: int) -> None:
        if isinstance(given, Order):
            return trading.respond(self.state, out, trading.ORDER, index, self._most_loss(given), trading.NO_VISITS)
        calling = isinstance(given, Close) and self.settings.closing_call
        event = trading.CLOSING_CALL if calling else _EVENTS.get(type(given), trading.NOTHING)
        return trading.respond(self.state, out, event, index, math.inf, now_us)

    def visit(self, out: Trades, until_us: int) -> None:
        trading.respond(self.state, out, trading.NOTHING, -1, math.inf, until_us)

    def absorbed(self, entry: Entry, trades: Trades) -> None:
        given = entry.input
        closing_call = isinstance(given, Close) and self.settings.closing_call
        if closing_call or isinstance(given, Revise) or (isinstance(given, SetAutopilot) and len(trades)):
            trading.renew_turns(self.state)
        trading.note_recorded(self.state, trades)
        if isinstance(given, Order):
            trading.end_turns_at(self.state, trades[: len(entry.fills)], self._most_loss(given))

    def _most_loss(self, order: Order) -> float:
        """A maker that was set thin relies on the bots' whole answer to hold people to their say."""
        if order.pilot or self.settings.liquidity is not None:
            return math.inf
        return version(self.settings.engine_version).most_resale_loss
