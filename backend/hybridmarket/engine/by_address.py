"""Handing a kernel many arrays as one pointer.

numba passes a tuple of arrays as six or more machine words for each array, in every call. For a market's state that
was most of the time to compile the kernels, and most of the time to call one from Python.
"""

import zlib
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import from_dtype, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import NativeValue, infer_getattr, lower_getattr_generic, models, register_model, unbox
from numpy.typing import NDArray

_WORD = ir.IntType(64)
_WORDS_PER_ARRAY = 3  # Its address, and the lengths of its first and last axes.


class ByAddress:
    """Contiguous arrays of one or two axes, which Python and kernels both read as attributes.

    Their contents may change, but the attributes may not: the kernels' table of addresses is made once.
    """

    def __init__(self, **arrays: NDArray[Any]) -> None:
        if not all(array.flags.c_contiguous and array.ndim in (1, 2) for array in arrays.values()):
            raise ValueError("Kernels take only contiguous arrays of one or two axes.")
        table = np.array([(each.ctypes.data, len(each), each.shape[-1]) for each in arrays.values()], np.int64)
        members = tuple((name, array.dtype, array.ndim) for name, array in arrays.items())
        vars(self).update(arrays, _table=table, _address=table.ctypes.data, _numba_type_=_type_of(members))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"Kernels would go on using the old {name}: write into it instead.")

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("A copy would hold the addresses of the original's arrays.")


class _Pointer(types.Type):  # type: ignore[misc]
    def __init__(self, members: dict[str, types.Array]) -> None:
        self.members = members
        super().__init__(f"ByAddress{zlib.crc32(repr(members).encode())}")


@cache
def _type_of(members: tuple[tuple[str, np.dtype[Any], int], ...]) -> _Pointer:
    return _Pointer({name: types.Array(from_dtype(dtype), axes, "C") for name, dtype, axes in members})


@register_model(_Pointer)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, pointer: _Pointer) -> None:
        super().__init__(manager, pointer, _WORD.as_pointer())


@infer_getattr
class _Members(AttributeTemplate):  # type: ignore[misc]
    key = _Pointer

    def generic_resolve(self, pointer: _Pointer, name: str) -> types.Array | None:
        return pointer.members.get(name)


@unbox(_Pointer)  # type: ignore[untyped-decorator]
def _from_python(_: _Pointer, given: ir.Value, unboxing: Any) -> NativeValue:
    python = unboxing.pyapi
    address = python.object_getattr_string(given, "_address")
    table = unboxing.builder.bitcast(python.long_as_voidptr(address), _WORD.as_pointer())
    python.decref(address)
    return NativeValue(table)


@lower_getattr_generic(_Pointer)  # type: ignore[untyped-decorator]
def _member(context: Any, builder: ir.IRBuilder, pointer: _Pointer, table: ir.Value, name: str) -> ir.Value:
    kind, first = pointer.members[name], _WORDS_PER_ARRAY * list(pointer.members).index(name)
    array = context.make_array(kind)(context, builder)

    def word(place: int, as_type: ir.Type) -> ir.Value:
        value = builder.load(builder.bitcast(builder.gep(table, [_WORD(first + place)]), as_type.as_pointer()))
        # No store changes the table, so LLVM may read it once for a whole loop.
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value

    shape = [word(1 + axis, _WORD) for axis in range(kind.ndim)]
    item_bytes = _WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    strides = [*(builder.mul(length, item_bytes) for length in shape[1:]), item_bytes]
    data = word(0, array.data.type)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=item_bytes, meminfo=None)
    return array._getvalue()
