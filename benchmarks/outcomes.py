"""The bots against CatBoost on tables of several classes and of numbers: scores, coverage and training time."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from benchmarks.peers import Forecaster, compare, load_folder
from hybridmarket.bots.scoring import LEVELS, score_numbers, score_options
from hybridmarket.bots.training import train


def option_bots(features: pd.DataFrame, labels: np.ndarray) -> Forecaster:
    return train(features, labels, outcomes="options").predict


def number_bots(features: pd.DataFrame, labels: np.ndarray) -> Forecaster:
    model = train(features, labels, outcomes="number")
    return lambda items: model.quantiles(items, LEVELS)


def option_catboost(features: pd.DataFrame, labels: np.ndarray) -> Forecaster:
    from catboost import CatBoostClassifier

    return _stopped_early(CatBoostClassifier(), features, labels, stratify=labels).predict_proba


def number_catboost(features: pd.DataFrame, labels: np.ndarray) -> Forecaster:
    from catboost import CatBoostRegressor

    loss = f"MultiQuantile:alpha={','.join(map(str, LEVELS))}"
    model = _stopped_early(CatBoostRegressor(loss_function=loss), features, labels, stratify=None)
    return lambda items: np.sort(model.predict(items), axis=1)


def _stopped_early(model: Any, features: pd.DataFrame, labels: np.ndarray, stratify: np.ndarray | None) -> Any:
    seen, held, seen_labels, held_labels = train_test_split(
        features, labels, test_size=0.2, random_state=0, stratify=stratify
    )
    model.set_params(verbose=0, allow_writing_files=False, thread_count=1, early_stopping_rounds=50)
    categories = list(features.select_dtypes(exclude="number"))
    return model.fit(seen, seen_labels, cat_features=categories, eval_set=(held, held_labels))


def judge_options(labels: np.ndarray, probabilities: np.ndarray) -> dict[str, float]:
    metrics = score_options(labels, probabilities)
    return {"summed Brier": metrics.brier, "log loss": metrics.log_loss}


def judge_numbers(labels: np.ndarray, quantiles: np.ndarray) -> dict[str, float]:
    metrics = score_numbers(labels, quantiles)
    return {"CRPS ratio": metrics.crps_ratio or np.nan, "coverage of 90% intervals": metrics.coverage}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the folder of real tables")
    parser.add_argument("--full", action="store_true", help="run CatBoost on the numbers too, which takes minutes")
    options = parser.parse_args()
    for title, folder, kind, field, judge in (
        ("Summed Brier", "classes", "options", {"Bots": option_bots, "CatBoost": option_catboost}, judge_options),
        ("CRPS ratio", "numbers", "number", {"Bots": number_bots, "CatBoost": number_catboost}, judge_numbers),
    ):
        chosen = {name: learn for name, learn in field.items() if options.full or learn is not number_catboost}
        compare(title, load_folder(options.data / folder, kind), chosen, judge)


if __name__ == "__main__":
    main()
