"""A backtest's scores, and the differences between them."""

from collections.abc import Mapping
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, PrivateAttr, SerializeAsAny

from hybridmarket.bots.arrays import Floats
from hybridmarket.bots.metrics import Interval, Metrics
from hybridmarket.bots.outcomes import Options, Range
from hybridmarket.forecasting import YES
from hybridmarket.lab.scores import AnyMetric, Judge

Arm = Literal["bots", "people", "hybrid"]
ARMS: tuple[Arm, ...] = ("bots", "people", "hybrid")
SOURCE = "source:"
_QUANTILES = [0.05, 0.25, 0.5, 0.75, 0.95]

Scores = SerializeAsAny[Metrics]


class Gap(BaseModel, frozen=True):
    """A score less another's, paired over items."""

    against: str
    metric: AnyMetric
    interval: Interval


class Comparison(BaseModel, frozen=True):
    """Scores on the items that have beliefs. `bots`, `people` and `hybrid` are closing prices."""

    forecast: Scores
    bots: Scores | None
    people: Scores
    hybrid: Scores
    mean: Scores
    """Of the people's probabilities."""
    sources: dict[str, Scores]
    differences: list[Gap]
    """The hybrid's."""
    forecast_differences: list[Gap]
    weights: dict[str, float]
    """The mean part in the forecast of `bots`, `people` and each `source:NAME`."""
    options: list[str] | None
    range: Range | None
    repeats: int
    """The draws of the folds that were averaged."""
    beliefs: int
    unmatched_beliefs: int
    """Beliefs about ids that the table does not have."""
    _ids: list[str] = PrivateAttr()
    _probabilities: dict[str, list[list[float | None]]] = PrivateAttr()

    @classmethod
    def of(cls, probabilities: Mapping[str, Floats], judge: Judge, ids: list[str], **counts: object) -> Self:
        """Each of `probabilities` has shape (items, outcomes), with NaN where unscored."""
        scores, outcomes = {name: judge.scores(values) for name, values in probabilities.items()}, judge.outcomes
        compared: tuple[AnyMetric, ...] = (
            ("crps", "absolute_error") if outcomes.kind == "number" else ("brier", "accuracy")
        )

        def gaps(first: str, others: list[str]) -> list[Gap]:
            pairs = [(metric, other) for metric in compared for other in others if other in scores]
            found = (judge.gap(probabilities[first], probabilities[other], metric) for metric, other in pairs)
            return [Gap(against=o, metric=m, interval=gap) for (m, o), gap in zip(pairs, found, strict=True) if gap]

        comparison = cls(
            **{name: scores.get(name) for name in ("forecast", *ARMS, "mean")},
            sources={name.removeprefix(SOURCE): scores[name] for name in scores if name.startswith(SOURCE)},
            differences=gaps("hybrid", ["bots", "people"]),
            forecast_differences=gaps("forecast", [name for name in scores if name not in ("forecast", "people")]),
            options=outcomes.names if isinstance(outcomes, Options) else None,
            range=outcomes if isinstance(outcomes, Range) else None,
            **counts,
        )
        comparison._ids = ids
        # As lists without NaN, so that equal comparisons compare equal.
        comparison._probabilities = {k: np.where(np.isnan(v), None, v).tolist() for k, v in probabilities.items()}  # type: ignore[call-overload]
        return comparison

    def table(self) -> pd.DataFrame:
        scores = {name: getattr(self, name) for name in (*ARMS, "forecast", "mean")}
        scores |= {SOURCE + name: metrics for name, metrics in self.sources.items()}
        table = pd.DataFrame([{"arm": name} | metrics.model_dump() for name, metrics in scores.items() if metrics])
        return table.dropna(axis=1, how="all") if self.options or self.range else table

    def items(self) -> pd.DataFrame:
        """Each item's probability of yes under `bots`, `people`, `hybrid` and `forecast`.

        Or else a row for each `option`, with its probability, or for each `quantile` of a number, with its value.
        """
        table = pd.DataFrame({"item_id": self._ids})
        if self.options or self.range:
            parts = {"option": self.options} if self.options else {"quantile": _QUANTILES}
            table = table.merge(pd.DataFrame(parts), how="cross")
        for name in (*ARMS, "forecast"):
            table[name] = np.nan
            if name in self._probabilities:
                values = np.array(self._probabilities[name], float)
                values = self.range.quantiles(values, _QUANTILES) if self.range else values
                table[name] = values.ravel() if self.options or self.range else values[:, YES]
        return table
