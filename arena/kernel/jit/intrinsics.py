"""What the arena's own compiled methods have beyond Python, in the forms that run as Python.

Translation swaps a call of `NAME` for the compiled `jit.NAME`.
"""

import ctypes
import inspect
import operator
from collections.abc import Iterable, Sized
from typing import Any, NoReturn

from arena.api.errors import ArenaError
from arena.kernel.primitives import ALL_BITS, mix

KEY_BITS = (1 << 61) - 1


def words_at(address: int, count: int) -> Any:
    """Memory as an array of `int64`."""
    import numpy as np

    return np.frombuffer(memoryview((ctypes.c_int64 * count).from_address(address)), np.int64)


def board_at(address: int, shape: tuple[int, int]) -> Any:
    return words_at(address, shape[0] * shape[1]).reshape(shape)


def new_board(shape: tuple[int, int]) -> Any:
    """An array of `int64` that is not zeroed."""
    import numpy as np

    return np.empty(shape, np.int64)


def lent(board: Any) -> Any:
    """A copy for an author's method, which may try out a move on it. Compiled, it is a copy only
    if the code does write to it.
    """
    return board.copy()


def as_board(cells: Any) -> Any:
    """An array of `int64` that lies in memory by rows."""
    import numpy as np

    return np.ascontiguousarray(cells, np.int64)


def copy_words(source: int, target: int, count: int) -> None:
    ctypes.memmove(target, source, 8 * count)


def address_of(array: Any) -> int:
    address: int = array.ctypes.data
    return address


def call_kernel(function: int, first: int, second: int) -> int:
    """Call the compiled function at an address, with two words."""
    result: int = ctypes.PYFUNCTYPE(*[ctypes.c_int64] * 3)(function)(first, second)
    return result


def number_from(method: Any, board: Any, player: int) -> float:
    """A method's result as a float. Without this check, a forgotten `return` could go unnoticed."""
    result = method(board, player)
    if getattr(result, "ndim", 0) or not hasattr(result, "__float__") or result != result:
        shown = "an array" if getattr(result, "ndim", 0) else f"{result!r:.40}"
        reject_result(method, shown, hint="return a number")
    return float(result)


def win_from(make_move: Any, board: Any, player: int, move: Any) -> Any:
    """Make a move, and tell whether it wins. A board that is returned is not taken for a win."""
    wins = make_move(board, player, move)
    if hasattr(wins, "__len__"):
        hint = "change the board that it is given, and return True if the move wins"
        reject_result(make_move, type(wins).__name__, hint=hint)
    return wins


def reject_result(method: Any, result: str, *, hint: str, name: str = "") -> NoReturn:
    """Raise an error about a method's result, with a traceback that ends at its definition.

    :param method: the function or method.
    :param result: what it returned, in words.
    :param hint: the way out.
    :param name: what to call the method, if not by its own name.
    :raises ArenaError: always.
    """
    code = getattr(inspect.unwrap(method), "__code__", None)
    name = name or getattr(method, "__name__", "it")
    error = ArenaError(f"{name} returned {result}", hint=hint)
    if code:
        raising = compile("raise error", code.co_filename, "exec")
        place = {"co_name": code.co_name, "co_firstlineno": code.co_firstlineno}
        exec(raising.replace(**place), {"error": error})
    raise error


def mixed(word: int) -> int:
    """`mix`, as a signed word."""
    return (mix(word) + (1 << 63) & ALL_BITS) - (1 << 63)


def unmixed_key(state: int, factors: Any) -> int:
    """The sum of a state's words, each times its own random factor."""
    return int((words_at(state, len(factors)) * factors).sum()) & KEY_BITS


def length(items: Iterable[Any]) -> int:
    """The number of items. Compiled, a function that lists them only counts."""
    return len(items) if isinstance(items, Sized) else sum(1 for _ in items)


def each_of(items: Iterable[Any]) -> Iterable[Any]:
    """Items to loop over. Compiled, a function may give them now as a list and now as an array."""
    return items


def has_any(items: Iterable[Any]) -> bool:
    """Whether there are any. Compiled, a function that lists them stops at the first."""
    return length(items) > 0


def packed(move: Any, model: Any) -> int:
    """A move as one word. `model` is a move of the same shape: a number, or nested tuples."""
    numbers = _flat(move)
    width, word = 63 // len(_flat(model)), 0
    if len(numbers) != len(_flat(model)) or any(
        not -1 <= each >> width - 1 <= 0 for each in numbers
    ):
        raise ValueError(f"the move {move} is not like {model}, with numbers of {width} bits")
    for number in numbers:
        word = word << width | number & (1 << width) - 1
    return word


def unpacked(word: int, model: Any) -> Any:
    count = len(_flat(model))
    width = 63 // count
    half = 1 << width - 1
    numbers = iter(((word >> width * at) + half) % (2 * half) - half for at in range(count)[::-1])

    def like(part: Any) -> Any:
        return tuple(map(like, part)) if isinstance(part, tuple) else next(numbers)

    return like(model)


def _flat(move: Any) -> list[int]:
    if isinstance(move, Iterable) and not isinstance(move, str):
        return [number for part in move for number in _flat(part)]
    return [operator.index(move)]
