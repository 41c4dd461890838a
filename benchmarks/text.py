"""Bots that read, against the same bots without the text and against TF-IDF with a tuned logistic regression."""

import argparse
import resource
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd

from benchmarks.peers import Forecaster, Learner, compare, load_folder, print_table
from hybridmarket.bots.text.pretrained import MINILM
from hybridmarket.bots.training import train
from hybridmarket.data import load_dataset
from hybridmarket.data.columns.roles import kind_of


def bots(features: pd.DataFrame, labels: np.ndarray, sentence_encoder: str | None = None) -> Forecaster:
    return train(features, labels, sentence_encoder=sentence_encoder).predict


def bots_without_text(features: pd.DataFrame, labels: np.ndarray) -> Forecaster:
    others = features.drop(columns=texts_in(features))
    return (lambda items: np.full(len(items), labels.mean())) if others.columns.empty else bots(others, labels)


def tf_idf(features: pd.DataFrame, labels: np.ndarray, characters: bool = True) -> Forecaster:
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    texts = texts_in(features)
    ways = [("word", (1, 2)), ("char_wb", (2, 5))][: 1 + characters]
    encode = make_column_transformer(
        *(
            (TfidfVectorizer(analyzer=unit, ngram_range=sizes, min_df=2, sublinear_tf=True), name)
            for name in texts
            for unit, sizes in ways
        ),
        (make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore"),
    )
    search = GridSearchCV(LogisticRegression(solver="liblinear"), {"C": [0.3, 1, 3, 10, 30]}, scoring="neg_log_loss")
    empty = dict.fromkeys(texts, "")
    model = make_pipeline(encode, search).fit(features.fillna(empty), labels)
    return lambda items: model.predict_proba(items.fillna(empty))[:, 1]


def texts_in(features: pd.DataFrame) -> list[str]:
    return [str(name) for name, column in features.items() if kind_of(column) == "text"]


def judge(labels: np.ndarray, probabilities: np.ndarray) -> dict[str, float]:
    return {"Brier score": float(np.mean((probabilities - labels) ** 2))}


def long_table(rows: int = 30_000, length: int = 100, words: int = 50_000) -> tuple[pd.DataFrame, np.ndarray]:
    """Made-up words, as common as Zipf's law says, of which one in ten leans to a label."""
    random = np.random.default_rng(0)
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    vocabulary = np.array(["".join(random.choice(letters, random.integers(2, 10))) for _ in range(words)], object)
    shares = 1 / np.arange(3, words + 3)
    used = random.choice(words, (rows, length), p=shares / shares.sum())
    logits = (random.normal(size=words) * (random.random(words) < 0.1))[used].sum(axis=1)
    labels = logits - logits.mean() > random.logistic(size=rows)
    return pd.DataFrame({"text": [" ".join(vocabulary[each]) for each in used]}), labels.astype(float)


def train_long(learn: Learner) -> list[str]:
    """The processor seconds to train, this process's peak megabytes, and the Brier score on 3,000 more rows."""
    features, labels = long_table(33_000)
    learn(features[:300], labels[:300])
    start = process_time()
    predict = learn(features[:30_000], labels[:30_000])
    seconds, brier = process_time() - start, judge(labels[30_000:], predict(features[30_000:]))["Brier score"]
    return [f"{seconds:.1f}", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f}", f"{brier:.4f}"]


def reading(folder: Path, encoder: bool, full: bool) -> None:
    field = {"Bots": bots, "Without the text": bots_without_text}
    field |= {"TF-IDF": tf_idf} if full else {}
    field |= {"With the encoder": partial(bots, sentence_encoder=MINILM)} if encoder else {}
    compare("Brier score", load_folder(folder / "text", "yes_no"), field, judge)


def no_harm(folder: Path) -> None:
    findings = load_dataset(
        folder / "replication.csv", id="finding_id", group="paper_id", ignore=["project", "journal", "doi"]
    )
    tables = {"titanic": load_dataset(folder / "titanic.csv"), "replication": findings}
    compare("Brier score", tables, {"Bots": bots, "Without the text": bots_without_text}, judge)


def scaling() -> None:
    field = {"Bots": bots, "TF-IDF of words and pairs": partial(tf_idf, characters=False)}
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        rows = [[name, *fresh.submit(train_long, learn).result()] for name, learn in field.items()]
    print_table(["30,000 texts of 100 words", "Processor seconds", "Peak MB", "Brier score"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the folder of real tables")
    parser.add_argument("--encoder", action="store_true", help="also with MiniLM, which needs the sentences extra")
    parser.add_argument("--full", action="store_true", help="also TF-IDF, and 30,000 long texts")
    options = parser.parse_args()
    reading(options.data, options.encoder, options.full)
    no_harm(options.data)
    if options.full:
        scaling()


if __name__ == "__main__":
    main()
