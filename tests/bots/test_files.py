import io
import json
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import hybridmarket
from hybridmarket.bots.explaining.explanation import explain
from hybridmarket.bots.files import dump_model, load_model
from hybridmarket.bots.training import train
from hybridmarket.errors import Refusal
from tests.bots.tables import mixed, reviews

FIXTURES = Path(__file__).parent / "fixtures"


def rewritten(data, change, compression=zipfile.ZIP_STORED):
    """A well-formed zip whose description and arrays `change` has altered."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        described, blob = json.loads(archive.read("model.json")), bytearray(archive.read("arrays.bin"))
    change(described, blob)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        archive.writestr("model.json", json.dumps(described))
        archive.writestr("arrays.bin", blob)
    return file.getvalue()


@pytest.fixture(scope="module")
def every_kind():
    return (FIXTURES / "balanced-1.model").read_bytes()


@pytest.mark.parametrize("name", ["ensemble", "ellipsoids", "options_model", "number_model"])
def test_a_saved_model_forecasts_and_explains_the_same(name, request):
    model = request.getfixturevalue(name)
    features, loaded = mixed(30, seed=1)[0], load_model(dump_model(model, training_rows=True))
    assert explain(loaded, features, cases=True) == explain(model, features, cases=True)
    assert dump_model(loaded) == dump_model(model)


def test_a_file_leaves_out_the_training_rows_unless_asked(ensemble, tmp_path):
    features, path = mixed(ensemble.rows)[0], tmp_path / "model"

    def rows_in_file():
        return sum(np.float64(value).tobytes() in path.read_bytes() for value in features["noise"])

    hybridmarket.save(ensemble, path, training_rows=True)
    assert rows_in_file() == 500
    hybridmarket.save(ensemble, str(path))
    assert rows_in_file() == 8  # The column's six typical values, its lowest and its highest.
    items = features[:20].assign(noise=[40] + [0] * 19)
    told = explain(hybridmarket.load(path), items, cases=True)
    assert told == explain(ensemble, items) and told[0].unusual


def test_only_a_trained_model_can_be_saved(tmp_path):
    with pytest.raises(Refusal, match="fitted estimator, not this MarketClassifier"):
        hybridmarket.save(hybridmarket.MarketClassifier(), tmp_path / "model")


@pytest.mark.parametrize("name", ["balanced-1", "paper-1"])
def test_a_version_1_file_still_gives_its_forecasts(name):
    recorded = json.loads((FIXTURES / "forecasts-1.json").read_text())
    model = load_model((FIXTURES / f"{name}.model").read_bytes())
    assert model.predict(recorded["items"]) == pytest.approx(recorded[name], abs=0.002)


@pytest.mark.parametrize("kind", ["yes-no", "options", "number", "text"])
def test_a_version_2_file_still_gives_its_forecasts(kind):
    recorded = json.loads((FIXTURES / "forecasts-2.json").read_text())[kind]
    model = load_model((FIXTURES / f"{kind}-2.model").read_bytes())
    assert model.outcomes.kind == recorded["kind"]
    assert model.predict(recorded["items"]) == pytest.approx(np.array(recorded["forecasts"]), abs=1e-5)
    if kind == "options":
        assert list(model.outcomes.names) == recorded["options"]
    if kind == "number":
        assert model.outcomes.edges == pytest.approx(recorded["edges"])


@pytest.mark.parametrize("data", [b"", b"size,label\n1,0\n", b"PK\x05\x06" + bytes(18)])
def test_another_kind_of_file_is_refused(data):
    with pytest.raises(Refusal, match="not a model file"):
        load_model(data)


def test_a_cut_flipped_or_compressed_file_is_refused(every_kind):
    flipped = bytearray(every_kind)
    flipped[len(flipped) // 2] ^= 1
    for data in (every_kind[:-100], bytes(flipped), rewritten(every_kind, lambda *_: None, zipfile.ZIP_DEFLATED)):
        with pytest.raises(Refusal, match="damaged"):
            load_model(data)


@pytest.mark.parametrize("value", [0, -1, 1e30, 1e308])
@pytest.mark.parametrize("setting", ["duration_seconds", "cash", "liquidity"])
def test_a_setting_that_no_market_could_run_with_is_refused(every_kind, setting, value):
    with pytest.raises(Refusal, match="damaged"):
        load_model(rewritten(every_kind, lambda described, _: described["settings"].update({setting: value})))


def test_a_later_version_is_named(every_kind):
    with pytest.raises(Refusal, match="version 3; this release reads 1 to 2"):
        load_model(rewritten(every_kind, lambda described, _: described.update(version=3, novelty=1)))


@pytest.mark.parametrize(
    ("kind", "array", "place", "value", "fault"),
    [
        ("forest", "child", 0, 10**6, "leaves its tree"),
        ("forest", "child", 2, 1, "leaves its tree"),
        ("boosted", "child", 0, -1, "leaves its tree"),
        ("boosted", "input", 0, 99, "unknown input"),
        ("forest", "input", 0, -1, "unknown input"),
        ("forest", "roots", 1, 10**6, "out of order"),
        ("forest", "value", 0, np.nan, "not finite"),
        ("kernel", "used", 0, -1, "unknown input"),
        ("network", "first", 0, np.inf, "not finite"),
        ("echo", "input", 0, 99, "unknown input"),
    ],
)
def test_a_wrong_number_is_refused_before_it_is_used(every_kind, kind, array, place, value, fault):
    def change(described, blob):
        stored = next(each for each in described["population"] if each["kind"] == kind)["bots"][0][array]
        np.frombuffer(blob, stored["type"], place + 1, stored["offset"])[place] = value

    with pytest.raises(Refusal, match=fault):
        load_model(rewritten(every_kind, change))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", ["balanced-1", "paper-1", "options", "number"])
def test_any_wrong_description_is_refused_or_harmless(name):
    random = np.random.default_rng(0)
    if name.endswith("-1"):
        data = (FIXTURES / f"{name}.model").read_bytes()
        items = json.loads((FIXTURES / "forecasts-1.json").read_text())["items"]
    else:
        labels = np.arange(30) % 3
        items = reviews(labels > 0)
        data = dump_model(train(items, labels, outcomes=name))
    wrong = [None, -1, 0, 3, 10**30, 1e308, "", "<i8", [], [0, 10**30], {}]

    def change(node, _blob):
        while True:
            keys = list(node) if isinstance(node, dict) else range(len(node))
            key = keys[random.integers(len(keys))]
            if not (isinstance(node[key], dict | list) and node[key] and random.random() < 0.9):
                node[key] = wrong[random.integers(len(wrong))]
                return
            node = node[key]

    loaded = 0
    for _ in range(400):
        with suppress(Refusal):
            prices = load_model(rewritten(data, change)).predict(items)
            assert not ((prices < 0) | (prices > 1)).any()
            loaded += 1
    assert 0 < loaded < 200
