"""What a socket may be sent: one tagged union. Times ending in `_ms` are on the server's clock.

Among options or bins, a request has `probabilities` for `probability` and `option` for `side`.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema
from pydantic_core.core_schema import custom_error_schema

from hybridmarket.engine import MAX_OUTCOMES, Side

MAX_RATIONALE_CHARACTERS = 2000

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
