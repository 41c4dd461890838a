"""Bots made of decision trees."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from hybridmarket.bots.arrays import Floats, Ints, Shape, by_input, require, require_array
from hybridmarket.bots.species.compiled import compiled
from hybridmarket.bots.species.growing import Grown

_NODE = np.dtype([("input", np.uint32), ("child", np.uint32), ("cut", np.float32)])
_TOP_NODES = 63
"""Enough for a boosted tree."""
_WALKERS = 128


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
        sums = _sum_leaves(by_input(inputs), *self._walkable, self.value, self.answers)
        return sums if len(self.answers) else sums[:, 0]

    @cached_property
    def _walkable(self) -> tuple[Ints, np.ndarray]:
        """Where each tree starts and ends, and the nodes with their fields side by side."""
        nodes = np.empty(len(self.value), _NODE)
        nodes["input"], nodes["child"] = self.input, self.child
        nodes["cut"] = np.where(self.child == np.arange(len(nodes)), np.inf, self.value)  # No item leaves a leaf.
        return np.append(self.roots, len(nodes)), nodes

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


@compiled
def _sum_leaves(exact: Floats, bounds: Ints, nodes: np.ndarray, value: Floats, answers: Floats) -> Floats:
    """`exact` has shape (inputs, items). No loop over the items has a branch for the processor to guess wrong.

    A walker is one item in one tree, and is numbered `tree · stride + item`. Few items take several trees at once.
    """
    columns, items, stride = exact.astype(np.float32), exact.shape[1], 1
    sums = np.zeros((items, answers.shape[1]))
    while stride < items:
        stride *= 2
    group, top = max(1, _WALKERS // stride), _TOP_NODES if items >= 8 else 0
    room = np.empty((3, group * stride), np.uint32)
    reached, walkers, at, mask = room[0], room[1], room[2], np.uint32(stride - 1)
    for first in range(0, len(bounds) - 1, group):
        trees, walking = min(group, len(bounds) - 1 - first), 0
        for tree in range(trees):
            root, end, own = bounds[first + tree], bounds[first + tree + 1], reached[tree * stride :]
            for item in range(items):
                own[item] = root
            # Near the root, showing each node all the items in vector registers is quicker than following each item.
            for number in range(root, min(end, root + top)):
                here, left, cut = np.uint32(number), nodes[number].child, nodes[number].cut
                if left != here:
                    column = columns[nodes[number].input]
                    for item in range(items):
                        step = np.uint32(left + np.uint32(column[item] > cut))
                        own[item] = step if own[item] == here else own[item]
            if end > root + top:
                for item in range(items):
                    walkers[np.uint64(walking + item)], at[np.uint64(walking + item)] = tree * stride + item, own[item]
                walking += items
        # Walkers take two steps in turn, so that their loads overlap. Every four steps, those at a leaf drop out.
        while walking:
            for _ in range(2):
                for place in range(walking):
                    its, last = walkers[place] & mask, np.uint64(at[place])
                    for _ in range(2):
                        node = nodes[last]
                        last = np.uint64(node.child) + np.uint64(columns[node.input, its] > node.cut)
                    at[place] = last
            kept = np.uint64(0)
            for place in range(walking):
                walker, here = walkers[place], at[place]
                reached[walker], walkers[kept], at[kept] = here, walker, here
                kept += np.uint64(nodes[here].child != here)
            walking = int(np.int64(kept))
        for tree in range(trees):
            own = reached[tree * stride :]
            if not len(answers):
                for item in range(items):
                    sums[item, 0] += value[own[item]]
                continue
            for item in range(items):
                row = np.uint32(value[own[item]])
                for option in range(answers.shape[1]):
                    sums[item, option] += answers[row, option]
    return sums
