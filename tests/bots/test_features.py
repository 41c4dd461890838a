import numpy as np
import pandas as pd
import pytest

from hybridmarket.bots.encoding.curves import FARTHEST, Curve, Curves
from hybridmarket.bots.encoding.fitting import fit_robust, fit_standard, training_inputs
from hybridmarket.bots.folds import split
from hybridmarket.errors import Refusal, TooLarge
from tests.bots.tables import mixed


def test_the_papers_encoding_is_z_scores_with_empty_cells_at_the_mean():
    features = pd.DataFrame({"a": [1, 3, np.nan, np.nan], "b": ["x", "x", "y", "y"], "c": 0.1})
    encoder = fit_standard(features)
    assert encoder.transform(features) == pytest.approx(
        np.array([[-1, 1, -1, 0], [1, 1, -1, 0], [0, -1, 1, 0], [0, -1, 1, 0]])
    )
    assert encoder.transform([{"a": 12, "b": "new", "c": 9}]) == pytest.approx(np.array([[10, -1, -1, 0]]))


@pytest.mark.parametrize("unit", [1e-30, 1e300])
@pytest.mark.parametrize("fit", [fit_standard, lambda features: fit_robust(features, np.zeros(50))])
def test_units_change_nothing(fit, unit):
    features = pd.DataFrame({"a": np.random.default_rng(0).normal(size=50)})
    assert fit(features * unit).transform(features * unit) == pytest.approx(fit(features).transform(features))


def test_skew_is_tamed_and_order_is_kept():
    features, labels, _ = mixed(1000)
    sizes = fit_robust(features, labels).transform(features.sort_values("size"))[:, 0]
    assert np.abs(sizes).max() < 5 and (np.diff(sizes) > 0).all()


def test_no_training_row_sees_its_own_label():
    random = np.random.default_rng(0)
    features = pd.DataFrame({"town": [f"t{town}" for town in random.integers(40, size=200)]})
    labels = random.integers(2, size=200).astype(float)
    fold = split(labels)
    flipped = np.where(fold == 0, 1 - labels, labels)

    def inputs(labels):
        encoder = fit_robust(features, labels)
        return training_inputs(encoder, encoder.cells(features), labels, fold)

    assert (inputs(labels)[fold == 0] == inputs(flipped)[fold == 0]).all()
    assert (inputs(labels)[fold == 1] != inputs(flipped)[fold == 1]).any()


def test_a_table_that_would_spread_too_far_is_refused():
    levels = pd.Categorical.from_codes(np.arange(100_000) % 24, [f"l{number}" for number in range(24)])
    with pytest.raises(TooLarge, match="1,008 inputs"):
        fit_standard(pd.DataFrame({f"c{number}": levels for number in range(42)}))


def test_a_curve_joins_its_points_and_slopes_beyond_them():
    random = np.random.default_rng(0)
    for count in (1, 2, 3, 64):
        knots, heights = np.sort(random.normal(size=count)), random.normal(size=count)
        cells = np.concatenate([3 * random.normal(size=200), knots])
        curves = Curves([Curve(knots.tolist(), heights.tolist(), slope=2, if_empty=7)], np.zeros(1, int))
        expected = np.interp(cells, knots, heights) + 2 * (cells - cells.clip(knots[0], knots[-1]))
        assert curves.heights(cells[:, None])[:, 0] == pytest.approx(expected)
        assert curves.heights(np.array([[np.nan], [1e308], [-1e308]]))[:, 0].tolist() == [7, FARTHEST, -FARTHEST]


def test_numbers_give_the_same_cells_however_they_are_stored():
    encoder = fit_standard(pd.DataFrame({"a": [0.0, 1.0], "b": [2.0, 5.0], "c": [1.0, 0.0]}))
    plain = pd.DataFrame({"a": [1.0, np.nan], "b": [2.0, 3.0], "c": [1.0, 0.0]})
    for items in (
        plain.assign(other="x").iloc[:, ::-1].rename(columns=str.upper),
        plain.astype({"a": "Int64", "b": "uint8", "c": bool}),
        plain.astype(object).assign(a=pd.array([1, pd.NA], object)),
        plain.assign(b=pd.to_timedelta([2, 3], unit="s"), c=["yes", "no"]),
        [{"a": 1, "b": "2", "c": True}, {"b": 3.0, "c": 0}],
    ):
        np.testing.assert_array_equal(encoder.cells(items), plain)
    for items in (plain.assign(b=[2, np.inf]), [{"a": 1, "b": 10**400}], [{"b": np.inf}]):
        with pytest.raises(Refusal, match="column 'b'"):
            encoder.cells(items)
