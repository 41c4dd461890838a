"""What a socket sends: one tagged union. Times ending in `_ms` are on the server's clock.

Among options or bins a frame gains lists, and its single price or probability is the highest of its list, or that of
the `option` that it names.

Those that every order makes are plain dictionaries, which cost a third as much as models to make and write.
"""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NotRequired

from pydantic import BaseModel, ConfigDict, Field, with_config
from pydantic_core import to_json
from typing_extensions import TypedDict

from hybridmarket.engine import Side, TraderKind
from hybridmarket.live.kinds import Each, Priced
from hybridmarket.live.ledger.specs import Status
from hybridmarket.live.outcomes import Resolution
from hybridmarket.schemas import Problem, optional

Action = Literal["buy", "sell"]

_OPTION = "Among options or bins: the name or place of the one traded, or most traded. The side is then yes."


def _about(description: str) -> Any:
    return Field(description=description)


def as_text(frame: object) -> str:
    return to_json(frame).decode()


class Frame(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


def _own_required_keys(schema: dict[str, Any], kind: Any) -> None:
    """Inside a `Frame`, pydantic would call every key required."""
    schema["required"] = [key for key in schema["properties"] if key in kind.__required_keys__]


@with_config(json_schema_extra=_own_required_keys)
class Plain(TypedDict):
    pass


class Autopilot(Plain):
    """It can be sent back as it is, to keep it."""

    probability: float
    probabilities: NotRequired[Annotated[Sequence[float], _about("Of each option or bin.")]]
    cap_micros: int | None


class Holding(Plain):
    """One's own place in a market. While its price is hidden, cash and shares are null: they would tell it."""

    market_id: str
    trader: Annotated[int | None, _about("One's own number in `trades`; null before the first order.")]
    stake_micros: int
    cash_micros: int | None
    yes: int | None
    no: int | None
    shares: NotRequired[Annotated[tuple[int, ...], _about("Of each option or bin, in place of `yes` and `no`.")]]
    orders: int
    worst_loss_micros: Annotated[int | None, _about("With no further order. It counts the autopilot's cap.")]
    autopilot: Autopilot | None
    autopilot_trades: Annotated[int | None, _about("So far. Null while hidden, and in the paper's and version 1's.")]
    autopilot_cost_micros: Annotated[int | None, _about("What those trades cost, less what they brought.")]
    probability: Annotated[float | None, _about("The last one stated.")]
    probabilities: NotRequired[Annotated[Sequence[float], _about("The same, for each option or bin.")]]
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


class HoldingsFrame(Plain):
    """Holdings changed by one's autopilot or from another socket."""

    type: Literal["holdings"]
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


class Leg(Plain):
    """One sale or purchase within an order. A sale has negative shares and cost."""

    side: Side
    option: NotRequired[Annotated[str | int, _about(_OPTION)]]
    shares: int
    cost_micros: int


class FillFrame(Plain):
    """The order is on disk. A sale has negative shares and cost; `price` is before the bots' answer.

    Of an order with several legs, `shares` is the last leg's and `cost_micros` is their sum. Among options or bins,
    `shares` and `price` are those of `option`.
    """

    type: Literal["fill"]
    id: str
    market_id: str
    seq: int
    shares: int
    cost_micros: int
    price: float
    option: NotRequired[Annotated[str | int, _about(_OPTION)]]
    legs: list[Leg]
    holding: Holding


class NotedFrame(Plain):
    type: Literal["noted"]
    id: str
    holding: Holding


class RefusalFrame(Frame, Problem):
    type: Literal["refusal"] = "refusal"
    id: str | None


class QuoteFrame(Plain):
    """What the order would do now. `side`, `action`, `shares` and `cost_micros` are its first leg, as a plain order.

    Those shares and that cost are positive, for a sale too. Among options or bins, `cost_micros` is that of all its
    purchases, or of its sales if it buys nothing. Yes then means that `option` wins, and no is the worst outcome.
    """

    type: Literal["quote"]
    id: str
    market_id: str
    seq: int
    side: Side
    option: NotRequired[Annotated[str | int, _about(_OPTION)]]
    action: Action
    shares: int
    cost_micros: int
    price: float
    settled_price: Annotated[float, _about("After the bots and autopilots have answered.")]
    if_yes_micros: Annotated[int, _about("One's final balance if the outcome is yes.")]
    if_no_micros: int
    cash_micros: Annotated[int, _about("Like the two balances, this counts one's own autopilot's trades.")]
    worst_loss_micros: Annotated[int, _about("The holding's, afterwards. Send it as the order's max_loss_micros.")]
    legs: Annotated[list[Leg], _about("Sales first.")]
    prices: NotRequired[Annotated[Sequence[float], _about("Of each option or bin, just after the order.")]]
    settled_prices: NotRequired[Annotated[Sequence[float], _about("The same, after the answers.")]]
    balances_micros: NotRequired[Annotated[tuple[int, ...], _about("One's final balance under each option or bin.")]]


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
