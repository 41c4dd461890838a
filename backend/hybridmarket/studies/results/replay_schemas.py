"""What admins send and receive to replay a market."""

from datetime import datetime

from pydantic import Field

from hybridmarket.engine import Side, TraderKind
from hybridmarket.lab.requests import TraderGroup
from hybridmarket.live.frames import Lines
from hybridmarket.live.kinds import Asked, Each
from hybridmarket.live.outcomes import Resolution
from hybridmarket.schemas import Body, Reply, optional
from hybridmarket.studies.design.schemas import Rules


class PathTrader(Reply):
    id: str
    name: str
    orders: int


class MarketPath(Reply, Asked):
    """A market's recorded trades as columns. A long ledger is thinned, keeping people's trades first.

    Among options or bins a row is one action, as in a trade list, and `price` is that of its `option`.
    """

    opening_price: float
    final_price: float
    end_seconds: float
    started_at: datetime | None = Field(description="When `seconds` was 0, unless a pause has set them off the clock.")
    outcome: Resolution | None
    trades: int = Field(description="All the trades, of which the columns may hold a part.")
    seq: list[int]
    seconds: list[float]
    price: list[float]
    kind: list[TraderKind]
    side: list[Side]
    option: list[str | int] | None = optional("The option, or the bin's place, that each action traded most.")
    lines: Lines | None = optional("For options or a number: at the opening, and then after each action.")
    shares: list[int]
    person: list[int | None] = Field(description="A place in `people`; null for a bot.")
    people: list[PathTrader]


class ReplayRequest(Body):
    without: list[str] = Field([], max_length=1_000, description='"people", "bots" or participants\' ids.')
    settings: Rules = Rules()
    traders: list[TraderGroup] = Field([], max_length=10, description="Simulated traders to add.")
    truth: Resolution | None = Field(None, description="For those traders. By default, the outcome or known label.")
    seeds: int | None = Field(None, ge=1, le=50, description="Ask for an overlay over this many seeds.")


class Band(Reply):
    """The price at each of the overlay's times: its median over the seeds, and their range."""

    median: list[float]
    low: list[float]
    high: list[float]
    final_prices: list[float]
    lines: Lines | None = optional("For options or a number, of the mean prices over the seeds.")


class Overlay(Reply):
    """Among options it follows the price of `option`, and for a number the median in its unit."""

    option: str | None = optional("The true option if that is known, or else the recorded favourite.")
    seconds: list[float]
    changed: Band
    unchanged: Band = Field(description="The full market over the same seeds, to compare with.")
    effect: float = Field(description="The mean change in the final price.")
    effect_low: float
    effect_high: float
    note: str


class ReplayResult(Reply, Asked):
    final_price: float
    matches_record: bool | None = Field(description="Null once anything is left out or changed.")
    first_difference: int | None = Field(None, description="The first event that differs from the record.")
    recorded_price: float
    final_prices: Each = optional("Of each option or bin. `final_price` is then the highest.")
    recorded_prices: Each = optional("Likewise.")
    final_quantiles: dict[str, float] | None = optional("Of a number, by level.")
    recorded_quantiles: dict[str, float] | None = optional("Likewise.")
    scored: bool
    overlay: Overlay | None = None
