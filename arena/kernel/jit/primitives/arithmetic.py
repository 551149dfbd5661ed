"""Arithmetic that gives up where Python's result would not fit a word."""

import math
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.errors import TypingError

from arena.kernel.jit.library import STAND_INS
from arena.kernel.jit.library.registry import WHOLE
from arena.kernel.jit.primitives.emitting import (
    DOUBLE,
    WORD,
    delegated,
    give_up_if,
    last,
    primitive,
)
from arena.kernel.lowering import INTRINSICS
from arena.kernel.primitives import bits_of

ADDS_BOOLEANS = (
    "it adds or subtracts booleans that may be NumPy's, for which True + True is True; "
    "put int() around one"
)


def _checked(name: str, operation: Any, instruction: Any) -> None:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = instruction(builder, *arguments)
        give_up_if(context, builder, builder.extract_value(result, 1))
        return builder.extract_value(result, 0)

    @primitive(f"jit.{name}")
    def _(typing: Any, one: Any, other: Any) -> Any:
        if name.endswith("in_place") and isinstance(one, types.Array) and not one.mutable:
            raise TypingError("the array is read-only")
        if name.startswith("times") and one == other == types.boolean:  # A boolean, as NumPy's is.
            return delegated(typing, operator.and_, one, other)
        return _on_words(emit, one, other) or delegated(typing, operation, one, other)


for _name, _operation, _instruction in (
    ("times", "mul", ir.IRBuilder.smul_with_overflow),
    ("plus", "add", ir.IRBuilder.sadd_with_overflow),
    ("minus", "sub", ir.IRBuilder.ssub_with_overflow),
):
    _checked(_name, getattr(operator, _operation), _instruction)
_checked("times_in_place", operator.imul, ir.IRBuilder.smul_with_overflow)


@primitive("jit.squared")
def _squared(typing: Any, base: Any) -> Any:
    """`base ** 2`. For a whole number, the general power is slow to compile."""
    is_whole = isinstance(base, types.Integer)
    name, other = ("jit.times", base) if is_whole else ("jit.power", types.int64)
    signature, apply = delegated(typing, STAND_INS[name], base, other)

    def emit(context: Any, builder: Any, _: Any, given: Any) -> Any:
        return apply(context, builder, signature, [given[0], given[0] if is_whole else WORD(2)])

    return signature.return_type(signature.args[0]), emit


@primitive("jit.shifted", "jit.shifted_in_place")
def _shifted(_: Any, number: Any, places: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits, count = arguments
        give_up_if(context, builder, builder.icmp_unsigned(">=", count, WORD(63)))
        result = builder.shl(bits, count)
        give_up_if(context, builder, builder.icmp_signed("!=", builder.ashr(result, count), bits))
        return result

    return _on_words(emit, number, places)


@primitive("jit.unshifted", "jit.unshifted_in_place")
def _unshifted(_: Any, number: Any, places: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits, count = arguments
        give_up_if(context, builder, builder.icmp_signed("<", count, WORD(0)))
        is_short = builder.icmp_signed("<", count, WORD(63))
        return builder.ashr(bits, builder.select(is_short, count, WORD(63)))

    return _on_words(emit, number, places)


def _on_words(emit: Any, one: Any, other: Any) -> Any:
    are_whole = isinstance(one, WHOLE) and isinstance(other, WHOLE)
    return (types.int64(types.int64, types.int64), emit) if are_whole else None


def _refuse_booleans(one: Any, other: Any) -> None:
    if isinstance(one, types.Boolean) and isinstance(other, types.Boolean):
        raise TypingError(ADDS_BOOLEANS)


def _guarded(name: str) -> None:
    """A sum or a difference of values that may be NumPy's."""

    @primitive(f"jit.guarded_{name}")
    def _(typing: Any, one: Any, other: Any) -> Any:
        _refuse_booleans(one, other)
        return delegated(typing, STAND_INS[f"jit.{name}"], one, other)


for _name in ("plus", "minus"):
    _guarded(_name)


@primitive("jit.addend")
def _addend(_: Any, total: Any, term: Any) -> Any:
    """The term of a `+=` or a `-=` of values that may be NumPy's."""
    _refuse_booleans(total, term)
    return term(total, term), last


@primitive("builtins.int")
def _whole(typing: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        size = builder.call(builder.module.declare_intrinsic("llvm.fabs", [DOUBLE]), arguments)
        give_up_if(context, builder, builder.fcmp_unordered(">=", size, DOUBLE(2.0**63)))
        return builder.fptosi(arguments[0], WORD)

    if isinstance(number, types.Float):
        return types.int64(types.float64), emit
    return (types.int64(types.int64), last) if isinstance(number, WHOLE) else None


@primitive("builtins.float")
def _real(_: Any, number: Any) -> Any:
    plain = number.type if isinstance(number, types.Optional) else number
    return (
        (types.float64(types.float64), last) if isinstance(plain, (*WHOLE, types.Float)) else None
    )


@primitive("jit.as_number")
def _as_number(_: Any, result: Any) -> Any:
    """A method's result as a float. It gives up at anything else, and at NaN."""
    plain = result.type if isinstance(result, types.Optional) else result
    is_number = isinstance(plain, (*WHOLE, types.Float))

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        number = arguments[0] if is_number else DOUBLE(math.nan)
        give_up_if(context, builder, builder.fcmp_unordered("uno", number, number))
        return number

    return types.float64(types.float64 if is_number else result), emit


@primitive("builtins.abs")
def _absolute(typing: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (word,) = arguments
        give_up_if(context, builder, builder.icmp_signed("==", word, WORD(-(1 << 63))))
        return builder.select(builder.icmp_signed("<", word, WORD(0)), builder.neg(word), word)

    if getattr(number, "type", number) == types.int64:
        return types.int64(types.int64), emit
    return delegated(typing, np.abs if isinstance(number, types.Array) else abs, number)


STAND_INS["jit.bits_of"] = INTRINSICS[bits_of]
