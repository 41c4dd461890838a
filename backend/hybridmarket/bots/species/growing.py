"""Compiled growing of decision trees on binned inputs, for the forest and for boosting.

A tree fits `sum(pull) / (sum(weight) + ridge)` in each leaf. With labels and weights of 1 that is a mean;
with a loss's gradient and curvature it is a Newton step. Trees come back as one table of nodes. A node's
two children are adjacent and follow it, and a leaf is its own child.
"""

import numpy as np

from hybridmarket.bots.arrays import Floats, Ints
from hybridmarket.bots.species.compiled import compiled

MAX_BINS = 256
BOOSTED_DEPTH = 4
BOOSTED_SAMPLE = 0.7
BOOSTED_CUTS = 3
"""Trying only a few cuts of each input, at a random offset, makes the sum of the trees smooth."""
GROWN = np.dtype(
    [(name, np.int32) for name in ("input", "cut", "child", "depth", "start", "stop")]
    + [(name, np.float64) for name in ("pull", "weight", "value", "gain")]
)


def bin_inputs(inputs: Floats) -> tuple[Ints, Floats]:
    """Quantile bins, of shape (inputs, rows), and their upper edges, of shape (inputs, MAX_BINS)."""
    bins = np.empty(inputs.T.shape, np.uint8)
    edges = np.zeros((inputs.shape[1], MAX_BINS))
    for number, values in enumerate(inputs.T):
        distinct, position, counts = np.unique(values, return_inverse=True, return_counts=True)
        last = np.arange(len(distinct) - 1)
        if len(distinct) > MAX_BINS:
            last = np.unique(np.searchsorted(counts.cumsum(), np.arange(1, MAX_BINS) * len(values) / MAX_BINS))
            last = np.unique(last.clip(max=len(distinct) - 2))
        edges[number, : len(last)] = (distinct[last] + distinct[last + 1]) / 2
        bins[number] = np.searchsorted(last, np.arange(len(distinct)))[position]
    return bins, edges


@compiled
def grow_forest(
    bins: Ints, labels: Floats, rows: Ints, trees: int, tries: int, leaf: float, seed: int
) -> tuple[np.ndarray, Ints]:
    """Extremely randomised trees (Geurts et al. 2006)."""
    np.random.seed(seed)
    nodes = np.empty(trees * (2 * int(len(rows) / leaf) + 1), GROWN)
    roots = np.zeros(trees + 1, np.int32)
    pull, weight = labels.astype(np.float32), np.ones(len(labels), np.float32)
    order = rows.astype(np.uint32)
    for tree in range(trees):
        root = roots[tree]
        roots[tree + 1] = _grow(nodes, root, bins, order, pull, weight, tries, 0, 48, leaf, 1e-9)
    for node in nodes[: roots[-1]]:
        node.value = node.pull / node.weight
    return nodes[: roots[-1]], roots[:-1]


@compiled
def boost(
    bins: Ints,
    labels: Floats,
    logits: Floats,
    rows: Ints,
    trees: int,
    tries: int,
    rate: float,
    seed: int,
) -> tuple[np.ndarray, Ints]:
    """More rounds of Newton boosting on `rows`. The `logits` of all rows are brought up to date."""
    np.random.seed(seed)
    nodes = np.empty(trees * 2 ** (BOOSTED_DEPTH + 1), GROWN)
    roots = np.zeros(trees + 1, np.int32)
    pull, weight = np.empty(len(labels), np.float32), np.empty(len(labels), np.float32)
    order = np.empty(len(rows), np.uint32)
    for tree in range(trees):
        taken = 0
        for row in rows:
            if np.random.random() < BOOSTED_SAMPLE:
                belief = 1 / (1 + np.exp(-logits[row]))
                pull[row], weight[row] = labels[row] - belief, belief * (1 - belief)
                order[taken] = row
                taken += 1
        root = roots[tree]
        roots[tree + 1] = _grow(
            nodes, root, bins, order[:taken], pull, weight, tries, BOOSTED_CUTS, BOOSTED_DEPTH, 0.05, 1.0
        )
        for node in nodes[root : roots[tree + 1]]:
            node.value = rate * node.pull / (node.weight + 1)
        at = np.full(len(logits), root, np.uint32)
        for _ in range(BOOSTED_DEPTH):
            for row in range(len(at)):
                node = nodes[at[row]]
                at[row] = node.child + (bins[np.uint32(node.input), row] > node.cut)
        for row in range(len(at)):
            logits[row] += nodes[at[row]].value
    return nodes[: roots[-1]], roots[:-1]


@compiled
def _grow(
    nodes: np.ndarray,
    root: int,
    bins: Ints,
    order: Ints,
    pull: Floats,
    weight: Floats,
    tries: int,
    cuts: int,
    depth: int,
    leaf: float,
    ridge: float,
) -> int:
    """Grow a tree at `nodes[root:]`, and return where it ends.

    Each node tries `tries` inputs that vary in it: at about `cuts` evenly spaced places, or at one random
    place if `cuts` is 0. No leaf has less weight than `leaf`.
    """
    candidates = np.arange(len(bins))
    pulls, weights = np.empty(len(order), np.float32), np.empty(len(order), np.float32)
    seen, spare = np.empty(len(order), np.uint8), np.empty_like(order)
    totals = np.zeros((MAX_BINS, 2), np.float32)
    nodes[root].start, nodes[root].stop, nodes[root].depth = 0, len(order), 0
    number, end = root, root + 1
    while number < end:
        node = nodes[number]
        rows = order[node.start : node.stop]
        all_pull, all_weight, alike = 0.0, 0.0, True
        for i in range(len(rows)):
            pulls[i], weights[i] = pull[rows[i]], weight[rows[i]]
            all_pull += pulls[i]
            all_weight += weights[i]
            alike &= pulls[i] == pulls[0]
        node.pull, node.weight, node.gain = all_pull, all_weight, 0.0
        node.input, node.cut, node.child = 0, MAX_BINS, number
        number += 1
        if alike or node.depth == depth or all_weight < 2 * leaf:
            continue

        tried = 0
        for turn in range(len(candidates)):
            pick = turn + int(np.random.random() * (len(candidates) - turn))
            candidates[turn], candidates[pick] = candidates[pick], candidates[turn]
            column = bins[candidates[turn]]
            for i in range(len(rows)):
                seen[i] = column[rows[i]]
            low, high = _span(seen[: len(rows)])
            if low == high:
                continue
            if cuts:
                stride = max(1, (high - low) // cuts)
                for i in range(len(rows)):
                    totals[seen[i], 0] += pulls[i]
                    totals[seen[i], 1] += weights[i]
            else:
                stride = high - low
            cut = low + int(np.random.random() * stride)
            left_pull, left_weight, summed = 0.0, 0.0, low
            while cut < high:
                if cuts:
                    for each in range(summed, cut + 1):
                        left_pull += totals[each, 0]
                        left_weight += totals[each, 1]
                    summed = cut + 1
                else:
                    left_pull, left_weight = _sums_up_to(cut, seen[: len(rows)], pulls, weights)
                if min(left_weight, all_weight - left_weight) >= leaf:
                    gain = (
                        left_pull**2 / (left_weight + ridge)
                        + (all_pull - left_pull) ** 2 / (all_weight - left_weight + ridge)
                        - all_pull**2 / (all_weight + ridge)
                    )
                    if gain > node.gain:
                        node.gain, node.input, node.cut = gain, candidates[turn], cut
                cut += stride
            if cuts:
                totals[low : high + 1] = 0
            tried += 1
            if tried == tries:
                break

        if node.gain > 0:
            middle = node.start + _partition(rows, bins[node.input], node.cut, spare)
            left, right = nodes[end], nodes[end + 1]
            left.start, left.stop, left.depth = node.start, middle, node.depth + 1
            right.start, right.stop, right.depth = middle, node.stop, node.depth + 1
            node.child = end
            end += 2
    return end


@compiled
def _span(seen: Ints) -> tuple[int, int]:
    low = high = seen[0]
    for i in range(len(seen)):
        low, high = min(low, seen[i]), max(high, seen[i])
    return int(low), int(high)


@compiled
def _sums_up_to(cut: int, seen: Ints, pulls: Floats, weights: Floats) -> tuple[float, float]:
    pull = weight = np.float32(0)
    for i in range(len(seen)):
        below = np.float32(seen[i] <= cut)
        pull += below * pulls[i]
        weight += below * weights[i]
    return float(pull), float(weight)


@compiled
def _partition(rows: Ints, column: Ints, cut: int, spare: Ints) -> int:
    """Move the rows up to the cut to the front, keeping their order and without branching; count them."""
    left = right = 0
    for row in rows:
        rows[left] = spare[right] = row
        goes_left = column[row] <= cut
        left += goes_left
        right += 1 - goes_left
    for i in range(right):
        rows[left + i] = spare[i]
    return left
