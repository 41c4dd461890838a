"""People's best guesses and likely ranges of a number, as probabilities over a market's bins."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from hybridmarket.bots.outcomes import Range
from hybridmarket.forecasting.evidence import Floats

_LIKELY_DEVIATIONS = ndtri(0.95)
_NARROWEST_BINS = 0.25


def as_bins(guesses: pd.DataFrame, bins: Range) -> Floats:
    """Shape (guesses, bins): a bell on each side of the `estimate`, so that `low` to `high` holds 90%.

    A side that is left out is as wide as estimates of one item typically differ, and at least a bin.
    """
    given = guesses.reindex(columns=["low", "estimate", "high"]).to_numpy(float)
    low, middle, high = _in_bins(given, bins).T
    usual = np.fmax(pd.Series(middle).groupby(guesses["row"].to_numpy()).std().dropna().median(), 1)
    below, above = (
        np.where(np.isnan(reach), usual, np.maximum(reach / _LIKELY_DEVIATIONS, _NARROWEST_BINS))[:, None]
        for reach in (middle - low, high - middle)
    )
    distances = np.arange(1, bins.count) - middle[:, None]
    at_most: Floats = ndtr(distances / np.where(distances < 0, below, above))
    return np.diff(at_most, prepend=0, append=1)


def _in_bins(numbers: Floats, bins: Range) -> Floats:
    """How many bins each lies above the start of the range."""
    if not bins.log:
        return (numbers - bins.min) / (bins.max - bins.min) * bins.count
    # A logarithmic range has no room for 0, so that is taken as far below its start.
    return np.asarray(np.log(np.maximum(numbers / bins.min, 0.1)) / np.log(bins.max / bins.min) * bins.count)
