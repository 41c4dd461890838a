"""What admins send and receive about a study's results."""

from typing import Generic, Literal, TypeVar

from pydantic import Field

from hybridmarket.bots.metrics import CalibrationBin, Metrics
from hybridmarket.live.kinds import Each, Priced
from hybridmarket.schemas import Reply, optional
from hybridmarket.studies.sources.schemas import SourceView

ComparedMetric = Literal["brier", "log_loss", "accuracy", "auc"]


_Scores = TypeVar("_Scores")


class ForecastScores(Reply):
    name: str
    kind: Literal["arm", "private", "bots", "source"]
    metrics: Metrics
    price: Metrics | None = Field(description="Of an arm's closing prices.")
    without_excluded: Metrics | None = Field(
        description="Of an arm's forecasts without those excluded since each close. Null where that changes none."
    )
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


class OptionScores(Reply):
    brier: float = Field(description="Summed over the options, so from 0 to 2.")
    log_loss: float
    accuracy: float
    items: int


class NumberScores(Reply):
    crps: float = Field(description="In the items' own units, with outcomes held within their ranges.")
    ranked_score: float = Field(description="From 0 to 1, whatever the unit, so it compares items of any size.")
    coverage: float = Field(description="The share of outcomes within the 90% interval.")
    coverage_50: float
    items: int


class KindScores(Reply, Generic[_Scores]):
    """As for yes or no. Scores are null where no item of the kind has that forecast."""

    name: str
    kind: Literal["arm", "private", "bots", "source"]
    metrics: _Scores | None
    price: _Scores | None
    without_excluded: _Scores | None


class KindDifference(Difference):
    metric: Literal["brier", "log_loss", "accuracy", "crps", "ranked_score"]  # type: ignore[assignment]


class KindReport(Reply, Generic[_Scores]):
    resolved_items: int
    forecasts: list[KindScores[_Scores]]
    differences: list[KindDifference]


class ArmTurnout(Reply):
    arm: str
    assigned: int
    joined: int
    traded: int = Field(description="Those who have traded or stated a probability, even if only in private.")
    orders: int
    people_per_market: float | None = Field(description="Only those who traded there.")


class Report(Reply):
    items: int
    resolved_items: int = Field(description="Resolved yes or no: the ones that `forecasts` scores.")
    forecasts: list[ForecastScores]
    differences: list[Difference]
    options: KindReport[OptionScores] | None = optional("The same for questions with options, once one is resolved.")
    numbers: KindReport[NumberScores] | None = optional("The same for questions about a number.")
    turnout: list[ArmTurnout]
    notes: list[str]


class Named(Reply):
    participant_id: str
    pseudonym: str
    name: str | None


class PersonScores(Named):
    """Calibration is `confidence` beside `accuracy`. The three scores are null until an outcome is known."""

    arm: str
    answered: int = Field(description="Closed markets in which they stated a probability or held a position.")
    resolved: int
    brier: float | None = Field(description="From 0 to 1: halved for options, and the ranked score for numbers.")
    confidence: float | None = Field(description="Their mean probability for the side that they favoured.")
    accuracy: float | None = Field(description="How often that side won.")
    weight: float | None = Field(description="Of their next answer; a newcomer's is 1. Null under `paper`.")


class SourceScores(Reply):
    """As for a person, from its last view before each close."""

    name: str
    arm: str
    is_language_model: bool
    answered: int
    resolved: int
    brier: float | None
    confidence: float | None
    accuracy: float | None
    share: float = Field(description="Its part of the forecast, were its latest item to close with all known now.")


class PeopleScores(Reply):
    total: int
    sources: list[SourceScores]
    people: list[PersonScores]


class PersonsView(Named):
    probability: float
    probabilities: Each = optional("For each option or bin.")
    prices_seen: Each = optional("Of each option or bin.")
    stated: bool = Field(description="Otherwise it is the probability that their position implies.")
    price_seen: float | None = Field(description="Null for a private answer.")
    weight: float | None = Field(description="Their part of the forecast. Null if they were left out of it.")
    excluded: bool = Field(description="As of now. With a weight too, they were excluded after the close.")
    rationale: str | None


class WeighedSource(SourceView):
    weight: float | None = Field(description="Its part of the forecast.")


class Why(Reply, Priced):
    """The views behind a forecast. The weights add up to 1, and are null where the price is the forecast."""

    forecast: float | None
    is_price: bool
    worked_out_afterwards: bool
    bots: float | None = Field(description="Their probability before anyone traded.")
    bots_probabilities: Each = optional("The same, for each option or bin.")
    bots_weight: float | None
    sources: list[WeighedSource]
    people_weight: float | None
    total: int
    people: list[PersonsView] = Field(description="Those who gave a reason first, and then by weight.")


class Registration(Reply):
    """A hash of the forecasts and the trading behind them, which resolving does not change."""

    sha256: str
    files: list[str]
    unfinished_markets: int = Field(description="Not yet closed: while there are any, the hash will change.")
    resolved_markets: int
