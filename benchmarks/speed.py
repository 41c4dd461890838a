"""The bots' time over CatBoost's to train and to predict one row, and over LightGBM's to predict many.

All are at their defaults, on all cores. Through the command and REST, LightGBM reads and writes the same CSV or JSON,
though with no server. Neither peer reads text quickly, so there both are LightGBM on TF-IDF.
"""

import argparse
import json
import pickle
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier, CatBoostRegressor
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

import hybridmarket
from benchmarks.peers import print_table
from benchmarks.text import long_table
from hybridmarket.data import load_dataset
from tests.support.models import finished, upload
from tests.support.servers import COMMAND, ProcessServer, settings_for

SMALL, LARGE = 2_400, 24_000
PEERS_COMMAND = """
import pickle, sys, pandas
model = pickle.load(open(sys.argv[1], "rb"))
forecasts = getattr(model, "predict_proba", model.predict)(pandas.read_csv(sys.argv[2]))
pandas.DataFrame(forecasts).round(6).to_csv(sys.stdout, index=False)
"""

Work = Callable[[], object]


@dataclass(frozen=True)
class Table:
    name: str
    features: pd.DataFrame
    labels: np.ndarray
    as_array: bool = False

    @property
    def is_number(self) -> bool:
        return self.labels.dtype == float

    @property
    def categories(self) -> list[str]:
        return [name for name in self.features.select_dtypes(exclude="number") if name != "text"]

    def first(self, rows: int) -> tuple[Any, np.ndarray]:
        return self.features[:rows].to_numpy() if self.as_array else self.features[:rows], self.labels[:rows]

    def items(self, count: int) -> Any:
        """Drawn from the rows that are never trained on."""
        items = self.features[LARGE:].sample(count, replace=True, random_state=0, ignore_index=True)
        return items.to_numpy() if self.as_array else items

    def bots(self) -> Any:
        return hybridmarket.MarketRegressor() if self.is_number else hybridmarket.MarketClassifier()

    def lightgbm(self) -> Any:
        model = (LGBMRegressor if self.is_number else LGBMClassifier)(verbose=-1)
        steps = [(TfidfVectorizer(ngram_range=(1, 2), min_df=2), "text")] if "text" in self.features else []
        if self.categories:
            steps.append((OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1), self.categories))
        return make_pipeline(make_column_transformer(*steps, remainder="passthrough"), model) if steps else model

    def catboost(self) -> Any:
        if "text" in self.features:
            return self.lightgbm()
        make = CatBoostRegressor if self.is_number else CatBoostClassifier
        return make(cat_features=self.categories or None, verbose=0, allow_writing_files=False)


def tables(folder: Path) -> Iterator[Table]:
    credit = load_dataset(folder / "credit_default.csv")
    yield Table("Credit defaults", credit.features, credit.labels.astype(int))
    random, rows = np.random.default_rng(18), 30_000
    x, level = random.normal(size=(rows, 16)).round(3), random.integers(8, size=rows)
    features = pd.DataFrame(x).add_prefix("x").assign(region=np.array(list("abcdefgh"))[level])
    scores = np.tanh(x[:, :8] @ random.normal(size=(8, 10)) / 2) @ random.normal(size=(10, 4))
    scores += random.normal(size=(8, 4))[level] + random.gumbel(size=(rows, 4))
    yield Table("Yes or no", features, (scores[:, 0] > scores[:, 1]).astype(int))
    yield Table("Four options", features, scores.argmax(axis=1))
    yield Table("A number", features, scores[:, 0].round(3))
    texts, labels = long_table(rows, length=20)
    yield Table("Texts of 20 words", texts, labels.astype(int))


def forecaster(model: Any) -> Callable[[Any], np.ndarray]:
    return model.predict_proba if hasattr(model, "predict_proba") else model.predict


def ratio(ours: Work, theirs: Work, turns: int = 1, calls: int = 1) -> str:
    """Of the medians, as the two take turns. Our own time follows in brackets."""
    seconds = [], []
    for _ in range(turns):
        for work, own in zip((ours, theirs), seconds, strict=True):
            start = perf_counter()
            for _ in range(calls):
                work()
            own.append((perf_counter() - start) / calls)
    mine, peers = map(median, seconds)
    return f"{mine / peers:.2f} ({f'{mine:.2f} s' if mine > 0.01 else f'{1000 * mine:.2f} ms'})"


def in_python(table: Table, rows: int) -> list[str]:
    bots, catboost, lightgbm = table.bots(), table.catboost(), table.lightgbm()
    training = table.first(rows)
    forecaster(table.bots().fit(*table.first(200)))(table.items(1))  # Loads the kernels.
    cells = [table.name, f"{rows:,}", ratio(partial(bots.fit, *training), partial(catboost.fit, *training))]
    lightgbm.fit(*training)
    for count, peer, *repeats in ((1, catboost, 9, 20), (10_000, lightgbm, 3), (100_000, lightgbm, 1)):
        works = (partial(forecaster(model), table.items(count)) for model in (bots, peer))
        cells.append(ratio(*works, *repeats))
    return cells


def through_doors(table: Table, server: ProcessServer, folder: Path) -> list[str]:
    """The model is one that the server trained."""
    training, admin = table.features[:SMALL].assign(label=table.labels[:SMALL]), server.admin
    dataset_id = upload(admin, training, label="label").raise_for_status().json()["id"]
    path = f"/models/{admin.post('/models', json={'dataset_id': dataset_id}).raise_for_status().json()['id']}"
    finished(admin, path)
    lightgbm = table.lightgbm().fit(*table.first(SMALL))
    (folder / "bots").write_bytes(admin.get(f"{path}/file").raise_for_status().content)
    (folder / "peer").write_bytes(pickle.dumps(lightgbm))
    run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
    commands = [*COMMAND, "predict", "bots", "items.csv"], [sys.executable, "-c", PEERS_COMMAND, "peer", "items.csv"]

    def over_rest(body: str) -> None:
        admin.post(f"{path}/predict", content=body, headers={"Content-Type": "application/json"}).raise_for_status()

    def from_json(body: str) -> None:
        forecasts = forecaster(lightgbm)(pd.DataFrame(json.loads(body)["items"]))
        json.dumps([{"forecast": each} for each in forecasts.tolist()])

    cells = [table.name]
    for items in map(table.items, (10_000, 100_000)):
        items.to_csv(folder / "items.csv", index=False)
        body = f'{{"items": {items.to_json(orient="records")}}}'
        if len(cells) == 1:
            over_rest(body)  # Starts a worker, which loads the model.
        cells.append(ratio(*(partial(run, command) for command in commands)))
        cells.append(ratio(partial(over_rest, body), partial(from_json, body)))
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the folder of real tables")
    parser.add_argument("--full", action="store_true", help=f"train on {LARGE:,} rows of the made-up tables too")
    options = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)
    real, *made_up = everything = list(tables(options.data))
    as_array = replace(real, name=f"{real.name}, as an array", as_array=True)
    sizes = [(real, SMALL), (real, LARGE), (as_array, SMALL)]
    sizes += [(table, rows) for table in made_up for rows in (SMALL, LARGE)[: 1 + options.full]]
    heading = ["Table", "Rows", "Training", "One prediction", "10,000", "100,000"]
    print_table(heading, [in_python(*each) for each in sizes])
    with TemporaryDirectory() as folder, ProcessServer(settings_for(folder)) as server:
        doors = [f"{count}: {door}" for count in ("10,000", "100,000") for door in ("command", "REST")]
        print_table(["Table", *doors], [through_doors(table, server, Path(folder)) for table in everything])


if __name__ == "__main__":
    main()
