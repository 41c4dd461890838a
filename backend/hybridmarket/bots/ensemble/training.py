"""Training an ensemble: every species learns on the same folds, and is paid by how it does out of fold."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np

from hybridmarket.bots.arrays import Floats, Ints
from hybridmarket.bots.cores import side_by_side
from hybridmarket.bots.ensemble.money import share_money
from hybridmarket.bots.ensemble.population import Species
from hybridmarket.bots.progress import Progress
from hybridmarket.bots.species.boosting import learn_boosting
from hybridmarket.bots.species.forest import learn_forest, relevance
from hybridmarket.bots.species.growing import bin_inputs
from hybridmarket.bots.species.kernel import learn_kernel
from hybridmarket.bots.species.learner import Bot, Learner, Part, TrainingSet
from hybridmarket.bots.species.linear import learn_linear
from hybridmarket.bots.species.network import learn_network
from hybridmarket.bots.species.target import Target

LEARNERS: dict[str, Learner] = {
    "regression": learn_linear,
    "extra trees": learn_forest,
    "boosted trees": learn_boosting,
    "Gaussian process": learn_kernel,
    "neural network": learn_network,
}


def training_set(
    inputs: Floats, target: Target, fold: Ints, seed: int, pool: Executor, progress: Progress
) -> TrainingSet:
    """Each part draws from its own generator, so that the result does not depend on the number of cores."""
    bins, edges = bin_inputs(inputs)

    def prepare(number: int) -> Part:
        rows, random = np.flatnonzero(fold != number), np.random.default_rng([seed, number])
        return Part(rows, np.flatnonzero(fold == number), random, relevance(bins, target, rows, random))

    return TrainingSet(inputs, target, bins, edges, list(pool.map(prepare, range(fold.max() + 1))), pool, progress)


def train_species(training: TrainingSet, extra: Mapping[str, Learner]) -> tuple[list[Species], Floats]:
    """Our own species and the `extra` ones, with their calibrated out-of-fold scores, of shape (species, rows, ...)."""
    learners = {**LEARNERS, **extra}
    scores = np.empty((len(learners), *training.target.labels.shape))
    randoms = [part.random.spawn(len(learners)) for part in training.parts]

    def learn(number: int, learner: Learner, progress: Progress) -> list[Bot]:
        parts = [replace(part, random=own[number]) for part, own in zip(training.parts, randoms, strict=True)]
        learned = learner(replace(training, parts=parts, progress=progress))
        for part, bot in zip(parts, cycle(learned)):
            scores[number, part.held_out] = bot.logits(training.inputs[part.held_out])
        return learned

    # One species alone would leave cores idle whenever it waited for the last of its bots.
    tasks = [partial(learn, *each) for each in enumerate(learners.values())]
    bots = dict(zip(learners, side_by_side(tasks, training.progress), strict=True))
    names = list(bots)
    # Every bot answers every live order, so of our own species the one that earned least is left out.
    poorest = share_money(scores, training.target)[0][: len(LEARNERS)].argmin()
    del names[poorest]
    scores = np.delete(scores, poorest, axis=0)
    terms = zip(names, *(each.tolist() for each in share_money(scores, training.target)), strict=True)
    species = [Species(name, bots[name], money, slope, shift) for name, money, slope, shift in terms]
    return species, np.array([each.slope * own + each.shift for each, own in zip(species, scores, strict=True)])
