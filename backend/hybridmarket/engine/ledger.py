"""What a ledger holds: the inputs that a market is given, and the trades that follow from them."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, TypeAdapter

from hybridmarket.engine.settings import MarketSettings
from hybridmarket.engine.traders import Bots, Side, Simulated

ENGINE_VERSION = 1
"""Raised whenever the same inputs could give other trades."""

Outcome = Literal["yes", "no", "void"]
TraderKind = Literal["bot", "person", "autopilot", "simulated"]

TRADER_KINDS: tuple[TraderKind, ...] = ("bot", "person", "autopilot", "simulated")
BOT, PERSON, AUTOPILOT, SIMULATED = range(4)
SIDES: tuple[Side, Side] = ("no", "yes")
NO, YES = range(2)

Trades = NDArray[np.void]
TRADE = np.dtype(
    [
        ("seq", "<i8"),
        ("at_us", "<i8"),
        ("cost_micros", "<i8"),  # negative for a sale
        ("price", "<f8"),  # of YES, after the trade
        ("shares", "<i4"),  # negative for a sale
        ("trader", "<i4"),  # bots first, then simulated people, then people in the order that they came
        ("kind", "u1"),  # indexes TRADER_KINDS
        ("side", "u1"),  # indexes SIDES
    ]
)


@dataclass(frozen=True, slots=True)
class Open:
    """Everything that a market starts from."""

    settings: MarketSettings
    seed: int = 0
    bots: Bots | None = None
    simulated: tuple[Simulated, ...] = ()
    engine_version: int = ENGINE_VERSION
    type: Literal["open"] = "open"


@dataclass(frozen=True, slots=True)
class Pilot:
    """A probability that trades for a person, never so far that they could lose more than the cap."""

    probability: float
    cap_micros: int | None = None


@dataclass(frozen=True, slots=True)
class Order:
    """A person's order, which fills whole or not at all. It replaces their autopilot with `pilot`."""

    person: str
    side: Side
    shares: int
    sell: bool = False
    limit_micros: int | None = None
    """The most that a purchase may cost, or the least that a sale must bring."""
    pilot: Pilot | None = None
    stake_micros: int | None = None
    """Read only from a person's first input. Empty means the settings' stake."""
    type: Literal["order"] = "order"


@dataclass(frozen=True, slots=True)
class SetAutopilot:
    """Start, change or (with no pilot) stop a person's autopilot."""

    person: str
    pilot: Pilot | None
    stake_micros: int | None = None
    type: Literal["autopilot"] = "autopilot"


@dataclass(frozen=True, slots=True)
class Extend:
    """Move the close later. Visits keep their pace."""

    closes_us: int
    type: Literal["extend"] = "extend"


@dataclass(frozen=True, slots=True)
class Close:
    type: Literal["close"] = "close"


@dataclass(frozen=True, slots=True)
class Resolve:
    """Give a closed market its outcome, or (with none) take it back."""

    outcome: Outcome | None
    type: Literal["resolve"] = "resolve"


Input = Open | Order | SetAutopilot | Extend | Close | Resolve


@dataclass(slots=True, eq=False)
class Entry:
    """One step of a ledger: an input with the trades it drew, or (with no input) a run of visits.

    An input takes one number and so does each trade, except that an order and its fill, the first of its trades,
    share one.
    """

    seq: int
    at_us: int
    input: Input | None
    trades: Trades

    @property
    def last_seq(self) -> int:
        return int(self.trades["seq"][-1]) if len(self.trades) else self.seq


@cache
def _inputs() -> TypeAdapter[Input]:
    return TypeAdapter(Annotated[Input, Field(discriminator="type")])


def input_to_json(given: Input) -> bytes:
    return _inputs().dump_json(given)


def input_from_json(text: str | bytes) -> Input:
    return _inputs().validate_json(text)


def join_trades(parts: list[Trades]) -> Trades:
    # As bytes: NumPy compares the field lists of record arrays pair by pair, which costs more than the copying.
    return np.frombuffer(bytearray().join(part.tobytes() for part in parts), TRADE)
