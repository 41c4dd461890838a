from pathlib import Path

import numpy as np
import pandas as pd

from hybridmarket import MarketClassifier, load
from hybridmarket.bots.files import dump_model, load_model
from hybridmarket.bots.fingerprints import Fingerprints
from hybridmarket.bots.training import train
from hybridmarket.data import read_table
from tests.bots.tables import mixed, reviews


def test_a_file_without_its_training_rows_recognises_them_as_a_spreadsheet_saves_them(model):
    loaded, rows = load_model(dump_model(model)), mixed(model.rows)[0]
    saved = rows.iloc[::-1, ::-1].rename(columns=str.upper).to_csv(index=False, float_format="%.15g")
    assert loaded.cases is None and loaded.knows_its_rows
    assert loaded.was_trained_on(read_table(saved.encode())).all()
    assert not loaded.was_trained_on(mixed(200, seed=1)[0]).any()


def test_free_text_tells_rows_apart_where_nothing_else_does():
    labels = np.arange(80) % 2
    rows = reviews(labels > 0).iloc[:, :1].set_axis(["text"], axis=1)
    rows["text"] += [f" Order {number}." for number in range(80)]
    model = load_model(dump_model(train(rows[:60], labels[:60])))
    assert model.texts == ["text"]
    assert model.was_trained_on(rows.assign(text=rows["text"].str.upper())).tolist() == [True] * 60 + [False] * 20


def test_rows_that_mostly_have_twins_are_not_recognised():
    rows = pd.DataFrame({"colour": ["red", "green", "blue"] * 10})
    model = MarketClassifier().fit(rows, np.arange(30) % 2).model_
    assert not model.knows_its_rows and not model.was_trained_on(rows).any()


def test_a_version_1_file_recognises_the_rows_that_it_holds():
    model = load(Path(__file__).parent / "fixtures" / "balanced-1.model")
    assert model.fingerprints.match(model.cases.cells, pd.DataFrame()).all()
    assert not model.fingerprints.match(model.cases.cells + 0.5, pd.DataFrame()).any()


def test_the_hashes_that_files_store_never_change():
    cells, texts = np.array([[1.5, np.nan], [-0.0, 3]]), pd.DataFrame({"text": ["A  word", None]})
    assert Fingerprints.of(cells, texts).hashes.tolist() == [-2670541678086421563, 1466818377590769096]
    assert Fingerprints.of(cells[:, :0], texts).hashes.tolist() == [-8804174848042784018, 5323092005331881792]
