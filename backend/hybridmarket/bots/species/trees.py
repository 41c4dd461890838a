"""Bots made of decision trees."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from hybridmarket.bots.arrays import Floats, Ints, Shape, require, require_array
from hybridmarket.bots.species.compiled import compiled
from hybridmarket.bots.species.growing import Grown


@dataclass(frozen=True)
class Trees:
    """Trees whose leaves add up to a score.

    From a node, an item goes to `child`, or to the node after that if its `input` exceeds `value`.
    A leaf is its own child, and `value` is its answer or, for options, the row of `answers` that holds it.
    """

    roots: Ints
    input: Ints
    child: Ints
    value: Floats
    answers: Floats = field(default_factory=lambda: np.empty((0, 1), np.float32))

    def logits(self, inputs: Floats) -> Floats:
        sums = np.zeros((len(inputs), self.answers.shape[1]))
        _add_leaves(inputs.T.astype(np.float32, "C"), *self._walkable, self.value, self.answers, sums)
        return sums if len(self.answers) else sums[:, 0]

    @cached_property
    def _walkable(self) -> tuple[Ints, Ints, Ints, Floats]:
        """Where each tree starts and ends, and `input`, `child` and the cuts. No item exceeds a leaf's cut."""
        cuts = np.where(self.child == np.arange(len(self.child)), np.float32(np.inf), self.value)
        return np.append(self.roots, len(cuts)), self.input.view(np.uint32), self.child.view(np.uint32), cuts

    def check(self, width: int, shape: Shape) -> None:
        """Require that every walk stays within its own tree and only goes forward."""
        require_array(self.value, np.float32, None)
        nodes = np.arange(len(self.value))
        require_array(self.input, np.int32, len(nodes))
        require_array(self.child, np.int32, len(nodes))
        require_array(self.roots, np.int32, None)
        bounds = np.append(self.roots, len(nodes))
        require(bounds[0] == 0 and (np.diff(bounds) > 0).all(), "the trees are out of order")
        ends = np.repeat(bounds[1:], np.diff(bounds))
        inside = (self.child == nodes) | ((self.child > nodes) & (self.child < ends - 1))
        require(inside.all(), "a branch leaves its tree")
        require(((self.input >= 0) & (self.input < width)).all(), "a tree asks for an unknown input")
        require_array(self.answers, np.float32, *((None, *shape) if shape else (0, 1)))
        if shape:
            rows = self.value[self.child == nodes]
            require(len(rows) and ((rows >= 0) & (rows < len(self.answers))).all(), "a leaf has no answer")


def join_trees(batches: Iterable[Grown], edges: Floats, scale: float = 1) -> tuple[Ints, Ints, Ints, Floats, Floats]:
    """The arrays of `Trees`, from batches of grown ones. Leaves are multiplied by `scale`."""
    parts, offset = [], 0
    for nodes, values, roots in batches:
        leaves = nodes["child"] == np.arange(len(nodes))
        cuts = edges[nodes["input"], np.where(leaves, 0, nodes["cut"])].astype(np.float32)
        parts.append((roots + offset, nodes["input"], nodes["child"] + offset, cuts, scale * values[leaves]))
        offset += len(nodes)
    roots, inputs, children, values, answers = map(np.concatenate, zip(*parts, strict=True))
    leaves = children == np.arange(len(children))
    if answers.shape[1] == 1:
        values[leaves] = answers[:, 0]
        return roots, inputs, children, values, answers[:0].copy()
    # Most of a forest's leaves are sure of one option, and share its answer.
    whole = answers.view(f"V{answers[0].nbytes}")[:, 0]
    _, firsts, values[leaves] = np.unique(whole, return_index=True, return_inverse=True)
    return roots, inputs, children, values, answers[firsts]


_TOP_NODES = 63
"""Enough for a boosted tree."""


@compiled
def _add_leaves(
    columns: Floats, bounds: Ints, input: Ints, child: Ints, cuts: Floats, value: Floats, answers: Floats, sums: Floats
) -> None:
    """`columns` has shape (inputs, items). No loop over the items has a branch for the processor to guess wrong."""
    items = columns.shape[1]
    reached, walkers, at = np.empty(items, np.uint32), np.empty(items, np.uint32), np.empty(items, np.uint32)
    for tree in range(len(bounds) - 1):
        root, end = bounds[tree], bounds[tree + 1]
        for item in range(items):
            reached[item] = root
        # Near the root it is quicker to show each node all the items, in vector registers, than to follow each item.
        for node in range(root, min(end, root + _TOP_NODES)):
            here, left, cut, column = np.uint32(node), child[node], cuts[node], columns[input[node]]
            if left != here:
                for item in range(items):
                    step = np.uint32(left + np.uint32(column[item] > cut))
                    reached[item] = step if reached[item] == here else reached[item]
        walking = items if end > root + _TOP_NODES else 0
        for item in range(walking):
            walkers[item], at[item] = item, reached[item]
        # Below, items take two steps in turn, so that their loads overlap. Every four steps, those at a leaf drop out.
        while walking:
            for _ in range(2):
                for place in range(walking):
                    walker, last = walkers[place], np.uint64(at[place])
                    for _ in range(2):
                        last = np.uint64(child[last]) + np.uint64(columns[input[last], walker] > cuts[last])
                    at[place] = last
            kept = np.uint64(0)
            for place in range(walking):
                walker, here = walkers[place], at[place]
                reached[walker], walkers[kept], at[kept] = here, walker, here
                kept += np.uint64(child[here] != here)
            walking = int(np.int64(kept))
        if not len(answers):
            for item in range(items):
                sums[item, 0] += value[reached[item]]
            continue
        for item in range(items):
            row = np.uint32(value[reached[item]])
            for option in range(answers.shape[1]):
                sums[item, option] += answers[row, option]
