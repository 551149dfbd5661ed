"""The primitives and the annotated types, in Numba's terms."""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any, get_args, get_origin

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model

from arena.kernel import primitives
from arena.kernel.primitives import FAILED, Array, Struct

WORD, INT, POINTER = ir.IntType(64), ir.IntType(32), ir.IntType(8).as_pointer()
DOUBLE = ir.DoubleType()
_ZERO_IS_DEFINED = ir.IntType(1)(0)
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.void}


def numba_type(kind: Any) -> Any:
    """The Numba form of an annotation. Raises KeyError if it has none."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Array:
        return types.CPointer(numba_type(*parts))
    if origin is tuple:
        return types.Tuple([numba_type(part) for part in parts])
    if origin is Callable:
        signature = numba_type(parts[1])(*map(numba_type, parts[0]))
        return types.ExternalFunctionPointer(signature, get_pointer=id)
    if isinstance(kind, type) and issubclass(kind, Struct):
        return _record(kind)
    return _SCALARS[type(None) if kind is None else kind]


class _Record(types.Record):  # type: ignore[misc]
    """A record that may hold pointers, which NumPy has no type for."""

    @property
    def dtype(self) -> Any:
        return np.dtype((np.void, self.size))


register_model(_Record)(models.RecordModel)


@cache
def _record(struct: type[Struct]) -> Any:
    fields = [
        (name, {"type": numba_type(kind), "offset": getattr(struct, name).offset})
        for name, kind in struct.__annotations__.items()
    ]
    record = _Record(fields, len(bytes(struct())), aligned=True)
    # Numba's own indexing would load the struct, where a reference to it is needed.
    lower_builtin(operator.getitem, types.CPointer(record), types.Integer)(
        lambda context, builder, signature, args: builder.gep(args[0], [args[1]])
    )
    return record


def _lowered(emit: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, args: emit(builder, *args)


def _on_word(emit: Callable[[Any, Any], Any]) -> Any:
    return intrinsic(lambda _, bits: (types.int64(types.int64), _lowered(emit)))


def _shift_right(_: Any, bits: Any, places: Any) -> Any:
    return types.int64(types.int64, types.int64), _lowered(ir.IRBuilder.lshr)


def _bits_of(_: Any, number: Any) -> Any:
    return types.int64(types.float64), _lowered(lambda builder, it: builder.bitcast(it, WORD))


def _from_bits(_: Any, bits: Any) -> Any:
    return types.float64(types.int64), _lowered(lambda builder, it: builder.bitcast(it, DOUBLE))


def _offset(_: Any, items: Any, count: Any) -> Any:
    return items(items, types.int64), _lowered(lambda builder, at, by: builder.gep(at, [by]))


def _address(_: Any, items: Any) -> Any:
    return types.int64(items), _lowered(lambda builder, at: builder.ptrtoint(at, WORD))


def _scratch(_: Any, count: Any) -> Any:
    def emit(builder: Any, _: Any) -> Any:
        with builder.goto_entry_block():
            return builder.alloca(WORD, count.literal_value)

    if not isinstance(count, types.IntegerLiteral):
        return None
    return types.CPointer(types.int64)(count), _lowered(emit)


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def _prefetch(_: Any, items: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        to_read, keep_close, as_data = INT(0), INT(3), INT(1)
        at = builder.bitcast(args[0], POINTER)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), at, to_read, keep_close, as_data)
        return context.get_dummy_value()

    return types.void(items), emit


def call_python_from(context: Any, builder: Any, function: Any, *words: Any) -> Any:
    """Emit the code of `call_python`."""
    python = context.get_python_api(builder)
    result = cgutils.alloca_once_value(builder, WORD(FAILED))
    with builder.if_then(cgutils.is_null(builder, python.err_occurred())):
        numbers = [python.long_from_longlong(word) for word in words]
        reply = python.call_function_objargs(builder.inttoptr(function, python.pyobj), numbers)
        with builder.if_then(cgutils.is_not_null(builder, reply)):
            builder.store(python.long_as_longlong(reply), result)
        for reference in (*numbers, reply):
            python.decref(reference)
    return builder.load(result)


def _call_python(_: Any, function: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, caller: Any, signature: Any, args: Any) -> Any:
        # A function of its own, so that the caller stays small enough to be inlined.
        kind, module = ir.FunctionType(WORD, [WORD] * 3), caller.module
        callee = ir.Function(module, kind, module.get_unique_name("call_python"))
        callee.linkage = "internal"
        callee.attributes.add("noinline")
        builder = ir.IRBuilder(callee.append_basic_block())
        builder.ret(call_python_from(context, builder, *callee.args))
        return caller.call(callee, args)

    return types.int64(types.int64, types.int64, types.int64), emit


INTRINSICS: dict[Any, Any] = {
    primitives.popcount: _on_word(ir.IRBuilder.ctpop),
    primitives.lowest_bit: _on_word(lambda builder, bits: builder.cttz(bits, _ZERO_IS_DEFINED)),
    primitives.highest_bit: _on_word(
        lambda builder, bits: builder.sub(WORD(63), builder.ctlz(bits, _ZERO_IS_DEFINED))
    ),
    primitives.swap_bytes: _on_word(ir.IRBuilder.bswap),
    primitives.shift_right: intrinsic(_shift_right),
    primitives.bits_of: intrinsic(_bits_of),
    primitives.from_bits: intrinsic(_from_bits),
    primitives.offset: intrinsic(_offset),
    primitives.address: intrinsic(_address),
    primitives.scratch: intrinsic(prefer_literal=True)(_scratch),
    primitives.prefetch: intrinsic(_prefetch),
    primitives.call_python: intrinsic(_call_python),
}
