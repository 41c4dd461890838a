"""The launch form's estimate of the items needed, against simulated studies that the report's own interval judges."""

import numpy as np
import pytest
from scipy.special import expit

from hybridmarket.bots.metrics import paired_interval
from hybridmarket.studies.design.power import items_for_arms, items_needed
from hybridmarket.studies.design.schemas import Arm, Design

ITEMS, STUDIES = 60_000, 120


def forecasts(known_to_all, known_to_better, known_to_worse, people):
    """Outcomes follow three hidden causes. An arm sees some of them, through the mean of its noisy people."""
    random = np.random.default_rng(0)
    sizes = np.array([known_to_all, known_to_better, known_to_worse])
    causes = random.normal(size=(ITEMS, 3)) * sizes
    truth = random.random(ITEMS) < expit(causes.sum(axis=1))

    def arm(own, unseen, count):
        belief = (causes[:, 0] + causes[:, own]) / np.sqrt(1 + np.pi * sizes[unseen] ** 2 / 8)
        return expit(belief + (random.normal(size=ITEMS) / np.sqrt(count) if count else 0))

    return truth, arm(1, 2, people[0]), arm(2, 1, people[1])


def found_in(items, truth, better, worse):
    studies = np.random.default_rng(1).integers(ITEMS, size=(STUDIES, items))
    return np.mean([paired_interval(truth[rows], better[rows], worse[rows]).high < 0 for rows in studies])


@pytest.mark.parametrize(
    ("causes", "people"),
    [
        ((1.0, 1.0, 0), (15, 15)),
        ((0.3, 1.4, 0), (15, 0)),
        ((2.0, 1.2, 0), (4, 4)),
        ((1.0, 1.3, 0.7), (15, 0)),
    ],
    ids=["two crowds", "against bots, hard items", "small panels, easy items", "people against bots"],
)
def test_about_four_studies_in_five_find_the_difference(causes, people):
    truth, better, worse = forecasts(*causes, people)
    difference = np.mean((worse - truth) ** 2 - (better - truth) ** 2)
    items = items_needed(difference, people, nested=not causes[2])
    assert 0.7 <= found_in(items, truth, better, worse) <= 0.92
    assert found_in(items // 3, truth, better, worse) < 0.6


def test_the_first_arm_is_set_against_each_other_one():
    arms = [Arm(name="people", bots=False), Arm(name="hybrid"), Arm(name="bots", people=False)]
    design = Design(name="Study", arms=arms, expected_participants=40)
    assert [(each.first, each.second, each.items) for each in items_for_arms(design, 0.04)] == [
        ("people", "hybrid", items_needed(0.04, (20, 20))),
        ("people", "bots", items_needed(0.04, (20, 0), nested=False)),
    ]
    assert items_for_arms(Design(name="One arm"), 0.04) == []


def test_shares_and_a_quorum_leave_fewer_people_for_each_item():
    def needed(**settings):
        design = Design(name="Study", arms=[Arm(name="a"), Arm(name="b")], expected_participants=100, **settings)
        return items_for_arms(design, 0.04)[0].items

    assert needed(people_per_item=5) == items_needed(0.04, (5, 5))
    assert needed(people_per_item=5, quorum=3) == items_needed(0.04, (3, 3))
    items = needed(items_per_person=20)
    assert items == items_needed(0.04, (50 * 20 / items,) * 2) > needed()
