"""Synthetic tables whose true probabilities are known."""

import numpy as np
import pandas as pd


def draw(logits, seed=0):
    return (np.random.default_rng(seed).logistic(size=len(logits)) < logits).astype(int)


def mixed(rows, seed=0):
    """A skewed number, a category and an empty cell all matter; `noise` and `constant` do not."""
    random = np.random.default_rng([seed, 1])
    size, colour = random.normal(size=rows), random.choice(["red", "green", "blue"], rows)
    empty = random.random(rows) < 0.15
    logits = 2 * size + 2 * (colour == "red") - 2 * empty - 0.4
    features = pd.DataFrame(
        {
            "size": np.exp(3 * size),
            "colour": colour,
            "weight": np.where(empty, np.nan, random.normal(size=rows)),
            "noise": random.normal(size=rows),
            "constant": 7.0,
        }
    )
    return features, draw(logits, seed), 1 / (1 + np.exp(-logits))
