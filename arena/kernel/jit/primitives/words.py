"""The compiled forms of `packed`, `unpacked` and the key of a state."""

import operator
from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import cgutils

from arena.kernel.jit.intrinsics import KEY_BITS
from arena.kernel.jit.library.registry import WHOLE
from arena.kernel.jit.primitives.emitting import WORD, delegated, give_up_if, primitive


def _size(model: Any) -> int:
    return sum(map(_size, model)) if isinstance(model, types.BaseTuple) else 1


def _fits(move: Any, model: Any) -> bool:
    """Whether a move of this type may be like the model: a number, or nested tuples."""
    if not isinstance(model, types.BaseTuple):
        return isinstance(move, WHOLE)
    if isinstance(move, types.BaseTuple):
        return len(move) == len(model) and all(map(_fits, move, model))
    is_row = isinstance(move, types.List | types.Array)
    return is_row and all(_fits(move.iterator_type.yield_type, part) for part in model)


@primitive("jit.packed")
def _packed(typing: Any, move: Any, model: Any) -> Any:
    width = 63 // _size(model)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def apply(function: Any, kinds: Any, *values: Any) -> tuple[Any, Any]:
            own, emit = delegated(typing, function, *kinds)
            return own.return_type, emit(context, builder, own, values)

        def numbers(kind: Any, value: Any, like: Any) -> Iterator[Any]:
            if not isinstance(like, types.BaseTuple):
                yield context.cast(builder, value, kind, types.int64)
                return
            if isinstance(kind, types.BaseTuple):
                parts = list(zip(kind, cgutils.unpack_tuple(builder, value), strict=True))
            else:
                _, count = apply(len, [kind], value)
                give_up_if(context, builder, builder.icmp_signed("!=", count, WORD(len(like))))
                kinds = kind, types.int64
                parts = [apply(operator.getitem, kinds, value, WORD(i)) for i in range(len(like))]
            for part, own in zip(parts, like, strict=True):
                yield from numbers(*part, own)

        word = WORD(0)
        for number in numbers(move, arguments[0], model):
            from_lowest = builder.add(number, WORD(1 << width - 1))
            give_up_if(context, builder, builder.icmp_unsigned(">=", from_lowest, WORD(1 << width)))
            bits = builder.and_(number, WORD((1 << width) - 1))
            word = builder.or_(builder.shl(word, WORD(width)), bits)
        return word

    return (types.int64(move, model), emit) if _fits(move, model) else None


@primitive("jit.unpacked")
def _unpacked(_: Any, word: Any, model: Any) -> Any:
    count = _size(model)
    width = 63 // count

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits, places = arguments[0], iter(range(count, 0, -1))

        def like(kind: Any) -> Any:
            if isinstance(kind, types.BaseTuple):
                return context.make_tuple(builder, kind, [like(part) for part in kind])
            at_top = builder.shl(bits, WORD(64 - width * next(places)))
            return builder.ashr(at_top, WORD(64 - width))

        return like(model)

    return model(types.int64, model), emit


@primitive("jit.unmixed_key")
def _unmixed_key(_: Any, state: Any, factors: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = builder.inttoptr(arguments[0], WORD.as_pointer())
        array = context.make_array(factors)(context, builder, arguments[1])
        total = cgutils.alloca_once_value(builder, WORD(0))
        with cgutils.for_range(builder, array.nitems) as loop:
            pair = (builder.load(builder.gep(each, [loop.index])) for each in (words, array.data))
            builder.store(builder.add(builder.load(total), builder.mul(*pair)), total)
        return builder.and_(builder.load(total), WORD(KEY_BITS))

    return types.int64(types.int64, factors), emit


@primitive("jit.mixed")
def _mixed(_: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (bits,) = arguments
        for places, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            bits = builder.mul(builder.xor(bits, builder.lshr(bits, WORD(places))), WORD(factor))
        return bits

    return types.int64(types.int64), emit
