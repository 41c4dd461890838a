"""The columns that `predict` prints, for each kind of question."""

from typing import Any

import numpy as np
import pandas as pd

from hybridmarket.bots.ensemble.population import NumberEnsemble
from hybridmarket.bots.ensemble.scale import LIKELY_LEVELS
from hybridmarket.bots.explaining.doubt import doubt
from hybridmarket.bots.explaining.explanation import Explanation
from hybridmarket.bots.model import Model
from hybridmarket.bots.outcomes import Options
from hybridmarket.bots.progress import Progress

Columns = dict[str, list[Any]]


def forecast_columns(model: Model, table: pd.DataFrame, progress: Progress | None) -> Columns:
    if isinstance(model.population, NumberEnsemble):
        mean, likely = model.mean_and_quantiles(table, LIKELY_LEVELS, progress)
        numbers = {"median": likely[:, 1], "low": likely[:, 0], "high": likely[:, 2], "mean": mean}
        decimals = 5 - int(np.ceil(np.log10(model.population.scale.usual_width)))
        rounded = {name: values.round(decimals).tolist() for name, values in numbers.items()}
        return rounded | {"doubt": model.doubt_of(likely).round(6).tolist()}
    prices = model.predict(table, progress)
    doubts, prices = doubt(prices).round(6).tolist(), prices.round(6)
    if not isinstance(model.outcomes, Options):
        return {"probability": prices.tolist(), "doubt": doubts}
    names = model.outcomes.names
    return {
        "option": [names[place] for place in prices.argmax(axis=1)],
        "probability": prices.max(axis=1).tolist(),
        "doubt": doubts,
        **{f"probability:{name}": own for name, own in zip(names, prices.T.tolist(), strict=True)},
    }


def explanation_columns(model: Model, explained: list[Explanation]) -> Columns:
    columns = {
        "unusual": ["yes" if each.unusual else "no" for each in explained],
        "reasons": [
            "; ".join(f"{reason.feature} {reason.value or 'empty'}: {reason.effect:+}" for reason in each.reasons)
            for each in explained
        ],
    }
    if model.texts:
        columns["words"] = ["; ".join(f"{word.word}: {word.weight:+}" for word in each.words) for each in explained]
    return columns
