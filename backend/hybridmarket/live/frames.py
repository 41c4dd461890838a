"""What a socket sends: one tagged union. Times ending in `_ms` are on the server's clock.

Among options or bins a frame gains lists, and its single price or probability is the highest of its list, or that of
the `option` that it names.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from hybridmarket.engine import Side, TraderKind
from hybridmarket.live.kinds import Each, Priced
from hybridmarket.live.ledger.specs import Status
from hybridmarket.live.outcomes import Resolution
from hybridmarket.schemas import Problem, optional

Action = Literal["buy", "sell"]

_OPTION = "Among options or bins: the name or place of the one traded, or most traded. The side is then yes."


class Frame(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class Autopilot(Frame):
    """It can be sent back as it is, to keep it."""

    probability: float
    probabilities: Each = optional("Of each option or bin.")
    cap_micros: int | None


class Holding(Frame):
    """One's own place in a market. While its price is hidden, cash and shares are null: they would tell it."""

    market_id: str
    trader: int | None = Field(description="One's own number in `trades`; null before the first order.")
    stake_micros: int
    cash_micros: int | None
    yes: int | None
    no: int | None
    shares: tuple[int, ...] | None = optional("Of each option or bin, in place of `yes` and `no`.")
    orders: int
    worst_loss_micros: int | None = Field(description="With no further order. It counts the autopilot's cap.")
    autopilot: Autopilot | None
    autopilot_trades: int | None = Field(description="So far. Null while hidden, and in the paper's and version 1's.")
    autopilot_cost_micros: int | None = Field(description="What those trades cost, less what they brought.")
    probability: float | None = Field(description="The last one stated.")
    probabilities: Each = optional("The same, for each option or bin.")
    payout_micros: int | None


class MarketView(Frame, Priced):
    market_id: str
    status: Status
    seq: int
    price: float | None = Field(description="Null while hidden, and before the opening.")
    forecast: float | None = Field(
        None, description="The study's best estimate, from the close on, if the price is shown."
    )
    needs_forecast: bool = Field(description="The price is shown, and orders taken, after a `forecast`.")
    opened_at_ms: int | None
    closes_at_ms: int | None = Field(description="Null unless open or over.")
    remaining_ms: int | None = Field(description="Set while pending or paused.")
    outcome: Resolution | None
    holding: Holding


class AnnouncementFrame(Frame):
    type: Literal["announcement"] = "announcement"
    text: str
    at_ms: int


class SnapshotFrame(Frame):
    """Everything one may see. It comes first, and again when one's access changes."""

    type: Literal["snapshot"] = "snapshot"
    server_time_ms: int
    participant_id: str
    may_trade: bool
    starts_at_ms: int | None
    markets: list[MarketView]
    announcements: list[AnnouncementFrame]


class MarketsFrame(Frame):
    """Markets that were added, changed their status or closing time, or whose price one may now see."""

    type: Literal["markets"] = "markets"
    markets: list[MarketView]


class HoldingsFrame(Frame):
    """Holdings changed by one's autopilot or from another socket."""

    type: Literal["holdings"] = "holdings"
    holdings: list[Holding]


class PricePoint(Frame):
    market_id: str
    seq: int
    price: float
    prices: Each = optional("Of each option or bin.")
    quantiles: dict[str, float] | None = optional("Of a number at these prices, by level.")


class PricesFrame(Frame):
    type: Literal["prices"] = "prices"
    markets: list[PricePoint]


class Leg(Frame):
    """One sale or purchase within an order. A sale has negative shares and cost."""

    side: Side
    option: str | int | None = optional(_OPTION)
    shares: int
    cost_micros: int


class FillFrame(Frame):
    """The order is on disk. A sale has negative shares and cost; `price` is before the bots' answer.

    Of an order with several legs, `shares` is the last leg's and `cost_micros` is their sum. Among options or bins,
    `shares` and `price` are those of `option`.
    """

    type: Literal["fill"] = "fill"
    id: str
    market_id: str
    seq: int
    shares: int
    cost_micros: int
    price: float
    option: str | int | None = optional(_OPTION)
    legs: list[Leg]
    holding: Holding


class NotedFrame(Frame):
    type: Literal["noted"] = "noted"
    id: str
    holding: Holding


class RefusalFrame(Frame, Problem):
    type: Literal["refusal"] = "refusal"
    id: str | None


class QuoteFrame(Frame):
    """What the order would do now. `side`, `action`, `shares` and `cost_micros` are its first leg, as a plain order.

    Those shares and that cost are positive, for a sale too. Among options or bins, `cost_micros` is that of all its
    purchases, or of its sales if it buys nothing. Yes then means that `option` wins, and no is the worst outcome.
    """

    type: Literal["quote"] = "quote"
    id: str
    market_id: str
    seq: int
    side: Side
    option: str | int | None = optional(_OPTION)
    action: Action
    shares: int
    cost_micros: int
    price: float
    settled_price: float = Field(description="After the bots and autopilots have answered.")
    if_yes_micros: int = Field(description="One's final balance if the outcome is yes.")
    if_no_micros: int
    cash_micros: int = Field(description="Like the two balances, this counts one's own autopilot's trades.")
    worst_loss_micros: int = Field(description="The holding's, afterwards. Send it as the order's max_loss_micros.")
    legs: list[Leg] = Field(description="Sales first.")
    prices: Each = optional("Of each option or bin, just after the order.")
    settled_prices: Each = optional("The same, after the answers.")
    balances_micros: tuple[int, ...] | None = optional("One's final balance under each option or bin.")


class TradeMark(Frame):
    """One action."""

    seq: int
    at_ms: int
    trader: int
    trader_kind: TraderKind
    side: Side
    option: str | int | None = optional(_OPTION)
    shares: int
    cost_micros: int
    price: float
    proceeds_micros: int = Field(0, description="In a change of mind, what selling the other side brought first.")


class Lines(Frame):
    """What a chart draws, with a value for each of its times."""

    price: list[float]
    prices: list[list[float]] | None = optional("A line for each option.")
    quantiles: dict[str, list[float]] | None = optional("For a number, a line for each level.")


class PriceHistory(Lines):
    """At most about a thousand points, however many trades there were."""

    at_ms: list[int]


class HistoryFrame(Frame):
    type: Literal["history"] = "history"
    id: str
    market_id: str
    seq: int
    history: PriceHistory
    trades: list[TradeMark] = Field(description="The latest; empty where the study hides trades.")
    own_trades: list[TradeMark] = Field(description="One's own latest orders.")


class TradesFrame(Frame):
    """The latest trades of the watched market since the last such frame."""

    type: Literal["trades"] = "trades"
    market_id: str
    trades: list[TradeMark]


class RefreshFrame(Frame):
    """Something about the study changed that the socket does not carry."""

    type: Literal["refresh"] = "refresh"


class HeartbeatFrame(Frame):
    type: Literal["heartbeat"] = "heartbeat"
    server_time_ms: int


ServerMessage = Annotated[
    SnapshotFrame
    | MarketsFrame
    | HoldingsFrame
    | PricesFrame
    | FillFrame
    | NotedFrame
    | RefusalFrame
    | QuoteFrame
    | HistoryFrame
    | TradesFrame
    | AnnouncementFrame
    | RefreshFrame
    | HeartbeatFrame,
    Field(discriminator="type"),
]
