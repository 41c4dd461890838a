"""How kernels are compiled. No `fastmath`: a replay must round exactly as the record did."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite.binding import parse_assembly  # type: ignore[import-untyped]
from numba import njit
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

Whole = int | np.integer[Any]
"""Kernels cast integers to fix their width and sign: an unsigned index needs no wrap-around test."""

as_bool = cast(Callable[[Any], bool], np.bool_)
as_int64 = cast(Callable[[Any], int], np.int64)
"""For a constant that a kernel passes on: numba would otherwise compile the callee again for each value."""

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Kernels allocate nothing. Turning numba's runtime off saves two atomic reference counts per array per call.
_OPTIONS = {"cache": True, "nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class _OnlyForCallers(JITCodeLibrary):  # type: ignore[misc]
    """Code that is copied into its callers, and never run by itself.

    numba would optimise it and make machine code of it, with all that it calls, and do so again at each level above.
    """

    optimised = False

    def _optimize_final_module(self) -> None:
        if self.optimised:
            super()._optimize_final_module()
        self._shared_module = module = self._final_module  # type: ignore[has-type]
        for function in module.functions:
            if not function.is_declaration and function.linkage.name == "external":
                function.linkage = "linkonce_odr"
        # All that numba itself needs of it is the variable that holds its environment.
        kept = [str(variable) for variable in module.global_variables if variable.linkage.name == "common"]
        self._final_module = parse_assembly("\n".join([str(self._codegen._create_empty_module(self.name)), *kept]))


class _InnerCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _OnlyForCallers(self.state.targetctx.codegen(), function.__qualname__)
        # Small functions cost little to optimise, and without that the paper's markets take a third longer.
        self.state.library.optimised = self.state.flags.forceinline
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


_INNER = {"pipeline_class": _InnerCompiler, "no_cpython_wrapper": True, **_OPTIONS}


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls. Each costs the time to optimise all that lies below it, so have few."""
    # Unless told, it inherits `forceinline` from the caller that it is first compiled for, and then takes minutes.
    compiled: _Function = njit(forceinline=False, **_OPTIONS)(function)
    return compiled


def brief(function: _Function) -> _Function:
    """A kernel of a few microseconds. It keeps the interpreter, since handing that over would cost more."""
    compiled: _Function = njit(forceinline=False, **_OPTIONS | {"nogil": False})(function)
    return compiled


def inner(function: _Function) -> _Function:
    """Compile a function that only kernels call."""
    compiled: _Function = njit(forceinline=False, **_INNER)(function)
    return compiled


def inlined(function: _Function) -> _Function:
    """Compile a small function that only kernels call, into its callers."""
    compiled: _Function = njit(forceinline=True, **_INNER)(function)
    return compiled
