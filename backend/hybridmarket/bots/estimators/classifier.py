"""The market as a scikit-learn classifier."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from hybridmarket.bots.arrays import Floats
from hybridmarket.bots.ellipsoids.evolution import Evolution
from hybridmarket.bots.estimators.base import MarketEstimator
from hybridmarket.bots.labels import options_named
from hybridmarket.bots.outcomes import YesNo
from hybridmarket.engine import MarketSettings
from hybridmarket.errors import Refusal


class MarketClassifier(ClassifierMixin, MarketEstimator):  # type: ignore[misc]
    """A classifier whose probabilities are the prices of a market of trained bots.

    It fits arrays, and frames with categories, free text, dates and empty cells. Ids are left out, and a column
    that gives the label away is pointed out, each with a warning. A frame's columns are matched by name.

    Parameters
    ----------
    preset : {"balanced", "paper"}, default="balanced"
        An ensemble of Kelly traders, or the evolved ellipsoid bots of Chakravorti et al. (arXiv 2211.16590),
        which know only two classes.
    random_state : int, RandomState or None, default=0
    features : list of str, default=None
        Use exactly these columns, even if they look like ids.
    species : dict of str to estimator, default=None
        Your own classifiers, which trade beside the built-in bots. They are given the encoded, numeric matrix.
    forecasts : list of str, default=None
        Outside probabilities, each of which trades as a bot: a column of those of the second class or, with more
        than two classes, the NAME of columns `NAME:CLASS`.
    sentence_encoder : str or Path, default=None
        A pretrained encoder's name or folder. It reads free text beside the built-in reader of words.
    liquidity, cash, arrival_rate, horizon : float, default=None
        Changes to the preset's market settings.
    generations : int, default=5
        Rounds of evolution, under the `paper` preset.
    verbose : bool, default=False
        Show the progress of `fit` on standard error.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
        Of two, the second is "yes".
    model_ : Model
        The trained bots, which `hybridmarket.save` writes to a file.
    notes_ : list of str
        What `fit` warned about.

    Examples
    --------
    >>> classifier = MarketClassifier().fit([[size] for size in range(100, 140)], [0] * 18 + [1, 0] * 2 + [1] * 18)
    >>> classifier.predict([[103], [137]])
    array([0, 1])
    """

    def __init__(
        self,
        preset: str = "balanced",
        random_state: int | np.random.RandomState | None = 0,
        *,
        features: Sequence[str] | None = None,
        species: Mapping[str, Any] | None = None,
        forecasts: Sequence[str] | None = None,
        sentence_encoder: str | Path | None = None,
        liquidity: float | None = None,
        cash: float | None = None,
        arrival_rate: float | None = None,
        horizon: float | None = None,
        generations: int = 5,
        verbose: bool = False,
    ) -> None:
        self.preset = preset
        self.random_state = random_state
        self.features = features
        self.species = species
        self.forecasts = forecasts
        self.sentence_encoder = sentence_encoder
        self.liquidity = liquidity
        self.cash = cash
        self.arrival_rate = arrival_rate
        self.horizon = horizon
        self.generations = generations
        self.verbose = verbose

    def fit(
        self, X: Any, y: ArrayLike, groups: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Train the bots. Rows with the same value in `groups` are never used to judge each other."""
        y = validate_data(self, y=y)
        frame = self._frame(X, reset=True)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) > 2 and self.preset == "paper":
            raise Refusal(
                "needs_yes_no",
                f"Only binary classification is supported. y has {len(self.classes_)} classes, and the paper's bots "
                "forecast only yes or no; use the balanced preset.",
            )
        changes = {name: getattr(self, name) for name in ("liquidity", "cash", "arrival_rate", "horizon")}
        self._train(
            frame,
            labels,
            options_named(self.classes_) if len(self.classes_) > 2 else YesNo(),
            groups,
            sample_weight,
            preset=self.preset,
            forecasts=self.forecasts or (),
            settings=MarketSettings.preset(self.preset, **{name: to for name, to in changes.items() if to is not None}),
            evolution=Evolution(generations=self.generations),
        )
        return self

    def forecast(self, X: Any) -> Floats:
        """Each row's prices; NaN where no bot traded. Of two classes, only the second's."""
        items = self._items(X)
        return self.model_.predict(items)

    def predict_proba(self, X: Any) -> Floats:
        """Shape (rows, classes). A market in which no bot traded stays even."""
        prices = self.forecast(X)
        prices[np.isnan(prices)] = 1 / len(self.classes_)
        return prices if prices.ndim == 2 else np.column_stack([1 - prices, prices])

    def predict(self, X: Any) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.preset != "paper"
        return tags
