"""How the learners are compiled. Unlike the engine's kernels they allocate, and may reorder sums to vectorise them."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    options = {"error_model": "numpy", "fastmath": {"reassoc"}, "no_cfunc_wrapper": True}
    fast: _Function = njit(cache=True, nogil=True, **options)(function)
    return fast
