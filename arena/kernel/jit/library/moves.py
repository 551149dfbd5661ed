"""The compiled forms of `packed` and `unpacked`, for a move that is a number or nested tuples."""

from typing import Any

from numba import types
from numba.extending import intrinsic

from arena.kernel.jit.library.registry import STAND_INS, WHOLE, stand_in


def _size(model: Any) -> int:
    return sum(map(_size, model)) if isinstance(model, types.BaseTuple) else 1


@stand_in()
def appended(word: Any, move: Any, model: Any, width: Any) -> Any:
    """The word, with a move's numbers shifted in from the right."""

    def number(word: int, move: int, model: int, width: int) -> int:
        if not -1 <= move >> width - 1 <= 0:
            raise ValueError
        return word << width | move & (1 << width) - 1

    def row(word: int, move: Any, model: Any, width: int) -> int:
        if len(move) != len(model):
            raise ValueError
        for index in range(len(model)):
            word = appended(word, move[index], model[0], width)
        return word

    def first_and_rest(word: int, move: Any, model: Any, width: int) -> Any:
        return appended(appended(word, move[0], model[0], width), move[1:], model[1:], width)

    if isinstance(model, types.UniTuple):
        return row
    if isinstance(model, types.BaseTuple):
        return first_and_rest
    return number if isinstance(move, WHOLE) else None


@stand_in("jit.packed")
def packed(move: Any, model: Any) -> Any:
    width = 63 // _size(model)
    return lambda move, model: appended(0, move, model, width)


@intrinsic
def _unpacked(_: Any, word: Any, model: Any) -> Any:
    count = _size(model)
    width = 63 // count

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits, places = arguments[0], iter(range(count, 0, -1))

        def like(kind: Any) -> Any:
            if isinstance(kind, types.BaseTuple):
                return context.make_tuple(builder, kind, [like(part) for part in kind])
            at_top = builder.shl(bits, bits.type(64 - width * next(places)))
            return builder.ashr(at_top, bits.type(64 - width))

        return like(model)

    return model(types.int64, model), emit


STAND_INS["jit.unpacked"] = _unpacked
