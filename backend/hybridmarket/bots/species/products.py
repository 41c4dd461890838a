"""The last step of a bot that weighs many terms."""

from hybridmarket.bots.arrays import Floats
from hybridmarket.bots.species.compiled import compiled


@compiled
def add_product(terms: Floats, weights: Floats, intercept: Floats, scores: Floats) -> None:
    """Write `terms @ weights + intercept` to the first rows of `scores`."""
    if len(intercept) == 1:  # BLAS is slow on a matrix of one column.
        flat = weights.ravel()
        for item in range(len(terms)):
            total = intercept[0]
            for term in range(len(flat)):
                total += terms[item, term] * flat[term]
            scores[item, 0] = total
        return
    sums = terms @ weights
    for item in range(len(terms)):
        for score in range(len(intercept)):
            scores[item, score] = sums[item, score] + intercept[score]
