import numpy as np
import pytest

from hybridmarket.studies.people.dealing import Hands, per_item, per_person


def hands(held, answered=0, fits=None):
    """The first people have `answered`, and then every item is open."""
    people, items = held.shape
    began, fits = np.arange(people) < answered, np.ones_like(held) if fits is None else fits
    return Hands(
        held, fits, np.full(items, answered > 0), began[:, None] | np.zeros_like(held), began, np.zeros(people, bool)
    )


def deal(held, people_per_item, chance, turnout=1, **changes):
    earlier = np.zeros(len(held), np.int64)
    return per_item(hands(held, **changes), people_per_item, turnout, earlier, ~held.any(axis=1), chance)


def with_newcomer(held):
    return np.vstack([held, np.zeros(held.shape[1], bool)])


@pytest.mark.parametrize("seed", range(20))
def test_people_who_come_one_by_one_and_answer_at_once_end_up_level_and_keep_their_items(seed):
    chance = np.random.default_rng(seed)
    people, items = chance.integers(6, 30), chance.integers(10, 60)
    each, wanted = chance.integers(1, 6), chance.integers(1, 10)
    by_item = by_person = np.zeros((0, items), bool)
    for number in range(people):
        before = by_item, by_person
        by_item = deal(with_newcomer(by_item), each, chance, (number + 1) / people, answered=number)
        by_person = per_person(hands(with_newcomer(by_person), number), np.full(number + 1, wanted), chance)
        for was, now in zip(before, (by_item, by_person), strict=True):
            assert (now[:-1] == was).all() and np.ptp(now.sum(axis=0)) <= 1 and np.ptp(now.sum(axis=1)) <= 1
    assert set(by_item.sum(axis=0)) == {each} and set(by_person.sum(axis=1)) == {wanted}


@pytest.mark.parametrize("seed", range(20))
def test_shares_stay_level_while_nobody_has_begun_and_people_and_items_come_and_go(seed):
    chance, held = np.random.default_rng(seed), np.zeros((8, 20), bool)
    for change in chance.integers(4, size=20):
        held = [with_newcomer(held), with_newcomer(held.T).T, held[1:], held[:, 1:]][change]
        held = deal(held, 3, chance)
        assert set(held.sum(axis=0)) == {min(3, len(held))} and np.ptp(held.sum(axis=1)) <= 1


def test_someone_with_two_fields_is_spared_for_the_one_that_is_short_of_people():
    fields = np.array([[1, 0]] * 4 + [[1, 1]] * 2 + [[0, 1]] * 2, bool)
    fits = fields.repeat(20, axis=1)
    held = deal(np.zeros_like(fits), 2, np.random.default_rng(0), fits=fits)
    assert not (held & ~fits).any() and set(held.sum(axis=0)) == {2} and np.ptp(held.sum(axis=1)) <= 2


def test_the_one_who_has_yet_to_answer_does_not_inherit_all_that_others_leave():
    chance = np.random.default_rng(0)
    held = deal(np.zeros((12, 24), bool), 3, chance)[3:]
    after = deal(held, 3, chance, answered=8)
    assert (after[:8] == held[:8]).all() and held[8].sum() == 6 and after[8].sum() == 8
