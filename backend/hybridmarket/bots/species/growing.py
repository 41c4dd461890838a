"""Compiled growing of decision trees on binned inputs, for the forest and for boosting.

A tree fits `sum(pull) / (sum(weight) + ridge)` in each leaf, for each of its scores. With labels and weights of 1
that is a mean; with a loss's gradient and curvature it is a Newton step. Trees come back as one table of nodes,
with the leaves' values beside it. A node's two children are adjacent and follow it, and a leaf is its own child.
"""

import numpy as np

from hybridmarket.bots.arrays import Floats, Ints
from hybridmarket.bots.species.compiled import compiled
from hybridmarket.bots.species.target import expect

MAX_BINS = 256
BOOSTED_SAMPLE = 0.7
GROWN = np.dtype(
    [(name, np.int32) for name in ("input", "cut", "child", "depth", "start", "stop")] + [("gain", np.float64)]
)

Grown = tuple[np.ndarray, Floats, Ints]
"""Nodes, their values of shape (nodes, scores), and the roots."""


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
    bins: Ints, labels: Floats, counts: Floats, rows: Ints, trees: int, tries: int, leaf: float, seed: int
) -> Grown:
    """Extremely randomised trees (Geurts et al. 2006), on `labels` of shape (all rows, scores)."""
    np.random.seed(seed)
    nodes = np.empty(trees * (2 * min(len(rows), int(1.01 * counts[rows].sum() / leaf) + 1) + 1), GROWN)
    values = np.zeros((len(nodes), labels.shape[1]), np.float32)
    roots = np.zeros(trees + 1, np.int32)
    pull = np.empty((labels.shape[1], len(labels)), np.float32)
    weight = np.empty_like(pull)
    for score in range(len(pull)):
        for row in range(len(labels)):
            pull[score, row], weight[score, row] = counts[row] * labels[row, score], counts[row]
    order = rows.astype(np.uint32)
    for tree in range(trees):
        root = roots[tree]
        roots[tree + 1] = end = _grow(nodes, root, bins, order, pull, weight[0], tries, 0, 48, leaf, 1e-9)
        _fill_leaves(nodes, values, root, end, order, pull, weight, 1.0, 1e-9)
    return nodes[: roots[-1]], values[: roots[-1]], roots[:-1]


@compiled
def boost(
    bins: Ints,
    labels: Floats,
    counts: Floats,
    is_number: bool,
    scores: Floats,
    rows: Ints,
    trees: int,
    tries: int,
    cuts: int,
    depth: int,
    rate: float,
    seed: int,
) -> Grown:
    """More rounds of Newton boosting on `rows`. The `scores` of all rows, shaped like `labels`, are kept current."""
    np.random.seed(seed)
    width = labels.shape[1]
    nodes = np.empty(trees * 2 ** (depth + 1), GROWN)
    values = np.zeros((len(nodes), width), np.float32)
    roots = np.zeros(trees + 1, np.int32)
    pull, curvature = np.empty((width, len(labels)), np.float32), np.empty((width, len(labels)), np.float32)
    weight, order = np.empty(len(labels), np.float32), np.empty(len(rows), np.uint32)
    expected = np.empty((len(rows), width))
    # Drawing afresh for each tree is slow, so each reads one run of draws from a random place on.
    sampled = np.empty(2 * len(rows) + 64 * trees, np.uint8)
    for i in range(len(sampled)):
        sampled[i] = np.random.random() < BOOSTED_SAMPLE
    for tree in range(trees):
        taken, draws = 0, sampled[int(np.random.random() * (len(sampled) - len(rows))) :]
        for i in range(len(rows)):
            order[np.uint64(taken)] = rows[i]
            taken += draws[i]
        for score in range(width):
            for i in range(taken):
                expected[i, score] = scores[order[i], score]
        expect(expected[:taken], is_number, expected)
        for i in range(taken):
            row, weight[order[i]] = order[i], 0
            for score in range(width):
                belief = expected[i, score]
                pull[score, row] = counts[row] * (labels[row, score] - belief)
                curvature[score, row] = counts[row] * (0.25 if is_number else belief * (1 - belief))
                # Options share one tree, which is shaped as if each had the curvature of an even choice of two.
                weight[row] += curvature[score, row] / min(width, 2)
        root = roots[tree]
        roots[tree + 1] = end = _grow(nodes, root, bins, order[:taken], pull, weight, tries, cuts, depth, 0.05, 1.0)
        _fill_leaves(nodes, values, root, end, order, pull, curvature, rate / 4 if is_number else rate, 1.0)
        at = np.full(len(scores), root, np.uint32)
        for _ in range(depth):
            for row in range(len(at)):
                node = nodes[at[row]]
                at[row] = node.child + (bins[np.uint32(node.input), row] > node.cut)
        for score in range(width):
            for row in range(len(at)):
                scores[row, score] += values[at[row], score]
    return nodes[: roots[-1]], values[: roots[-1]], roots[:-1]


@compiled
def _fill_leaves(
    nodes: np.ndarray,
    values: Floats,
    root: int,
    end: int,
    order: Ints,
    pull: Floats,
    weight: Floats,
    rate: float,
    ridge: float,
) -> None:
    for number in range(root, end):
        if nodes[number].child == number:
            rows = order[nodes[number].start : nodes[number].stop]
            for score in range(len(pull)):
                all_pull, all_weight = 0.0, ridge
                for row in rows:
                    all_pull += pull[score, row]
                    all_weight += weight[score, row]
                values[number, score] = rate * all_pull / all_weight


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
    """Grow a tree at `nodes[root:]`, and return where it ends. Each node's rows are left together in `order`.

    Each node tries `tries` inputs that vary in it: at about `cuts` evenly spaced places, or at one random
    place if `cuts` is 0. No leaf has less weight than `leaf`.
    """
    candidates = np.arange(len(bins))
    pulls, weights = np.empty((len(pull), len(order)), np.float32), np.empty(len(order), np.float32)
    seen, spare, all_pulls = np.empty(len(order), np.uint8), np.empty_like(order), np.empty(len(pull))
    nodes[root].start, nodes[root].stop, nodes[root].depth = 0, len(order), 0
    number, end = root, root + 1
    while number < end:
        node = nodes[number]
        rows = order[node.start : node.stop]
        node.input, node.cut, node.child, node.gain = 0, MAX_BINS, number, 0.0
        number += 1
        if node.depth == depth or len(rows) < 2:
            continue
        all_weight, varying, unsplit = 0.0, 0, 0.0
        for i in range(len(rows)):
            weights[i] = weight[rows[i]]
            all_weight += weights[i]
        if all_weight < 2 * leaf:
            continue
        # Scores on which all the rows agree gain nothing from any cut, and deep in a tree that is most options.
        for score in range(len(pull)):
            all_pull, alike, first = 0.0, True, pull[score, rows[0]]
            for i in range(len(rows)):
                pulls[varying, i] = own = pull[score, rows[i]]
                all_pull += own
                alike &= own * weights[0] == first * weights[i]
            if not alike:
                all_pulls[varying] = all_pull
                unsplit += all_pull**2 / (all_weight + ridge)
                varying += 1
        if not varying:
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
            stride = max(1, (high - low) // max(cuts, 1))
            for cut in range(low + int(np.random.random() * stride), high, stride):
                left = right = left_weight = 0.0
                for score in range(varying):
                    left_pull, left_weight = _sums_up_to(cut, seen[: len(rows)], pulls[score], weights)
                    left += left_pull**2
                    right += (all_pulls[score] - left_pull) ** 2
                if min(left_weight, all_weight - left_weight) >= leaf:
                    gain = left / (left_weight + ridge) + right / (all_weight - left_weight + ridge) - unsplit
                    if gain > node.gain:
                        node.gain, node.input, node.cut = gain, candidates[turn], cut
            tried += 1
            if tried == tries:
                break

        if node.gain > 0:
            middle = node.start + _partition(rows, bins[node.input], node.cut, spare)
            first_child, second_child = nodes[end], nodes[end + 1]
            first_child.start, first_child.stop, first_child.depth = node.start, middle, node.depth + 1
            second_child.start, second_child.stop, second_child.depth = middle, node.stop, node.depth + 1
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
    pull, weight, last = np.float32(0), np.float32(0), np.uint8(cut)
    for i in range(len(seen)):
        below = np.float32(seen[i] <= last)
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
