"""Dealing one arm's unfinished items to its people, evenly on both sides. It starts from what they hold already.

Tables have a row for each person and a column for each item. There is no store here, and no clock.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Counts = NDArray[np.int64]
Amounts = NDArray[np.float64]

_ROUNDING = 1e-9
_FULL = np.iinfo(np.int32).max


@dataclass(frozen=True, slots=True)
class Hands:
    held: Flags
    fits: Flags
    """The person could be asked the item, going by its topics and their exclusions."""
    opened: Flags
    """By item."""
    fixed: Flags
    """The person cannot lose the item."""
    answered: Flags
    """By person: they gain no item that has opened."""
    finished: Flags
    """By person: they gain none and lose none."""

    @property
    def may_gain(self) -> Flags:
        return self.fits & ~self.finished[:, None] & ~(self.answered[:, None] & self.opened)

    @property
    def may_lose(self) -> Flags:
        return ~(self.fixed | self.finished[:, None])

    @property
    def kept(self) -> Flags:
        return self.held & (self.fits | ~self.may_lose)


def all_that_fit(hands: Hands) -> Flags:
    return hands.kept | hands.may_gain


def per_person(hands: Hands, wanted: Counts, chance: np.random.Generator) -> Flags:
    """Each person gets the `wanted` number of items, from those that the fewest others have."""
    held, may_gain = hands.kept, hands.may_gain
    people = held.sum(axis=0)
    _shed(held, hands.may_lose, wanted, people, chance)
    _fill(held, may_gain, wanted, people, chance)
    _level(held, may_gain, hands.may_lose, people, chance)
    return held


def per_item(
    hands: Hands, people: int, turnout: float, earlier: Counts, empty: Flags, chance: np.random.Generator
) -> Flags:
    """Each item gets that many `people`, from those who have had the fewest items, counting `earlier` ones.

    `turnout` is the part of the planned crowd that has come. Below 1, the others' places are kept for them, since
    no open item can be taken from those who came first. The `empty` have never been given an item.
    """
    held, may_gain, may_lose = hands.kept.T.copy(), hands.may_gain.T.copy(), hands.may_lose.T
    candidates = hands.fits.sum(axis=0)
    due = np.minimum(candidates, people * min(turnout, 1))
    wanted, loads = _rounded(due, held.sum(axis=1), chance), earlier + held.sum(axis=0)
    if may_lose.all():
        _shed(held, may_lose, wanted, loads, chance)
    each = due / np.maximum(candidates, 1)
    # Those who have yet to answer must not inherit all the open items of those who left.
    room = np.ceil(_sums(hands.fits, each * hands.opened)) - held[hands.opened].sum(axis=0)
    _fill(held, may_gain, wanted * hands.opened, loads, chance, room if hands.answered.any() else None)
    _fill(held, may_gain, wanted * ~hands.opened, loads, chance)
    _level(held, may_gain, may_lose, loads, chance)
    if not may_lose.all():
        # A newcomer gets a share even if the others can spare none, and some items are then asked of more people.
        usual = np.floor(_sums(hands.fits, each) * max(turnout, 1) + _ROUNDING).astype(np.int64)
        _fill(held.T, may_gain.T, usual * empty, held.sum(axis=1), chance)
    return held.T


def _sums(flags: Flags, weights: Amounts) -> Amounts:
    sums: Amounts = np.einsum("pi,i->p", flags, weights)
    return sums.round(6)


def _rounded(due: Amounts, has: Counts, chance: np.random.Generator) -> Counts:
    """Whole numbers with the same sum. Items that have the higher number already are the ones rounded up."""
    wanted = np.floor(due + _ROUNDING).astype(np.int64)
    between = np.flatnonzero(due - wanted > _ROUNDING)
    order = between[np.lexsort((chance.random(len(between)), (wanted - has)[between]))]
    wanted[order[: math.ceil(round(float((due - wanted).sum()), 6))]] += 1
    return wanted


def _fill(
    held: Flags,
    may_gain: Flags,
    wanted: Counts,
    loads: Counts,
    chance: np.random.Generator,
    room: Amounts | None = None,
) -> None:
    """Bring each row up to `wanted` from the columns with the least load. The neediest rows choose first."""
    has = held.sum(axis=1)
    short = np.flatnonzero(has < wanted)
    for row in short[np.lexsort((may_gain[short].sum(axis=1), has[short]))]:
        free = np.flatnonzero(may_gain[row] & ~held[row] & (True if room is None else room > 0))
        taken = free[np.argsort(loads[free] + chance.random(len(free)))[: wanted[row] - has[row]]]
        held[row, taken] = True
        loads[taken] += 1
        if room is not None:
            room[taken] -= 1


def _shed(held: Flags, may_lose: Flags, wanted: Counts, loads: Counts, chance: np.random.Generator) -> None:
    surplus = held.sum(axis=1) - wanted
    for row in np.flatnonzero(surplus > 0):
        spare = np.flatnonzero(held[row] & may_lose[row])
        dropped = spare[np.argsort(-loads[spare] + chance.random(len(spare)))[: surplus[row]]]
        held[row, dropped] = False
        loads[dropped] -= 1


def _level(held: Flags, may_gain: Flags, may_lose: Flags, loads: Counts, chance: np.random.Generator) -> None:
    """Move cells along their rows for as long as that brings two columns' loads closer together."""
    while len(loads) and np.ptp(loads) > 1:
        lightest = np.where(may_gain & ~held, loads.astype(np.int32), _FULL).min(axis=1)
        movable = np.argwhere(held & may_lose & (loads - 1 > lightest[:, None]))
        if not len(movable):
            return
        for row, heavy in chance.permutation(movable):
            free = np.flatnonzero(may_gain[row] & ~held[row] & (loads < loads[heavy] - 1))
            if len(free):
                light = free[np.argmin(loads[free] + chance.random(len(free)))]
                held[row, [heavy, light]] = False, True
                loads[[heavy, light]] += -1, 1
                if np.ptp(loads) <= 1:
                    return
