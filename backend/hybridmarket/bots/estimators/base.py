"""What the classifier and the regressor share: reading X, choosing its columns, and training."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from hybridmarket.bots.arrays import Floats, Ints
from hybridmarket.bots.encoding.encoder import Encoded, names_by_place
from hybridmarket.bots.estimators.rows import settle
from hybridmarket.bots.explaining.explanation import Explanation, explain
from hybridmarket.bots.labels import read_weights
from hybridmarket.bots.model import Model
from hybridmarket.bots.outcomes import Options, Outcomes
from hybridmarket.bots.progress import progress_bar
from hybridmarket.bots.training import forecast_columns, train
from hybridmarket.data import conform, find_column, open_table, select_features
from hybridmarket.data.columns.roles import kind_of


class MarketEstimator(BaseEstimator):  # type: ignore[misc]
    random_state: int | np.random.RandomState | None
    features: Sequence[str] | None
    species: Mapping[str, Any] | None
    sentence_encoder: str | Path | None
    verbose: bool
    model_: Model
    _number_places: Ints | None = None
    """Where the model's columns are in an array, if it was fitted on one and they are all plain numbers."""

    def doubt(self, X: Any) -> Floats:
        """From 0 to 1: the rows with most doubt are those to send to people."""
        items = self._items(X)
        return self.model_.doubt(items)

    def explain(self, X: Any) -> list[Explanation]:
        """For each row: who holds which side, the features and words that mattered, and similar training rows."""
        items = self._table(X)
        return explain(self.model_, items, cases=True)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _train(
        self,
        frame: pd.DataFrame,
        labels: NDArray[Any],
        outcomes: Outcomes | None,
        groups: ArrayLike | None,
        sample_weight: ArrayLike | None,
        *,
        preset: str = "balanced",
        forecasts: Sequence[str] = (),
        **options: Any,
    ) -> None:
        """`labels` are 0 and 1, the options' places, or numbers, whose range is found if `outcomes` is None."""
        check_consistent_length(frame, labels, groups)
        rows, weights = settle(frame, labels, read_weights(sample_weight, len(frame)), groups)
        in_order = np.sort(rows)
        kind = outcomes.kind if outcomes else "number"
        if self.features is None:
            features, self.notes_ = select_features(
                frame.iloc[in_order], labels[in_order], kind, read_text=preset != "paper"
            )
        else:
            wanted = (*self.features, *forecast_columns(list(frame.columns), forecasts, outcomes))
            names = [find_column(list(frame.columns), name) for name in wanted]
            kinds = {name: kind_of(frame[name]) for name in names}
            features, self.notes_ = conform(frame.iloc[in_order], kinds), []
        for note in self.notes_:
            warnings.warn(note, stacklevel=3)

        seed = self.random_state if isinstance(self.random_state, Integral) else None
        with progress_bar("Training") if self.verbose else nullcontext() as progress:
            model = train(
                features.iloc[in_order.searchsorted(rows)],
                np.eye(len(outcomes.names))[labels[rows]] if isinstance(outcomes, Options) else labels[rows],
                outcomes=outcomes or "number",
                preset=preset,
                seed=int(check_random_state(self.random_state).randint(2**31) if seed is None else seed),
                groups=None if groups is None else np.asarray(groups)[rows],
                weights=weights,
                species=self.species,
                forecasts=forecasts,
                sentence_encoder=self.sentence_encoder,
                progress=progress,
                **options,
            )
        self.model_ = replace(model, cases=model.cases and replace(model.cases, rows=rows[model.cases.rows]))
        is_plain = not hasattr(self, "feature_names_in_") and not model.readings
        is_plain &= all(column.kind == "number" for column in model.encoder.columns)
        self._number_places = frame.columns.get_indexer(pd.Index(model.features)) if is_plain else None

    def _items(self, X: Any) -> pd.DataFrame | Encoded:
        if self._number_places is not None and self._is_plain(X):
            return Encoded(X.take(self._number_places, axis=1))
        return self._table(X)

    def _table(self, X: Any) -> pd.DataFrame:
        frame = self._frame(X)
        for note in self.model_.notes_on(frame):
            warnings.warn(note, stacklevel=3)
        return frame

    def _is_plain(self, X: Any) -> bool:
        """Whether scikit-learn would pass X as it is. Its own check costs as much as the bots' forecast of one row."""
        fits = type(X) is np.ndarray and X.dtype.kind in "fiub" and X.shape[1:] == (self.n_features_in_,)
        return fits and len(X) > 0 and not np.isinf(X).any()

    def _frame(self, X: Any, reset: bool = False) -> pd.DataFrame:
        """X with named columns. Where X or the training data has no names, position decides."""
        if not reset:
            check_is_fitted(self)
        if isinstance(X, pd.DataFrame):
            if not reset and hasattr(self, "feature_names_in_"):
                return X if X.columns.dtype == "str" and X.columns.is_unique else open_table(X)
            # Columns that pandas numbered have no names. Any other numbers are names.
            X = X if X.columns.equals(pd.RangeIndex(X.shape[1])) else open_table(X)
            validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            has_text = np.dtype(getattr(X, "dtype", object)).kind in "OU" and _has_text(X)
            X = validate_data(self, X, reset=reset, dtype=object if has_text else float, ensure_all_finite="allow-nan")
        names = getattr(self, "feature_names_in_", names_by_place(self.n_features_in_))
        return pd.DataFrame(X).infer_objects().set_axis(names, axis=1)


def _has_text(X: Any) -> bool:
    return any(isinstance(cell, str) for cell in np.asarray(X, dtype=object).flat)
