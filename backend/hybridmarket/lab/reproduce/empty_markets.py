"""How much of the harm that a wrong trader does comes from the markets in which no bot trades."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hybridmarket.bots.arrays import Floats
from hybridmarket.bots.metrics import score


def split_the_fall(labels: ArrayLike, alone: Floats, opposed: Floats) -> "pd.Series[float]":
    """F1 as the wrong trader is let into the empty markets, the bots' markets, and both.

    `alone` and `opposed` are the same markets' forecasts without and with that trader; `alone` is NaN where empty.
    """
    empty = np.isnan(alone)
    forecasts = {
        "f1_alone": alone,
        "f1_empty_markets_only": np.where(empty, opposed, alone),
        "f1_bots_markets_only": np.where(empty, np.nan, opposed),
        "f1_all_markets": opposed,
    }
    scores = {name: score(labels, probabilities).f1 for name, probabilities in forecasts.items()}
    return pd.Series({"empty": empty.mean()} | scores, dtype=float)


def f1_if_empty_markets_are_lost(scores: pd.DataFrame) -> "pd.Series[float]":
    """From `f1`, `accuracy` and `scored` alone: the F1 if scored items stay as they are and all others are wrong.

    F1 = 2·TP / (2·TP + errors), so a scored item brings 2·TP = F1·(1 - accuracy) / (1 - F1).
    """
    errors = scores["scored"] * (1 - scores["accuracy"])
    twice_true_positives = errors * scores["f1"] / (1 - scores["f1"])
    return twice_true_positives / (twice_true_positives + errors + 1 - scores["scored"])


def share_from_empty_markets(falls: pd.DataFrame) -> float:
    """The part of the mean fall in F1 that the empty markets would cause by themselves."""
    mean = falls.mean()
    fall = mean["f1_alone"] - mean["f1_all_markets"]
    return float((mean["f1_alone"] - mean["f1_empty_markets_only"]) / fall) if fall > 0 else np.nan
