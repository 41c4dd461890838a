"""Training a model on a dataset, and scoring it."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hybridmarket import data
from hybridmarket.bots.files import dump_model
from hybridmarket.bots.labels import options_named
from hybridmarket.bots.progress import Progress
from hybridmarket.bots.skill import NOTHING_LEARNED
from hybridmarket.bots.training import train
from hybridmarket.bots.validation import cross_validate
from hybridmarket.data.identity import row_keys
from hybridmarket.engine import Preset
from hybridmarket.errors import Refusal
from hybridmarket.models.schemas import TrainingReport
from hybridmarket.schemas import Cell

_SCORING_SHARE = 0.8
"""Five folds, each of four fifths of the rows, against one training on all of them."""


@dataclass(frozen=True)
class TaughtItems:
    ids: list[str]
    cells: list[dict[str, Cell]]
    features: pd.DataFrame
    labels: NDArray[np.float64]
    """Probabilities of yes, or numbers; or of shape (items, options), probabilities."""


def fit(
    table: data.Dataset,
    *,
    preset: Preset,
    seed: int,
    hold_out: float,
    taught: TaughtItems | None = None,
    encoder: str | None = None,
    progress: Progress = lambda _: None,
) -> dict[str, Any]:
    """Train on the labelled rows that are not held out, and on any that studies taught. Gives the row's values."""
    features = table.features_for(preset)
    if features.columns.empty:
        raise Refusal("no_features", "The dataset has no column with the role of feature.")
    groups = np.arange(len(table)) if table.groups is None else table.groups
    labelled = ~np.isnan(table.answers)
    seen = labelled & ~_held_out(groups, labelled, hold_out, seed)
    features, labels, folds_by = features[seen], table.answers[seen], groups[seen]
    names = table.roles.options
    labels = np.eye(len(names))[labels.astype(int)] if names else labels

    taught_rows: list[dict[str, Cell]] = []
    if taught:
        # A study's items often come from this table. Those already trained on add nothing, and each stays in
        # its group. Features alone do not make two items the same, but they do spoil a row as a test.
        table_keys, taught_keys = (
            row_keys(each, table.schema) for each in (table.features_for(preset), taught.features)
        )
        rows = {key: row for row, key in enumerate(zip(table.ids, table_keys, strict=True))}
        position = np.array([rows.get(key, -1) for key in zip(taught.ids, taught_keys, strict=True)])
        new = (position < 0) | ~seen[position]
        taught_rows = list(compress(taught.cells, new))
        if not taught_rows:
            raise Refusal("nothing_to_teach", "The bots were already trained on every item of this study.")
        taught_groups = np.where(position < 0, len(table) + np.arange(len(position)), groups[position])
        features = pd.concat([features, taught.features.loc[new, features.columns]])
        labels = np.concatenate([labels, taught.labels[new]])
        folds_by = np.concatenate([folds_by, taught_groups[new]])
        seen |= np.isin(table_keys, taught_keys[new])

    options: dict[str, Any] = {"preset": preset, "seed": seed, "groups": None if table.groups is None else folds_by}
    options["outcomes"] = options_named(names) if names else table.roles.kind
    options["sentence_encoder"] = encoder
    evaluation = cross_validate(features, labels, progress=lambda done: progress(_SCORING_SHARE * done), **options)
    model = train(
        features, labels, progress=lambda done: progress(_SCORING_SHARE + (1 - _SCORING_SHARE) * done), **options
    )
    report = TrainingReport(
        outcomes=model.outcomes,
        evaluation=evaluation,
        rows=len(labels),
        taught_rows=len(taught_rows),
        unseen_rows=(~seen).sum(),
        label=table.label,
        positive=table.positive,
        features=model.features,
        texts=model.texts,
        encoder=model.sentence_encoder,
        money=model.money,
        notes=[
            *[NOTHING_LEARNED] * (not evaluation.has_skill),
            *model.notes_on_training(features),
            *table.notes,
        ],
    )
    file = dump_model(model, training_rows=True)
    return {
        "file": file,
        "report": report.model_dump(),
        "unseen_rows": np.flatnonzero(~seen).tolist(),
        "taught_rows": taught_rows,
    }


def _held_out(groups: NDArray[np.intp], labelled: NDArray[np.bool_], amount: float, seed: int) -> NDArray[np.bool_]:
    """Whole groups, drawn at random until they hold `amount`: a share of the labelled rows, or from 1 a count."""
    rows = int(labelled.sum())
    wanted = round(amount * rows if amount < 1 else amount)
    if wanted and wanted >= rows:
        raise Refusal("too_few_rows", f"Holding out {wanted:,} of {rows:,} labelled rows leaves none to train on.")
    sizes = np.bincount(groups[labelled])
    order = np.random.default_rng(seed).permutation(np.flatnonzero(sizes))
    rows_before = np.cumsum(sizes[order]) - sizes[order]
    return np.isin(groups, order[rows_before < wanted])
