"""Training a model from a table: the one way in for the command line, the server and Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hybridmarket.bots.arrays import Floats, Ints
from hybridmarket.bots.cores import all_cores
from hybridmarket.bots.ellipsoids.evolution import Evolution, evolve
from hybridmarket.bots.ellipsoids.population import Ellipsoids
from hybridmarket.bots.encoding.encoder import Encoder
from hybridmarket.bots.encoding.fitting import fit_robust, fit_standard, training_inputs
from hybridmarket.bots.ensemble.population import Ensemble, NumberEnsemble
from hybridmarket.bots.ensemble.scale import Scale
from hybridmarket.bots.ensemble.spread import learn_spread
from hybridmarket.bots.ensemble.training import LEARNERS, train_species, training_set
from hybridmarket.bots.explaining.cases import Cases
from hybridmarket.bots.explaining.profile import Profile
from hybridmarket.bots.fingerprints import Fingerprints
from hybridmarket.bots.folds import FOLDS, split
from hybridmarket.bots.labels import Labels, read_weights
from hybridmarket.bots.model import Model
from hybridmarket.bots.outcomes import Kind, Options, Outcomes, Range
from hybridmarket.bots.progress import Progress, stage
from hybridmarket.bots.skill import beats_guessing
from hybridmarket.bots.species.learner import Bot, Learner
from hybridmarket.bots.species.outside import Echo, learn_estimator
from hybridmarket.bots.species.target import Target
from hybridmarket.bots.text.pretrained import SentenceEncoder
from hybridmarket.bots.text.readings import Reading, learn_readings
from hybridmarket.data import conform, find_column, schema_of
from hybridmarket.data.columns.roles import kind_of
from hybridmarket.engine import MarketSettings
from hybridmarket.errors import Refusal, TooLarge

MAX_ELLIPSOID_STEPS = 10**12
"""Every bot values every training row in every generation, so the work grows with the square of the rows."""


@dataclass(frozen=True)
class _Rows:
    features: pd.DataFrame
    labels: Labels
    weights: Floats
    groups: np.ndarray | None


@dataclass(frozen=True)
class _Trained:
    encoder: Encoder
    population: Ensemble | Ellipsoids
    cells: Floats
    relevance: Floats
    """Of the encoder's inputs."""
    readings: Sequence[Reading] = ()
    has_skill: bool | None = None


def train(
    features: pd.DataFrame,
    labels: Any,
    *,
    outcomes: Kind | Outcomes = "yes_no",
    preset: str = "balanced",
    seed: int = 0,
    groups: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    settings: MarketSettings | None = None,
    evolution: Evolution | None = None,
    species: Mapping[str, Any] | None = None,
    forecasts: Sequence[str] = (),
    sentence_encoder: str | Path | None = None,
    progress: Progress | None = None,
) -> Model:
    """Train bots on every column of `features`: an ensemble, or under `paper` evolved ellipsoids.

    Under `outcomes="yes_no"` a label is 1, 0, or a probability such as a closing price. Under `"options"` it is an
    option's name, or `labels` is a frame of probabilities with a column for each. Under `"number"` it is a number.
    Rows with the same value in `groups` are never used to judge each other, and `weights` make some count more.
    `species` adds scikit-learn estimators by name, and `forecasts` names outside probabilities that trade as bots of
    their own. Free text is read by its words, and also by the `sentence_encoder` of this name or folder.
    """
    defaults = MarketSettings.preset(preset)
    settings = settings or defaults
    kept, rows = _checked(features, Labels.read(labels, outcomes), weights, groups)
    if (settings.stepwise or preset == "paper") and rows.labels.outcomes.kind != "yes_no":
        raise Refusal("needs_yes_no", "The paper's bots and market know only yes or no; use the balanced preset.")
    if preset == "paper":
        if species or forecasts or sentence_encoder:
            raise Refusal("needs_ensemble", "Your own species, forecasts and encoders need the balanced preset.")
        trained = _train_ellipsoids(rows, settings, evolution or Evolution(), seed, progress)
    else:
        sentences = SentenceEncoder.open(sentence_encoder) if sentence_encoder else None
        trained = _train_ensemble(rows, species or {}, forecasts, sentences, seed, stage(progress))
    values, encoder = rows.labels.values, trained.encoder
    cases = Cases.sample(kept, trained.cells, values.argmax(1) if values.ndim == 2 else values, trained.relevance, seed)
    texts = conform(rows.features, {each.column: "text" for each in trained.readings})
    return Model(
        settings,
        encoder,
        trained.population,
        Profile.of(encoder, cases),
        cases if encoder.columns else None,
        len(values),
        seed,
        rows.labels.outcomes,
        trained.readings,
        Fingerprints.of(trained.cells, texts),
        trained.has_skill,
    )


def _checked(
    features: pd.DataFrame, labels: Labels, weights: ArrayLike | None, groups: ArrayLike | None
) -> tuple[Ints, _Rows]:
    """The rows that have any weight, with their positions."""
    if len(labels.values) != len(features):
        raise Refusal("bad_labels", f"There are {len(features):,} rows, and {len(labels.values):,} labels.")
    counts = read_weights(weights, len(features))
    kept = np.flatnonzero(counts)
    labels = Labels(labels.outcomes, labels.values[kept])
    labels.require_variety()
    if len(kept) < 2:
        raise Refusal("too_few_rows", "Bots cannot learn from 1 sample; they need at least two different rows.")
    if features.columns.empty:
        raise Refusal("no_features", "There is no column to learn from.")
    return kept, _Rows(features.iloc[kept], labels, counts[kept], None if groups is None else np.asarray(groups)[kept])


def _train_ellipsoids(
    rows: _Rows, settings: MarketSettings, evolution: Evolution, seed: int, progress: Progress | None
) -> _Trained:
    if (rows.weights != rows.weights.round()).any():
        raise Refusal("bad_weights", "The paper's bots sit on rows, so a weight must be a whole number of copies.")
    features = conform(rows.features, schema_of(rows.features))
    encoder = fit_standard(features)
    width, count = len(encoder.owners), int(rows.weights.sum())
    steps_a_pair = (width + 10) * evolution.per_row * (evolution.generations + 1)
    if count**2 * steps_a_pair > MAX_ELLIPSOID_STEPS:
        most = int((MAX_ELLIPSOID_STEPS / steps_a_pair) ** 0.5)
        raise TooLarge(
            "table_too_large",
            f"The paper's bots train on at most {most:,} rows this wide, not {count:,}; use the balanced preset.",
        )
    cells, copies = encoder.cells(rows.features), np.repeat(np.arange(len(features)), rows.weights.astype(int))
    population = evolve(encoder.inputs(cells[copies]), rows.labels.values[copies], settings, evolution, seed, progress)
    return _Trained(encoder, population, cells, np.ones(width))


def _train_ensemble(
    rows: _Rows,
    species: Mapping[str, Any],
    forecasts: Sequence[str],
    sentences: SentenceEncoder | None,
    seed: int,
    progress: Progress,
) -> _Trained:
    outcomes, values = rows.labels.outcomes, rows.labels.values
    scale = Scale.fit(values) if isinstance(outcomes, Range) else None
    target = Target(scale.scores(values) if scale else values, rows.weights / rows.weights.mean(), scale is not None)
    sources = _sources(list(rows.features.columns), forecasts, outcomes)
    outside = forecast_columns(list(rows.features.columns), forecasts, outcomes)
    schema = schema_of(rows.features)
    schema.update(dict.fromkeys(outside, "number"))
    texts = [name for name, kind in schema.items() if kind == "category" and kind_of(rows.features[name]) == "text"]
    schema.update(dict.fromkeys(texts, "text"))
    features = conform(rows.features, schema)
    encoder = fit_robust(features.drop(columns=texts), target.leanings, outside)
    cells = encoder.cells(rows.features)

    units = len(values) if rows.groups is None else len(np.unique(rows.groups))
    # Levels and texts are summarised over other folds than the bots are judged on: shared ones flatter the trees.
    fold, other_fold = (
        split(values, groups=rows.groups, folds=max(2, min(FOLDS, units)), seed=seed + n) for n in (0, 1)
    )
    reading, learning = (stage(progress, 0, 2), stage(progress, 1, 2)) if texts else (progress, progress)
    with all_cores() as pool:
        inputs = training_inputs(encoder, cells, target.leanings, other_fold)
        if read := learn_readings(features[texts], inputs, target, other_fold, sentences, pool, reading):
            inputs = np.hstack([inputs, *(own for _, own in read)])
        readings = [each for each, _ in read]
        extra = _extra_species(species, _ready_bots(encoder, sources, readings, target))
        training = training_set(inputs, target, fold, seed, pool, learning)
        members, scores = train_species(training, extra)
        population = Ensemble(members)
        if scale and isinstance(outcomes, Range):
            spread = learn_spread(training, scores, np.array([each.money for each in members]))
            population = NumberEnsemble(members, scale, spread, outcomes.edges[1:-1])
    relevance = np.mean([part.relevance for part in training.parts], axis=0)
    has_skill = beats_guessing(values, np.tensordot([each.money for each in members], np.nan_to_num(scores), 1))
    return _Trained(encoder, population, cells, relevance[: len(encoder.owners)], readings, has_skill)


def forecast_columns(columns: list[str], forecasts: Sequence[str], outcomes: Outcomes | None) -> list[str]:
    return [name for names in _sources(columns, forecasts, outcomes).values() for name in names]


def _sources(columns: list[str], forecasts: Sequence[str], outcomes: Outcomes | None) -> dict[str, list[str]]:
    """Each outside forecast's column or, for options, its columns `NAME:OPTION`."""
    if isinstance(outcomes, Options):
        return {name: [find_column(columns, f"{name}:{option}") for option in outcomes.names] for name in forecasts}
    if forecasts and isinstance(outcomes, Range):
        raise Refusal("bad_forecast", "An outside estimate of a number is no probability; give it as a feature.")
    return {(column := find_column(columns, name)): [column] for name in forecasts}


def _ready_bots(
    encoder: Encoder, sources: Mapping[str, list[str]], readings: Sequence[Reading], target: Target
) -> list[tuple[str, Bot]]:
    """The bots that have nothing left to learn: each believes one outside forecast or one reading."""
    first_input = {column.name: encoder.owners.searchsorted(number) for number, column in enumerate(encoder.columns)}
    bots: list[tuple[str, Bot]] = [
        (name, Echo(np.array([first_input[each] for each in columns], np.int64).reshape(target.shape)))
        for name, columns in sources.items()
    ]
    starts = np.cumsum([len(encoder.owners), *(each.width for each in readings)]).tolist()
    return bots + [
        (each.species, each.bot(first, starts[-1], target)) for each, first in zip(readings, starts, strict=False)
    ]


def _extra_species(estimators: Mapping[str, Any], ready: list[tuple[str, Bot]]) -> dict[str, Learner]:
    def given(bot: Bot) -> Learner:
        return lambda _: [bot]

    named: list[tuple[str, Learner]] = [
        (name, partial(learn_estimator, estimator=own)) for name, own in estimators.items()
    ]
    named += [(name, given(bot)) for name, bot in ready]
    names = [*LEARNERS, *(name for name, _ in named)]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise Refusal("repeated_species", f"Two species are called {repeated[0]!r}; rename yours.")
    return dict(named)
