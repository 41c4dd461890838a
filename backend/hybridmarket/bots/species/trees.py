"""Bots made of decision trees."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numba import njit

from hybridmarket.bots.arrays import Floats, Ints, logit, require, require_array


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

    @classmethod
    def of(cls, batches: list[tuple[np.ndarray, Ints]], edges: Floats, scale: float, start: float) -> Self:
        """Join batches of grown trees, with leaves multiplied by `scale` and `start` added to the sum."""
        offsets = np.cumsum([1] + [len(nodes) for nodes, _ in batches])
        roots, inputs, children, values = [[0]], [[0]], [[0]], [[start]]
        for (nodes, own_roots), offset in zip(batches, offsets, strict=False):
            leaves = nodes["child"] == np.arange(len(nodes))
            cuts = edges[nodes["input"], np.where(leaves, 0, nodes["cut"])]
            roots.append(own_roots + offset)
            inputs.append(nodes["input"].copy())
            children.append(nodes["child"] + offset)
            values.append(np.where(leaves, scale * nodes["value"], cuts))
        indices = (np.concatenate(parts).astype(np.int32) for parts in (roots, inputs, children))
        return cls(*indices, np.concatenate(values).astype(np.float32))

    def logits(self, inputs: Floats) -> Floats:
        sums: Floats = _add_leaves(inputs.astype(np.float32), self.roots, self.input, self.child, self.value)
        return sums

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


class Forest(Trees):
    """Trees whose leaves add up to a probability."""

    def logits(self, inputs: Floats) -> Floats:
        return logit(super().logits(inputs), margin=0.005)


_BLOCK = 32


@njit(cache=True, nogil=True)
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
