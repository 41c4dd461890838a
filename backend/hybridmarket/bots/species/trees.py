"""Bots made of decision trees."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from hybridmarket.bots.arrays import Floats, Ints, require, require_array
from hybridmarket.bots.species.compiled import compiled


@dataclass(frozen=True)
class Trees:
    """Trees whose leaves add up to log odds.

    From a node, an item goes to `child`, or to the node after that if its `input` exceeds `value`.
    A leaf is its own child, and `value` is its answer.
    """

    roots: Ints
    input: Ints
    child: Ints
    value: Floats

    def logits(self, inputs: Floats) -> Floats:
        return _add_leaves(inputs.astype(np.float32, "C"), self.roots, self.input, self.child, self.value)

    def check(self, width: int) -> None:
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


def join_trees(
    batches: Iterable[tuple[np.ndarray, Ints]], edges: Floats, scale: float = 1
) -> tuple[Ints, Ints, Ints, Floats]:
    """The arrays of `Trees`, from batches of grown nodes and their roots. Leaves are multiplied by `scale`."""
    parts, offset = [], 0
    for nodes, roots in batches:
        leaves = nodes["child"] == np.arange(len(nodes))
        cuts = edges[nodes["input"], np.where(leaves, 0, nodes["cut"])]
        values = np.where(leaves, scale * nodes["value"], cuts).astype(np.float32)
        parts.append((roots + offset, nodes["input"], nodes["child"] + offset, values))
        offset += len(nodes)
    roots, inputs, children, values = map(np.concatenate, zip(*parts, strict=True))
    return roots, inputs, children, values


_BLOCK = 32


@compiled
def _add_leaves(inputs: Floats, roots: Ints, input: Ints, child: Ints, value: Floats) -> Floats:
    # A block of items steps down a tree together: the processor overlaps their loads, and predicts no branch.
    sums = np.zeros(len(inputs))
    at = np.empty(_BLOCK, np.uint32)
    for root in roots:
        for first in range(0, len(inputs), _BLOCK):
            block = inputs[first : first + _BLOCK]
            at[:] = root
            moving = True
            while moving:
                moving = False
                for item in range(len(block)):
                    node = at[item]
                    inner = child[node] != node
                    at[item] = child[node] + (inner & (block[item, np.uint32(input[node])] > value[node]))
                    moving |= inner
            for item in range(len(block)):
                sums[first + item] += value[at[item]]
    return sums
