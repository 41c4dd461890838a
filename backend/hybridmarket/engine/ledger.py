"""What a ledger holds: the inputs that a market is given, and the trades that follow from them."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import SchemaSerializer

from hybridmarket.engine.settings import StoredSettings
from hybridmarket.engine.traders import Belief, Bots, Side, Simulated, Source
from hybridmarket.engine.versions import version

MAX_OUTCOMES = 256
"""A trade names its outcome in one byte."""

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
        ("price", "<f8"),  # after the trade: of YES, or with more than two outcomes of the one traded
        ("shares", "<i4"),  # negative for a sale
        ("trader", "<i4"),  # bots and sources, simulated people, then all others in the order that they came
        ("kind", "u1"),  # indexes TRADER_KINDS
        ("side", "u1"),  # the outcome's number, which of two indexes SIDES
    ]
)


@dataclass(frozen=True, slots=True)
class Open:
    """Everything that a market starts from."""

    settings: StoredSettings
    seed: int = 0
    bots: Bots | None = None
    simulated: tuple[Simulated, ...] = ()
    engine_version: int = 0
    """By default, that of the settings."""
    outcomes: int = 2
    sources: tuple[Source, ...] = ()
    type: Literal["open"] = "open"

    def __post_init__(self) -> None:
        if not self.engine_version:
            object.__setattr__(self, "engine_version", self.settings.engine_version)
        elif self.engine_version != self.settings.engine_version:
            object.__setattr__(self, "settings", self.settings.replaced(engine_version=self.engine_version))

    @property
    def liquidity(self) -> float:
        """The LMSR's b."""
        return float(self.settings.depth(with_bots=self.bots is not None or bool(self.sources)))


@dataclass(frozen=True, slots=True)
class Pilot:
    """A probability that trades for a person, never so far that they could lose more than the cap."""

    probability: Belief
    cap_micros: int | None = None


@dataclass(slots=True, unsafe_hash=True)  # Frozen, it would take four times as long to make.
class Order:
    """A person's order: `shares` of a `side`, whole or not at all, or else the Kelly trade for a `probability`.

    It replaces their autopilot with `pilot`.
    """

    person: str
    side: Side | int | None = None
    shares: int = 0
    sell: bool = False
    limit_micros: int | None = None
    """The most that its purchases may cost, or the least that a sale must bring. A Kelly trade shrinks to fit."""
    pilot: Pilot | None = None
    stake_micros: int | None = None
    """Read only from a person's first input. Empty means the settings' stake."""
    probability: Belief | None = None
    switch: bool = False
    """A purchase first sells all the shares of other outcomes, where the rules allow. With `sell`, and no
    side or shares, the order sells all that is held."""
    max_loss_micros: int | None = None
    """The most of the stake that may be at risk afterwards. A Kelly trade shrinks to fit."""
    type: Literal["order"] = "order"

    @property
    def sells_all(self) -> bool:
        return self.sell and self.switch and self.side is None and not self.shares


@dataclass(slots=True, unsafe_hash=True)
class SetAutopilot:
    """Start, change or (with no pilot) stop a person's autopilot."""

    person: str
    pilot: Pilot | None
    stake_micros: int | None = None
    type: Literal["autopilot"] = "autopilot"


@dataclass(frozen=True, slots=True)
class Revise:
    """A source's new view. One that the market opened without joins it, and gets money of its own."""

    source: str
    probability: Belief
    type: Literal["revise"] = "revise"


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

    outcome: Outcome | int | None
    type: Literal["resolve"] = "resolve"


Input = Open | Order | SetAutopilot | Revise | Extend | Close | Resolve
BY_A_PERSON = (Order, SetAutopilot)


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
    def fills(self) -> Trades:
        """An order's own trades, one for each outcome that it sold or bought."""
        if not isinstance(self.input, Order):
            return self.trades[:0]
        if self.input.probability is None and not self.input.switch:
            return self.trades[:1]
        kinds = self.trades["kind"].tobytes()
        return self.trades[: len(kinds) - len(kinds.lstrip(kinds[:1]))]

    @property
    def last_seq(self) -> int:
        return int(self.trades["seq"][-1]) if len(self.trades) else self.seq


@cache
def _inputs() -> TypeAdapter[Input]:
    return TypeAdapter(Annotated[Input, Field(discriminator="type")])


@cache
def _serializer(kind: type) -> SchemaSerializer:
    return TypeAdapter(kind).serializer


def input_to_json(given: Input) -> bytes:
    return _serializer(type(given)).to_json(given)  # type: ignore[arg-type]


def input_from_json(text: str | bytes) -> Input:
    """A stored input. It holds every field of its time, and a field added later has a default that changes nothing."""
    try:
        return _inputs().validate_json(text)
    except ValidationError:
        version(json.loads(text).get("engine_version", 1))
        raise


def join_trades(parts: list[Trades]) -> Trades:
    # As bytes: NumPy compares the field lists of record arrays pair by pair, which costs more than the copying.
    return np.frombuffer(bytearray().join([part.tobytes() for part in parts]), TRADE)
