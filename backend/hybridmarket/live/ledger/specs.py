"""What the live runtime is told about markets and people, and what it knows of each market."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from hybridmarket.bots.outcomes import Outcomes
from hybridmarket.engine import Belief, Market, MarketSettings, Open
from hybridmarket.forecasting import METHOD_VERSION
from hybridmarket.live.ledger.asked import is_asked
from hybridmarket.live.outcomes import YES_NO, Label, belief_of

Status = Literal["pending", "open", "paused", "closed", "resolved", "void"]
PriceView = Literal["shown", "after_forecast", "hidden"]

UNFINISHED: tuple[Status, ...] = ("pending", "open", "paused")
RUNNING: tuple[Status, ...] = ("open", "paused")

PRICE_AS_FORECAST = 0
"""In place of a version of the forecast's method: the closing price is the result, as in the paper."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class MarketSpec:
    id: str
    opening: Open
    arm: str = ""
    """Only those whose access lists this arm see the market."""
    round: int | None = 0
    """A round opens when all earlier ones have closed. With none, the market waits to be opened."""
    label: Label | None = None
    """A known outcome, which stays secret until it resolves the market at the close."""
    item: str | None = None
    """Markets with one item share an outcome, so none of them is resolved while another is unfinished."""
    close_when_answered: bool = False
    price_view: PriceView = "shown"
    show_trades: bool = True
    forecast_method: int = METHOD_VERSION
    held: bool = False
    """It does not open with its round until it is released."""
    outcomes: Outcomes = YES_NO
    quorum: int | None = None
    """It closes once this many of those who were asked have answered."""
    planned_open_at_us: int | None = None
    """With this date it stands outside the rounds: it waits for none, and none waits for it."""
    planned_close_at_us: int | None = None
    """No pause moves this date. A market that has not opened by then is void."""
    keeps_duration: bool = False
    """The closing date only cuts it short. Otherwise it lasts until then, whatever its settings say."""


@dataclass(frozen=True, slots=True)
class Access:
    """What one participant may see and do. Sockets and pages alike go by this alone."""

    participant_id: str
    arms: tuple[str, ...] = ("",)
    barred: tuple[str, ...] = ()
    """Markets in those arms that they may not see."""
    may_trade: bool = True
    admitted: bool = True
    """Until they are, they see nothing, but markets that wait for everyone's answer wait for theirs."""
    starting_reputation: float = 1.0
    asked: bytes | None = None
    """Their share of the markets, as `asked.py` packs it, unless they are asked all."""

    def belongs(self, market: "MarketState") -> bool:
        return market.arm in self.arms and market.id not in self.barred and is_asked(self.asked, market.number)

    def sees(self, market: "MarketState") -> bool:
        return self.admitted and self.belongs(market)


@dataclass(slots=True)
class MarketState:
    """A row of the `markets` table."""

    id: str
    study_id: str
    number: int
    arm: str
    round: int | None
    label: Label | None
    item: str | None
    close_when_answered: bool
    price_view: PriceView
    show_trades: bool
    settings: MarketSettings
    opening_price: float
    price: float
    duration_us: int
    version: int
    engine_version: int
    forecast_method: int
    held: bool = False
    status: Status = "pending"
    outcome: str | None = None
    scored: bool = False
    seq: int = 0
    trades: int = 0
    people: int = 0
    opened_version: int | None = None
    opened_at_us: int | None = None
    origin_us: int | None = None
    paused_at_us: int | None = None
    closes_at_us: int | None = None
    """Unknown while the market is pending, or paused with no date to close on."""
    due_at_us: int | None = None
    late_us: int = 0
    forecast: list[float] | None = None
    """For each outcome. There is none before the close, so it may be shown wherever the price is."""
    forecast_due: bool = False
    forecast_afterwards: bool = False
    outcomes: Outcomes = YES_NO
    prices: tuple[float, ...] | None = None
    opening_prices: tuple[float, ...] | None = None
    quorum: int | None = None
    planned_open_at_us: int | None = None
    planned_close_at_us: int | None = None
    keeps_duration: bool = False
    people_asked: float | None = None
    """Where each has a share: how many have this market in theirs as it opens, or are expected to."""

    @property
    def priced_at(self) -> Belief:
        return self.prices or self.price

    @property
    def forecast_at(self) -> Belief | None:
        return belief_of(self.outcomes, self.forecast)

    @property
    def liquidity(self) -> float:
        return self.settings.depth()

    def take_prices(self, market: Market) -> None:
        if self.outcomes.kind == "yes_no":
            self.price = market.price
        else:
            self.prices = tuple(market.prices.tolist())
            self.price = max(self.prices)

    @property
    def lasts_until_us(self) -> int | None:
        return None if self.keeps_duration else self.planned_close_at_us

    def by_closing_date(self, clock_us: int) -> int:
        return min(clock_us, self.planned_close_at_us or clock_us)

    def past_closing_date(self, now_us: int) -> bool:
        return self.planned_close_at_us is not None and self.planned_close_at_us <= now_us

    def next_date_us(self, now_us: int) -> int | None:
        dates = self.planned_open_at_us, self.planned_close_at_us
        return min((at_us for at_us in dates if at_us is not None and at_us > now_us), default=None)

    @property
    def remaining_us(self) -> int | None:
        """The time left on a clock that is standing still."""
        if self.lasts_until_us is not None:
            return None
        if self.status == "paused":
            return self.duration_us - ((self.paused_at_us or 0) - (self.origin_us or 0))
        return self.duration_us if self.status == "pending" else None

    @property
    def late_seconds(self) -> float:
        return self.late_us / 1e6

    @property
    def opened_at(self) -> datetime | None:
        return None if self.opened_at_us is None else instant(self.opened_at_us)

    @property
    def closes_at(self) -> datetime | None:
        return None if self.closes_at_us is None else instant(self.closes_at_us)


def price_visible(view: PriceView, status: Status, answered: bool) -> bool:
    """Whether a participant may know a market's price, or anything that would tell it."""
    if view == "hidden" or status == "pending":
        return False
    return view == "shown" or answered or status not in UNFINISHED


def instant(clock_us: int) -> datetime:
    return _EPOCH + timedelta(microseconds=clock_us)


def clock_of(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(microseconds=1)
