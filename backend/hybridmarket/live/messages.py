"""The socket's frames: one tagged union each way. Times ending in `_ms` are on the server's clock.

Among options or bins, a request has `probabilities` for `probability` and `option` for `side`. A frame gains lists,
and its single price or probability is the highest of its list, or that of the `option` that it names.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema
from pydantic_core.core_schema import custom_error_schema

from hybridmarket.engine import MAX_OUTCOMES, Side, TraderKind
from hybridmarket.live.kinds import Each, Priced
from hybridmarket.live.ledger.specs import Status
from hybridmarket.live.outcomes import Resolution
from hybridmarket.schemas import Problem, optional

Action = Literal["buy", "sell"]

MAX_RATIONALE_CHARACTERS = 2000

_OPTION = "Among options or bins: the name or place of the one traded, or most traded. The side is then yes."
_SWITCH = "A purchase first sells all that one holds of the other side, as a Kelly trade does."

Name = Annotated[str, Field(min_length=1, max_length=64, pattern=r"^[^\x00]*$")]
Shares = Annotated[int, Field(ge=1, le=10**12)]
Micros = Annotated[int, Field(ge=0, le=2**63 - 1)]
Probability = Annotated[float, Field(ge=0, le=1)]
Probabilities = Annotated[
    list[Probability], Field(max_length=MAX_OUTCOMES, description="One for each option or bin. They add up to 1.")
]
Option = Annotated[
    str | int,
    Field(description="An option's name, or a bin's place from 0."),
    GetPydanticSchema(
        lambda union, schema_of: custom_error_schema(
            schema_of(union), "option", custom_error_message="Input should be an option's name or a bin's place"
        )
    ),
]
Rationale = Annotated[str, Field(max_length=MAX_RATIONALE_CHARACTERS, pattern=r"^[^\x00]*$")]


class Request(BaseModel):
    """Unknown fields are refused: a misspelt price limit must not pass for none."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    id: Name = Field(description="The sender's choice. The reply carries it.")
    market_id: Name


class ChangeRequest(Request):
    """A request that changes something, and so is safe to send again under the same id."""

    expires_at_ms: float | None = Field(None, description="Refused if it arrives later than this.")


class AutopilotSetting(BaseModel):
    model_config = Request.model_config

    probability: Probability | None = None
    probabilities: Probabilities | None = None
    cap_micros: Micros | None = Field(None, description="The most it may put at risk; by default, the stake.")


class OrderRequest(ChangeRequest):
    """Buy or sell `shares` of a `side`, whole or not at all, or with neither make the Kelly trade for `probability`.
    Answered by `fill`."""

    type: Literal["order"]
    side: Side | None = None
    option: Option | None = None
    shares: Shares | None = None
    action: Literal["buy", "sell", "sell_all"] = "buy"
    switch: bool = Field(False, description=_SWITCH)
    max_cost_micros: Micros | None = Field(None, description="For the purchase. A Kelly trade shrinks to fit.")
    max_loss_micros: Micros | None = Field(
        None, description="The most of the stake that may be at risk afterwards. A Kelly trade shrinks to fit."
    )
    must_buy: Side | None = Field(None, description="Refused unless it buys this side, as a Kelly trade may not.")
    min_proceeds_micros: Micros | None = None
    min_shares: Shares | None = Field(
        None, description="A purchase that has become too dear may shrink to this many, to fit its limits."
    )
    probability: Probability | None = Field(None, description="Recorded even if the order is refused.")
    probabilities: Probabilities | None = None
    rationale: Rationale | None = None
    autopilot: AutopilotSetting | None = Field(None, description="Without it, a running autopilot stops.")


class ForecastRequest(ChangeRequest):
    """State a probability without an order. Answered by `noted`."""

    type: Literal["forecast"]
    probability: Probability | None = None
    probabilities: Probabilities | None = None
    rationale: Rationale | None = None
    autopilot: AutopilotSetting | None = Field(None, description="Without it, a running autopilot stops.")


class AutopilotRequest(ChangeRequest):
    """Start or change one's autopilot, or stop it with null. Answered by `noted`."""

    type: Literal["autopilot"]
    autopilot: AutopilotSetting | None


class QuoteRequest(Request):
    """Price a trade given by `probability` (Kelly's amount), by `side` and `budget_micros`, or by `side`
    and `shares`. A budget with a probability replaces Kelly's amount. Answered by `quote`."""

    type: Literal["quote"]
    probability: Probability | None = None
    probabilities: Probabilities | None = None
    side: Side | None = None
    option: Option | None = None
    shares: Shares | None = None
    budget_micros: Micros | None = None
    max_cost_micros: Micros | None = Field(None, description="The most that a Kelly trade may spend.")
    max_loss_micros: Micros | None = Field(None, description="The most that a Kelly trade may leave at risk.")
    switch: bool = Field(False, description=_SWITCH)
    action: Literal["buy", "sell", "sell_all"] = "buy"
    parts: int = Field(1, ge=1, le=20, description="Price it as this many orders in a row, as equal as can be.")
    autopilot: AutopilotSetting | None = Field(None, description="The one that the order would carry.")


class WatchRequest(Request):
    """Follow one market's trades, instead of the one watched before. Answered by `history`."""

    type: Literal["watch"]


Change = OrderRequest | ForecastRequest | AutopilotRequest
ClientMessage = Annotated[Change | QuoteRequest | WatchRequest, Field(discriminator="type")]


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
