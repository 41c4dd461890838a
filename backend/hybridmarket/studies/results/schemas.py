"""What admins send and receive about a study's results."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from hybridmarket.bots.metrics import CalibrationBin, Metrics
from hybridmarket.schemas import Body, Reply
from hybridmarket.studies.admin_schemas import Standing
from hybridmarket.studies.design import PaymentRules

ComparedMetric = Literal["brier", "log_loss", "accuracy", "auc"]
PaymentKind = Literal["fee", "bonus"]


class OutcomeFile(Body):
    """How to read a file of outcomes. Columns that are not named are found by their content."""

    id_column: str | None = None
    outcome_column: str | None = None
    positive: str | None = Field(None, description="The value that counts as yes, where that is not plain.")
    dry_run: bool = Field(False, description="Only say what the file would do.")


class FileResolution(Reply):
    """What a file of outcomes does. The counts are of items."""

    applied: bool
    id_column: str
    outcome_column: str
    yes: int
    no: int
    void: int
    unchanged: int = Field(description="Already resolved that way.")
    blank: int = Field(description="Rows with no outcome yet.")
    still_trading: int = Field(description="Of those resolved, the ones that this closes early.")
    unknown: int = Field(description="Rows whose id is no item of this study.")
    unknown_ids: list[str] = Field(description="The first 20 of those.")


class ForecastScores(Reply):
    name: str
    kind: Literal["arm", "private", "bots"]
    metrics: Metrics
    calibration: list[CalibrationBin]


class Difference(Reply):
    """`first` minus `second` on the items that both scored, with its 95% interval."""

    first: str
    second: str
    metric: ComparedMetric
    items: int
    difference: float
    low: float
    high: float
    within_noise: bool
    sentence: str


class ArmTurnout(Reply):
    arm: str
    assigned: int
    joined: int
    traded: int
    orders: int
    people_per_market: float | None


class Report(Reply):
    items: int
    resolved_items: int = Field(description="Resolved yes or no: the ones that are scored.")
    forecasts: list[ForecastScores]
    differences: list[Difference]
    turnout: list[ArmTurnout]
    notes: list[str]


class Amounts(Reply):
    """Money in cents. What is still due is what has been earned and is in no batch."""

    earned_cents: int
    paid_cents: int
    due_cents: int
    overpaid_cents: int = Field(description="Paid before an outcome or a rule changed.")


class PaymentRow(Reply):
    participant_id: str
    export_name: str = Field(description="What the export calls this person.")
    pseudonym: str
    name: str | None
    prolific_id: str | None
    arm: str
    standing: Standing
    trades: int
    multiple: float | None = Field(description="Final balance over stake, once the bonus is known.")
    drawn_item_id: str | None
    fee: Amounts
    bonus: Amounts
    reason: str | None = Field(description="Why something is not earned, or not yet.")


class Batch(Reply):
    id: str
    number: int
    kind: PaymentKind
    currency: str
    people: int
    total_cents: int
    created_at: datetime
    cancelled_at: datetime | None


class PaymentPage(Reply):
    rules: PaymentRules
    fee: Amounts
    bonus: Amounts
    waiting: int = Field(description="People whose bonus is not known yet.")
    batches: list[Batch]
    total: int = Field(description="People who joined.")
    rows: list[PaymentRow]


class NewBatch(Body):
    kind: PaymentKind


class Registration(Reply):
    """A hash of the forecasts and the trading behind them, which resolving does not change."""

    sha256: str
    files: list[str]
    unfinished_markets: int = Field(description="Not yet closed: while there are any, the hash will change.")
    resolved_markets: int
