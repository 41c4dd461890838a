"""What admins send and receive about models."""

from datetime import datetime

from pydantic import Field

from hybridmarket import data
from hybridmarket.bots.explaining.explanation import Estimate
from hybridmarket.bots.outcomes import Outcomes, YesNo
from hybridmarket.bots.validation import Evaluation, NumberEvaluation, OptionsEvaluation
from hybridmarket.engine import Preset
from hybridmarket.schemas import Body, Cell, JobReply, Name, Reply, optional

MAX_PREDICTIONS = 100_000
MAX_EXPLANATIONS = 100


class NewModel(Body):
    dataset_id: str
    name: Name | None = Field(None, description="By default, the dataset's.")
    preset: Preset = "balanced"
    seed: int = Field(0, ge=0, lt=2**32)
    hold_out: float = Field(
        0, ge=0, le=data.limits.MAX_ROWS, description="Rows kept out of training: a share below 1, or else a count."
    )
    encoder: str | None = Field(None, description="A sentence encoder for free text, of those that /encoders lists.")


class Teaching(Body):
    study_id: str
    name: Name | None = None


class TrainingReport(Reply):
    outcomes: Outcomes = YesNo()
    evaluation: Evaluation | OptionsEvaluation | NumberEvaluation = Field(
        description="Five-fold, on the training rows whose label is known."
    )
    rows: int = Field(description="All that it was trained on.")
    taught_rows: int = Field(description="Of those, the ones that came from studies.")
    unseen_rows: int = Field(description="The dataset's rows that were held out or have no label.")
    label: str | None
    positive: str | None
    features: list[str]
    texts: list[str] = Field([], description="The features that it reads as free text.")
    encoder: str | None = Field(None, description="The sentence encoder that it reads them with.")
    money: dict[str, float] = Field(description="Each species' share of the bots' money.")
    notes: list[str]


class ModelDetail(JobReply):
    name: str
    dataset_id: str | None = Field(description="Null for a model that was uploaded, which has no report either.")
    features: list[str] = Field(description="The columns that its items need. Empty until it is ready.")
    outcomes: Outcomes | None = Field(description="What it forecasts. Null until it is ready.")
    preset: Preset
    seed: int
    hold_out: float
    study_ids: list[str] = Field(description="The studies that taught it.")
    created_at: datetime
    progress: float
    error: str | None
    report: TrainingReport | None


class ItemsToPredict(Body):
    items: list[dict[str, Cell]] = Field(max_length=MAX_PREDICTIONS, fail_fast=True)


class ItemsToExplain(Body):
    items: list[dict[str, Cell]] = Field(max_length=MAX_EXPLANATIONS)


class Prediction(Reply):
    probability: float | None = Field(description="The price among bots alone; null if none would trade.")
    probabilities: list[float] | None = optional("Of each option or bin. `probability` is then the highest.")
    option: str | None = optional("The likeliest.")
    estimate: Estimate | None = optional("Of a number.")
    doubt: float = Field(description="From 0 to 1. The items with the most are the ones to send to people.")


class CandidateItem(Prediction):
    item_id: str
    cells: dict[str, Cell] = Field(description="The row, without its label.")
    has_label: bool
    label: bool | str | float | None


class CandidatePage(Reply):
    total: int
    trained_on: int = Field(description="The table's rows that are left out, because the model learned from them.")
    unknown_labels: list[str] = Field(description="Labels that are none of the model's answers.")
    columns: list[data.Column]
    items: list[CandidateItem]
