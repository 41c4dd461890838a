import numpy as np
import pytest
from scipy.special import expit

from hybridmarket.bots.ensemble.chances import chances_between, pooled_below
from hybridmarket.bots.ensemble.spread import LEVELS


@pytest.mark.parametrize("disagreement", [0, 0.2, 50])
@pytest.mark.parametrize("errors", [LEVELS / 1.4, LEVELS.round() + 1e-6 * LEVELS], ids=["smooth", "with ties"])
def test_the_chances_are_those_of_the_plain_formula(errors, disagreement):
    random = np.random.default_rng(0)
    offsets, money = disagreement * random.normal(size=(40, 7)), random.dirichlet(np.ones(7))
    points = np.array([-np.inf, -np.inf, -40, -9, *np.linspace(-5, 5, 12), 20, np.inf]) + random.normal(size=(40, 1))
    below = expit(np.interp(points[:, None] - offsets[:, :, None], errors, LEVELS))
    chances = chances_between(points, offsets, errors, LEVELS)
    assert chances == pytest.approx(np.diff(below, prepend=0, append=1), abs=1e-12)
    assert chances.min() >= 0
    assert pooled_below(points, offsets, errors, LEVELS, money) == pytest.approx(money @ below, rel=1e-5, abs=0)
