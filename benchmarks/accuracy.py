"""The default bots against four common classifiers at their defaults: Brier score and training time.

Every learner gets the same folds, the same columns and the same cores, and all preprocessing is fitted inside
the folds. By default it runs one seed. `--full` runs 3, or 10 on tables under 1,000 rows.
"""

import argparse
import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd

from benchmarks.peers import Forecaster, print_table
from hybridmarket.bots.folds import FOLDS, split
from hybridmarket.bots.metrics import interval, paired_interval, score
from hybridmarket.bots.training import train
from hybridmarket.bots.validation import out_of_fold
from hybridmarket.data import Dataset, load_dataset

TABLES = ["heart", "replication", "replication_wide", "titanic", "credit_scoring", "wdbc", "spambase"]
ABOUT_A_FINDING = ["project", "title", "authors", "journal", "doi", "description"]

Learner = Callable[[pd.DataFrame, np.ndarray, np.ndarray | None, int], Forecaster]


def bots(features: pd.DataFrame, labels: np.ndarray, groups: np.ndarray | None, seed: int) -> Forecaster:
    return train(features, labels, groups=groups, seed=seed).predict


def catboost(features: pd.DataFrame, labels: np.ndarray, _groups: object, seed: int) -> Forecaster:
    from catboost import CatBoostClassifier

    empty = dict.fromkeys(features.select_dtypes(exclude="number"), "")
    model = CatBoostClassifier(random_seed=seed, cat_features=list(empty), verbose=0, allow_writing_files=False)
    model.fit(features.fillna(empty), labels)
    return lambda items: model.predict_proba(items.fillna(empty))[:, 1]


def scikit_learn(name: str) -> Learner:
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    def learn(features: pd.DataFrame, labels: np.ndarray, _groups: object, seed: int) -> Forecaster:
        estimator, numbers = {
            "forest": (RandomForestClassifier(random_state=seed), "passthrough"),
            "boosting": (HistGradientBoostingClassifier(random_state=seed), "passthrough"),
            "logistic": (
                LogisticRegression(max_iter=1000),
                make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler()),
            ),
        }[name]
        encode = make_column_transformer(
            (numbers, make_column_selector(dtype_include="number")),
            remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False, max_categories=255),
        )
        model = make_pipeline(encode, estimator).fit(features, labels)
        return lambda items: model.predict_proba(items)[:, 1]

    return learn


def learners() -> dict[str, Learner]:
    return {
        "Bots": bots,
        "CatBoost": catboost,
        "Random forest": scikit_learn("forest"),
        "Histogram boosting": scikit_learn("boosting"),
        "Logistic regression": scikit_learn("logistic"),
    }


def load(folder: Path, name: str, group: str = "paper_id") -> Dataset:
    if not name.startswith("replication"):
        return load_dataset(folder / f"{name}.csv")
    ignore = [column for column in [*ABOUT_A_FINDING, "paper_id"] if column != group]
    return load_dataset(folder / f"{name}.csv", id="finding_id", group=group, ignore=ignore)


def cross_forecast(learn: Learner, table: Dataset, seed: int) -> tuple[np.ndarray, float]:
    """Out-of-fold probabilities, and the mean seconds that one training took."""
    fold = split(table.labels, groups=table.groups, seed=seed)
    probabilities, seconds = np.empty(len(table)), 0.0
    for seen in (fold != number for number in range(FOLDS)):
        start = perf_counter()
        predict = learn(
            table.features[seen], table.labels[seen], None if table.groups is None else table.groups[seen], seed
        )
        seconds += perf_counter() - start
        probabilities[~seen] = predict(table.features[~seen])
    return probabilities, seconds / FOLDS


def compare(folder: Path, full: bool) -> None:
    field, warm = learners(), load(folder, "heart")
    for learn in field.values():
        learn(warm.features, warm.labels, None, 0)
    briers, seconds, accuracies = np.empty((3, len(TABLES), len(field)))
    for row, name in enumerate(TABLES):
        print(f"Cross-validating {name}", file=sys.stderr)
        table = load(folder, name)
        seeds = range((10 if len(table) < 1000 else 3) if full else 1)
        for column, learn in enumerate(field.values()):
            runs = [cross_forecast(learn, table, seed) for seed in seeds]
            scores = [score(table.labels, probabilities) for probabilities, _ in runs]
            briers[row, column] = np.mean([each.brier for each in scores])
            accuracies[row, column] = np.mean([each.accuracy for each in scores])
            seconds[row, column] = np.mean([took for _, took in runs])
    mean, total = briers.mean(axis=0), seconds.sum(axis=0)
    print_table(
        ["Brier score", *field],
        [
            *([name, *(f"{brier:.4f}" for brier in row)] for name, row in zip(TABLES, briers, strict=True)),
            ["Mean", *(f"{brier:.4f}" for brier in mean)],
            ["Bots are lower by", "", *(f"{1 - mean[0] / brier:.1%}" for brier in mean[1:])],
            ["Accuracy on heart", *(f"{accuracy:.3f}" for accuracy in accuracies[TABLES.index("heart")])],
            ["Seconds to train once on each", *(f"{took:.2f}" for took in total)],
            ["Bots' time over theirs", "", *(f"{total[0] / took:.2f}" for took in total[1:])],
        ],
    )


def replication(folder: Path) -> None:
    """Findings of one project resemble each other, so a new project is the harder and more honest test."""
    rows = []
    for name in ("replication", "replication_wide"):
        by_paper = load(folder, name)
        labels, papers, projects = by_paper.labels, by_paper.groups, load(folder, name, "project").groups
        assert projects is not None
        for held_out, groups, folds in (("Papers", papers, FOLDS), ("One project", projects, projects.max() + 1)):
            result = out_of_fold(by_paper.features, labels, groups=groups, folds=folds)
            base_rate = np.empty(len(labels))
            for fold in result.folds:
                base_rate[fold.rows] = np.delete(labels, fold.rows).mean()
            brier = interval((result.probabilities - labels) ** 2, papers)
            gain = paired_interval(labels, result.probabilities, base_rate, groups=papers)
            assert gain
            spans = (f"{each.mean:.3f} ({each.low:.3f} to {each.high:.3f})" for each in (brier, gain))
            rows.append([name, held_out, *spans])
    print("Always saying 0.5 scores 0.25. The base rate is the training rows', and intervals resample papers.\n")
    print_table(["Table", "Held out", "Brier (95% interval)", "Less the base rate's"], rows)


def train_alone(folder: Path, rows: int) -> tuple[float, float]:
    """The seconds that training takes, and this process's peak megabytes."""
    table = load(folder, "credit_default")
    table = table.take(np.random.default_rng(0).permutation(len(table))[:rows])
    train(table.features[:300], table.labels[:300])  # Loading the kernels is not training.
    start = perf_counter()
    train(table.features, table.labels)
    return perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def scaling(folder: Path) -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        runs = {rows: fresh.submit(train_alone, folder, rows).result() for rows in (3_000, 30_000)}
    print_table(
        ["Rows of credit_default", "Seconds to train", "Against 3,000 rows", "Peak MB"],
        [
            [f"{rows:,}", f"{took:.2f}", f"{took / runs[3_000][0]:.1f}", f"{peak:.0f}"]
            for rows, (took, peak) in runs.items()
        ],
    )


def main() -> None:
    parts = {"scaling": scaling, "compare": lambda folder: compare(folder, options.full), "replication": replication}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the folder of real tables")
    parser.add_argument("--full", action="store_true", help="average over several seeds")
    parser.add_argument("--only", choices=parts, help="run one part")
    options = parser.parse_args()
    for name, run in parts.items():
        if options.only in (None, name):
            run(options.data)


if __name__ == "__main__":
    main()
