"""Array types, and the checks that arrays from a model file pass before anything computes with them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Shape = tuple[int, ...]
"""Of what a bot says about one item: `(options,)` for options, and otherwise `()`."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def require_array(array: NDArray[Any], dtype: type, *shape: int | None) -> None:
    """Require this type, this shape (None for any length) and finite values."""
    fits = array.ndim == len(shape) and all(
        wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    )
    require(fits and array.dtype == dtype, "an array has the wrong type or shape")
    require(np.isfinite(array).all(), "an array holds a value that is not finite")


def require_indices(indices: Ints, width: int) -> None:
    """Require a list of different inputs, out of `width`."""
    require_array(indices, np.int64, None)
    require((np.diff(indices, prepend=-1, append=width) > 0).all(), "a bot asks for an unknown input")


def in_cache(work: Callable[[Floats], Floats], rows: Floats, size: int) -> Floats:
    """`work(rows)`, on so few at a time that what it makes on the way stays in the processor's cache."""
    if len(rows) <= size:
        return work(rows)
    return np.concatenate([work(rows[first : first + size]) for first in range(0, len(rows), size)])


def by_input(inputs: Floats) -> Floats:
    """Shape (inputs, items), as the kernels take them. The encoder's inputs need no copy."""
    return np.ascontiguousarray(inputs.T, float)


def sigmoid(logits: Floats) -> Floats:
    probabilities: Floats = np.tanh(0.5 * logits)
    probabilities += 1
    probabilities *= 0.5
    return probabilities


def softmax(logits: Floats, axis: int = -1) -> Floats:
    powers: Floats = np.exp(logits - logits.max(axis=axis, keepdims=True))
    powers /= powers.sum(axis=axis, keepdims=True)
    return powers


def logit(probabilities: Floats, margin: float = 1e-3) -> Floats:
    """The log odds, of probabilities kept `margin` away from 0 and 1."""
    kept = np.minimum(np.maximum(probabilities, margin), 1 - margin)
    logits: Floats = np.log(kept / (1 - kept))
    return logits


def logistic_loss(labels: Floats, logits: Floats) -> Floats:
    """Each item's negative log likelihood; labels may lie between 0 and 1."""
    losses: Floats = np.logaddexp(0, logits) - labels * logits
    return losses
