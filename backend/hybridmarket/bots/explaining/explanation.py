"""Why the bots think what they do, for every kind of bot and of question."""

from datetime import timedelta

import numpy as np
import pandas as pd
from pydantic import BaseModel

from hybridmarket.bots.arrays import Floats
from hybridmarket.bots.encoding.encoder import EPOCH, Category, Column, Items
from hybridmarket.bots.ensemble.population import NumberEnsemble
from hybridmarket.bots.ensemble.scale import LIKELY_LEVELS
from hybridmarket.bots.explaining.camps import Camp, camps
from hybridmarket.bots.explaining.doubt import doubt, number_doubt
from hybridmarket.bots.explaining.likeness import Likeness
from hybridmarket.bots.explaining.reasons import Reason, Word, effects, reasons, shown, trial_count, words
from hybridmarket.bots.model import Model
from hybridmarket.bots.outcomes import Options
from hybridmarket.bots.progress import Progress, stage

SIMILAR = 3
_CELLS_AT_ONCE = 2**22


class SimilarCase(BaseModel, frozen=True):
    row: int
    """Its position among the training rows, from 1."""
    label: float
    """Its probability of yes, its number, or its option's place among the options, from 0."""
    option: str | None = None
    distance: float
    """0 for a twin, and about 1 for a training row picked at random."""
    features: dict[str, str | None]


class Estimate(BaseModel, frozen=True):
    """A number's median, and the range that holds it nine times in ten."""

    low: float
    median: float
    high: float


class Explanation(BaseModel, frozen=True):
    probability: float | None
    """Of yes, or of the leading `option`. None for a number, and where no bot traded."""
    option: str | None = None
    estimate: Estimate | None = None
    probabilities: list[float] | None = None
    """Of each option or bin."""
    doubt: float
    camps: list[Camp]
    reasons: list[Reason]
    words: list[Word] = []
    texts: dict[str, str] = {}
    """By feature, the item's text in which those words have their places."""
    unusual: bool
    """The item is unlike anything in training, so the forecast deserves less trust."""
    similar: list[SimilarCase]


def explain(model: Model, items: Items, *, cases: bool = False, progress: Progress | None = None) -> list[Explanation]:
    """Explain each item's forecast. Training rows are disclosed only if `cases` is true and the model has them."""
    cells, values = model.cells(items), model.conform(items).to_numpy(object)
    cells_an_item = trial_count(model) * cells.shape[1] + model.population.count * model.outcome_count
    size = int(np.clip(_CELLS_AT_ONCE // cells_an_item, 1, 200))
    explanations: list[Explanation] = []
    for first in range(0, len(cells), size):
        explanations += _explain_block(model, cells[first : first + size], values[first : first + size], cases)
        stage(progress)(len(explanations) / len(cells))
    return explanations


def _explain_block(model: Model, cells: Floats, values: np.ndarray, cases: bool) -> list[Explanation]:
    population, likeness, inputs = model.population, model.likeness, model.inputs(cells)
    bots = population.bots(inputs)
    prices, likely = model.prices(bots), None
    names = model.outcomes.names if isinstance(model.outcomes, Options) else None
    leading = prices.argmax(axis=1) if names else np.zeros(len(cells), int)
    if isinstance(population, NumberEnsemble):
        likely = population.quantiles(inputs, LIKELY_LEVELS)
        chances, doubts = np.full(len(cells), np.nan), number_doubt(likely, population.scale)
    else:
        chances, doubts = prices.max(axis=1) if names else prices, doubt(prices)
    moved, own = effects(model, cells, leading), cells[:, : len(model.encoder.columns)]
    unusual = model.profile.out_of_range(model.encoder, own) | (likeness.far(own) if likeness else False)
    similar = _similar(model, likeness, own) if cases and likeness else [[]] * len(cells)

    def of(item: int) -> Explanation:
        estimate = None if likely is None else Estimate(**dict(zip(Estimate.model_fields, likely[item], strict=True)))
        found = words(model, values[item], leading[item])
        return Explanation(
            probability=None if np.isnan(chances[item]) else chances[item],
            option=names[leading[item]] if names else None,
            estimate=estimate,
            probabilities=prices[item].tolist() if prices.ndim == 2 else None,
            doubt=doubts[item],
            camps=camps(model, bots[item], inputs[item : item + 1], estimate.median if estimate else None),
            reasons=reasons(model, values[item], moved[item]),
            words=found,
            texts={word.feature: values[item][model.features.index(word.feature)] for word in found},
            unusual=unusual[item],
            similar=similar[item],
        )

    return list(map(of, range(len(cells))))


def _similar(model: Model, likeness: Likeness, cells: Floats) -> list[list[SimilarCase]]:
    def value(column: Column, cell: float) -> str | float | pd.Timestamp:
        if np.isnan(cell):
            return cell
        if column.kind == "date":
            return EPOCH + timedelta(days=cell)
        return column.levels[int(cell)] if isinstance(column, Category) else cell

    names = model.outcomes.names if isinstance(model.outcomes, Options) else None

    def describe(case: int, distance: float) -> SimilarCase:
        own = zip(model.encoder.columns, likeness.cases.cells[case], strict=True)
        return SimilarCase(
            row=likeness.cases.rows[case] + 1,
            label=likeness.cases.labels[case],
            option=names[int(likeness.cases.labels[case])] if names else None,
            distance=distance,
            features={column.name: shown(value(column, cell)) for column, cell in own},
        )

    return [list(map(describe, *each)) for each in zip(*likeness.nearest(cells, SIMILAR), strict=True)]
