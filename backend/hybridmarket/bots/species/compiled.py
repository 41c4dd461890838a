"""How the learners are compiled. Unlike the engine's kernels they allocate, and may reorder sums to vectorise them."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    fast: _Function = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc"})(function)
    return fast
