"""The numbers printed in Chakravorti et al., arXiv 2211.16590. Nothing here feeds a simulation's outcome."""

import pandas as pd

CITATION = (
    "Chakravorti et al., “Artificial prediction markets present a novel opportunity for "
    "human-AI collaboration”, arXiv 2211.16590"
)

BEST = {
    "iris": {"liquidity": 300, "arrival_rate": 1.0, "cash": 1, "accuracy": 0.94, "f1": 0.91, "scored": 1.0},
    "heart": {"liquidity": 50, "arrival_rate": 0.05, "cash": 20, "accuracy": 0.66, "f1": 0.71, "scored": 0.9967},
    "replication": {"liquidity": 5, "arrival_rate": 0.05, "cash": 1, "accuracy": 0.79, "f1": 0.84, "scored": 0.36},
}

_LIQUIDITY = [5, 10, 20, 50, 75, 100, 150, 200, 300]
_ARRIVAL_RATE = [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0]
_CASH = [1, 2, 3, 4, 5, 10, 20]

# Tables 1 to 4: the task, the setting that varies while the others stay at the task's best, and the scores.
SLICES = {
    1: ("iris", "cash", pd.DataFrame({
        "cash": _CASH,
        "accuracy": [0.94, 0.81, 0.81, 0.87, 0.76, 0.75, 0.75],
        "f1": [0.91, 0.58, 0.64, 0.76, 0.42, 0.35, 0.37],
        "scored": 1.0,
    })),
    2: ("iris", "arrival_rate", pd.DataFrame({
        "arrival_rate": _ARRIVAL_RATE,
        "accuracy": [0.87, 0.91, 0.88, 0.87, 0.87, 0.87, 0.94],
        "f1": [0.79, 0.86, 0.82, 0.79, 0.80, 0.78, 0.91],
        "scored": 1.0,
    })),
    3: ("iris", "liquidity", pd.DataFrame({
        "liquidity": _LIQUIDITY,
        "accuracy": [0.67, 0.67, 0.67, 0.75, 0.85, 0.86, 0.86, 0.88, 0.94],
        "f1": [0.00, 0.00, 0.03, 0.33, 0.72, 0.74, 0.76, 0.81, 0.91],
        "scored": 1.0,
    })),
    4: ("heart", "liquidity", pd.DataFrame({
        "liquidity": _LIQUIDITY,
        "accuracy": [0.59, 0.54, 0.60, 0.66, 0.61, 0.58, 0.58, 0.57, 0.59],
        "f1": [0.54, 0.56, 0.66, 0.71, 0.64, 0.62, 0.59, 0.62, 0.61],
        "scored": [1.0, 0.9967, 0.9901, 0.9967, 0.9967, 0.9934, 0.9901, 0.9934, 0.9934],
    })),
}  # fmt: skip

# Table 5: bots that trade in a market, of 1,080, along each setting's values.
BOTS_TRADING = {
    "liquidity": dict(zip(_LIQUIDITY, [24.49, 26.15, 29.13, 35.43, 37.48, 38.88, 40.57, 41.51, 42.45], strict=True)),
    "cash": dict(zip(_CASH, [35.39, 35.87, 35.22, 34.96, 34.79, 34.90, 34.73], strict=True)),
    "arrival_rate": dict(zip(_ARRIVAL_RATE, [35.08, 34.93, 35.06, 35.13, 35.18, 35.06, 35.41], strict=True)),
}  # fmt: skip

# Table 6: the five best and five worst settings on the replication task.
EXTREMES = pd.DataFrame({
    "liquidity": [5, 10, 5, 5, 5, 150, 100, 150, 10, 75],
    "arrival_rate": [0.05, 0.05, 1, 0.1, 0.1, 0.25, 0.05, 0.5, 0.5, 0.1],
    "cash": [1, 10, 4, 1, 2, 4, 2, 20, 3, 2],
    "f1": [0.84, 0.84, 0.83, 0.83, 0.83, 0.69, 0.68, 0.68, 0.65, 0.64],
    "accuracy": [0.79, 0.76, 0.75, 0.77, 0.75, 0.58, 0.57, 0.58, 0.66, 0.65],
    "scored": [0.36, 0.35, 0.37, 0.36, 0.37, 0.35, 0.35, 0.35, 0.55, 0.52],
})  # fmt: skip

_CONDITIONS = [
    "none", "gt 0.1%", "gt 0.5%", "gt 1%", "gtinv 0.1%", "gtinv 0.5%", "gtinv 1%",
    "random 1%", "random 5%", "random 10%", "random 50%",
]  # fmt: skip

# Table 7: F1 at those ten settings, with simulated traders added.
F1_WITH_TRADERS = pd.DataFrame([
    [0.84, 0.93, 1.00, 1.00, 0.34, 0.23, 0.09, 0.79, 0.81, 0.80, 0.82],
    [0.84, 0.91, 0.96, 0.97, 0.34, 0.31, 0.28, 0.74, 0.76, 0.75, 0.75],
    [0.83, 0.94, 1.00, 1.00, 0.32, 0.25, 0.06, 0.79, 0.81, 0.83, 0.78],
    [0.83, 0.90, 0.95, 0.99, 0.33, 0.28, 0.24, 0.76, 0.74, 0.82, 0.77],
    [0.83, 0.88, 0.91, 0.94, 0.33, 0.32, 0.29, 0.75, 0.77, 0.79, 0.73],
    [0.69, 0.89, 0.94, 0.96, 0.34, 0.31, 0.28, 0.76, 0.77, 0.81, 0.77],
    [0.69, 0.91, 0.97, 0.96, 0.34, 0.29, 0.29, 0.78, 0.77, 0.77, 0.78],
    [0.68, 0.90, 0.95, 0.96, 0.33, 0.29, 0.29, 0.78, 0.78, 0.79, 0.76],
    [0.66, 0.89, 0.90, 0.94, 0.33, 0.33, 0.29, 0.76, 0.76, 0.79, 0.74],
    [0.65, 0.90, 0.91, 0.94, 0.34, 0.32, 0.30, 0.77, 0.75, 0.81, 0.74],
], columns=_CONDITIONS)  # fmt: skip

# Table 8: bots that trade in a market at those ten settings.
BOTS_WITH_TRADERS = pd.DataFrame([
    [28.35, 31.33, 32.21, 36.91, 29.54, 37.06, 46.79],
    [22.62, 25.97, 29.42, 36.82, 25.07, 31.11, 37.82],
    [23.66, 22.93, 29.98, 35.39, 27.08, 32.16, 36.54],
    [28.56, 30.63, 36.16, 37.90, 28.17, 35.64, 48.34],
    [24.70, 27.51, 31.99, 34.64, 28.04, 33.67, 44.20],
    [41.12, 44.56, 47.82, 52.02, 42.80, 44.23, 53.81],
    [40.01, 39.89, 43.83, 48.46, 41.27, 42.57, 51.36],
    [41.90, 42.06, 46.83, 51.55, 42.88, 45.02, 51.24],
    [26.93, 28.02, 29.56, 35.72, 28.17, 34.77, 41.71],
    [44.47, 37.49, 40.50, 46.66, 38.66, 42.20, 49.84],
], columns=_CONDITIONS[:7])  # fmt: skip
