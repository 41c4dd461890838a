"""A small neural network: it finds interactions along directions that no single input gives."""

from dataclasses import dataclass

import numpy as np

from hybridmarket.bots.arrays import Floats, Ints, Shape, by_input, require_array, require_indices
from hybridmarket.bots.species.compiled import compiled
from hybridmarket.bots.species.learner import Bot, Part, TrainingSet
from hybridmarket.bots.species.products import add_product
from hybridmarket.bots.species.target import expect

UNITS = 64
BATCH = 128
DROPOUT = 0.15
DECAY = 3.0
NUMBER_DECAY = 1.0
"""The ridge penalties, for one row."""
MAX_INPUTS = 300
SPREAD = 3
"""The typical length of a row of inputs, however many there are."""
_ITEMS_AT_ONCE = 96


@dataclass(frozen=True)
class Network:
    """Two rectified layers on `inputs[used]`. The last row of each layer holds its biases."""

    used: Ints
    first: Floats
    second: Floats
    last: Floats

    def logits(self, inputs: Floats) -> Floats:
        logits = _forward(by_input(inputs), self.used, self.first, self.second, self.last)
        return logits[:, 0] if logits.shape[1] == 1 else logits

    def check(self, width: int, shape: Shape) -> None:
        require_indices(self.used, width)
        require_array(self.first, np.float64, len(self.used) + 1, UNITS)
        require_array(self.second, np.float64, UNITS + 1, UNITS)
        require_array(self.last, np.float64, UNITS + 1, *shape or (1,))


def learn_network(training: TrainingSet) -> list[Bot]:
    def learn(part: Part) -> Bot:
        random, target = part.random, training.target[part.rows]
        labels, counts = target.columns.astype(np.float32), target.weights.astype(np.float32)
        used = part.most_relevant(MAX_INPUTS)
        points = training.inputs[np.ix_(part.rows, used)]
        centre, scales = points.mean(axis=0), part.emphasis(0.35)[used]
        scales *= SPREAD / np.sqrt(points.var(axis=0) @ scales**2 + 0.01)
        points = ((points - centre) * scales).astype(np.float32)

        first = random.standard_normal((len(used) + 1, UNITS), np.float32) / SPREAD
        second = random.standard_normal((UNITS + 1, UNITS), np.float32) / UNITS**0.5
        last = np.zeros((UNITS + 1, labels.shape[1]), np.float32)
        last[-1] = target.base()
        count = int(300 * max(0.4, np.sqrt(len(labels) / 500)))
        size = min(BATCH, len(labels))
        passes = [random.permutation(len(labels)) for _ in range(count * size // len(labels) + 1)]
        batches = np.concatenate(passes)[: count * size].reshape(count, size)
        # Drawing a fresh mask would cost more than the step, so steps take turns with a few hundred.
        masks = ((random.random((509, UNITS)) > DROPOUT) / (1 - DROPOUT)).astype(np.float32)
        decay = (NUMBER_DECAY if target.is_number else DECAY) / len(labels)
        _descend(points, labels, counts, target.is_number, batches, masks, (first, second, last), 0.025, decay)

        weights = first[:-1] * scales[:, None]
        return Network(
            used, np.vstack([weights, first[-1] - centre @ weights]), second.astype(float), last.astype(float)
        )

    return training.each(learn)


@compiled
def _forward(columns: Floats, used: Ints, first: Floats, second: Floats, last: Floats) -> Floats:
    """Shape (items, scores), a few items at a time, so that their signals stay in the processor's cache."""
    scores = np.empty((columns.shape[1], last.shape[1]))
    for start in range(0, len(scores), _ITEMS_AT_ONCE):
        signal = np.empty((min(_ITEMS_AT_ONCE, len(scores) - start), len(used)))
        for place in range(len(used)):
            column = columns[used[place]][start:]
            for item in range(len(signal)):
                signal[item, place] = column[item]
        add_product(_rectified(_rectified(signal, first), second), last[:-1], last[-1], scores[start:])
    return scores


@compiled
def _rectified(signal: Floats, layer: Floats) -> Floats:
    sums: Floats = signal @ layer[:-1]
    biases = layer[-1]
    for item in range(len(sums)):
        for unit in range(len(biases)):
            total = sums[item, unit] + biases[unit]
            sums[item, unit] = total if total > 0 else 0.0
    return sums


@compiled
def _descend(
    points: Floats,
    labels: Floats,
    counts: Floats,
    is_number: bool,
    batches: Ints,
    masks: Floats,
    layers: tuple[Floats, Floats, Floats],
    rate: float,
    decay: float,
) -> None:
    """Minimise the target's loss, with dropout after the first layer. Each signal ends in a 1, for the biases."""
    first, second, last = layers
    steps, size = batches.shape
    signal = np.ones((size, len(first)), np.float32)
    inner, outer = np.ones((size, UNITS + 1), np.float32), np.ones((size, UNITS + 1), np.float32)
    moments = [np.zeros((2, layer.size), np.float32) for layer in layers]
    for step in range(steps):
        for item in range(size):
            point = points[batches[step, item]]
            for input in range(len(point)):
                signal[item, input] = point[input]
        gates = signal @ first
        for item in range(size):
            mask = masks[(step * size + item) % len(masks)]
            for unit in range(UNITS):
                gate = mask[unit] * np.float32(gates[item, unit] > 0)
                inner[item, unit], gates[item, unit] = gate * gates[item, unit], gate
        sums = inner @ second
        for item in range(size):
            for unit in range(UNITS):
                outer[item, unit] = max(sums[item, unit], np.float32(0))
        errors = outer @ last

        expect(errors, is_number, errors)
        for item in range(size):
            row = batches[step, item]
            for score in range(errors.shape[1]):
                error = counts[row] * (errors[item, score] - labels[row, score]) / size
                errors[item, score] = error if abs(error) > 1e-12 else 0
        back = errors @ last[:-1].T
        for item in range(size):
            for unit in range(UNITS):
                sums[item, unit] = back[item, unit] * np.float32(sums[item, unit] > 0)
        blame = sums @ second[:-1].T
        for item in range(size):
            for unit in range(UNITS):
                blame[item, unit] *= gates[item, unit]
        pace = rate * (1 - step / steps) * min(1, (step + 1) / 20)
        slopes = (signal.T @ blame, inner.T @ sums, outer.T @ errors)
        for number in range(3):
            layer = layers[number]
            _adam(layer.ravel(), slopes[number].ravel(), moments[number], pace, decay, layer[:-1].size)


@compiled
def _adam(weights: Floats, slopes: Floats, moments: Floats, pace: float, decay: float, decaying: int) -> None:
    """One step of Adam (Kingma and Ba 2015), with a ridge penalty on the first `decaying` weights."""
    single = np.float32
    mean, square = moments[0], moments[1]
    for i in range(decaying):
        slopes[i] += single(decay) * weights[i]
    for i in range(len(weights)):
        # The tiny offset keeps idle weights clear of subnormal numbers, which some processors handle very slowly.
        slope = slopes[i] + single(1e-10)
        mean[i] += single(0.1) * (slope - mean[i])
        square[i] += single(0.05) * (slope * slope + single(1e-20) - square[i])
        weights[i] -= single(pace) * mean[i] / (np.sqrt(square[i]) + single(1e-6))
