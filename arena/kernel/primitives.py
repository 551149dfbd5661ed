"""What compiled code has beyond Python's arithmetic: bit operations, memory, and a way back out.

The bit operations also run as plain Python, for building tables; there they return unsigned words.
"""

import ctypes
import mmap
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar, get_args, get_origin

Item = TypeVar("Item")

ALL_BITS = (1 << 64) - 1
FAILED = -(1 << 62)
"""What `call_python` returns once an exception is on its way."""
CATCHABLE = (IndexError, KeyError, ZeroDivisionError)
"""The errors that a user's compiled method can catch."""
_HUGE_PAGE = 2 * 2**20
_FLOAT, _WORD = struct.Struct("d"), struct.Struct("q")


class Array(Generic[Item]):
    """A pointer to the first of a row of integers, floats or structs. It knows no length."""

    if TYPE_CHECKING:

        def __getitem__(self, index: int) -> Item: ...
        def __setitem__(self, index: int, item: Item) -> None: ...


Words: TypeAlias = Array[int]


if TYPE_CHECKING:
    from _ctypes import _PyCStructType
else:
    _PyCStructType = type(ctypes.Structure)


class _StructType(_PyCStructType):
    def __init__(self, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> None:
        super().__init__(name, bases, namespace)
        if fields := self.__annotations__:
            self._fields_ = [(field, c_type(kind)) for field, kind in fields.items()]


class Struct(ctypes.Structure, metaclass=_StructType):
    """Annotated fields that Python and compiled code share. It is passed by reference."""


@cache
def c_type(kind: Any) -> Any:
    """The ctypes form of an annotation."""
    if get_origin(kind) is Array:
        return ctypes.POINTER(c_type(*get_args(kind)))
    if get_origin(kind) is Callable:
        return prototype(*get_args(kind))
    scalars = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool, type(None): None}
    return scalars.get(kind, kind)


def prototype(parameters: list[Any], result: Any) -> Any:
    """The type of a compiled function. A call keeps the GIL, and raises what `call_python` left."""
    passed = [Array[p] if isinstance(p, _StructType) else p for p in parameters]  # type: ignore[valid-type]
    return ctypes.PYFUNCTYPE(c_type(result), *map(c_type, passed))


def allocate(kind: type[Item], count: int) -> Array[Item]:
    """Allocate a zeroed array, from Python. A page costs nothing until it is touched.

    :param kind: `int`, `float` or a `Struct`.
    :param count: the number of items.
    :returns: a pointer to the first item, which keeps the memory alive.
    """
    item = c_type(kind)  # type: ignore[arg-type]
    memory = mmap.mmap(-1, ctypes.sizeof(item) * count, access=mmap.ACCESS_COPY)
    if sys.platform == "linux" and len(memory) > _HUGE_PAGE:
        # Huge pages make a large table quicker to probe. A short search never reaches them.
        with suppress(OSError):  # The system may have none.
            memory.madvise(mmap.MADV_HUGEPAGE, _HUGE_PAGE)
    items: Array[Item] = ctypes.pointer(item.from_buffer(memory))  # type: ignore[assignment]
    return items


def popcount(bits: int) -> int:
    """Count a word's set bits.

    :param bits: a 64-bit word.
    :returns: the count.
    """
    return (bits & ALL_BITS).bit_count()


def lowest_bit(bits: int) -> int:
    """Find a word's lowest set bit.

    :param bits: a 64-bit word.
    :returns: its place from 0, or 64 if no bit is set.
    """
    return (bits & -bits).bit_length() - 1 if bits else 64


def highest_bit(bits: int) -> int:
    """Find a word's highest set bit.

    :param bits: a 64-bit word.
    :returns: its place from 0, or -1 if no bit is set.
    """
    return (bits & ALL_BITS).bit_length() - 1


def shift_right(bits: int, places: int) -> int:
    """Shift a word to the right, filling with zeros.

    :param bits: a 64-bit word.
    :param places: from 0 to 63.
    :returns: the shifted word.
    """
    return (bits & ALL_BITS) >> places


def swap_bytes(bits: int) -> int:
    """Reverse the eight bytes, which turns a board of eight by eight upside down.

    :param bits: a 64-bit word.
    :returns: the reversed word.
    """
    return int.from_bytes((bits & ALL_BITS).to_bytes(8, "little"), "big")


def mix(bits: int) -> int:
    """Scramble a word, one to one (the finaliser of SplitMix64).

    :param bits: a 64-bit word.
    :returns: the scrambled word.
    """
    bits = (bits ^ shift_right(bits, 30)) * 0xBF58476D1CE4E5B9 & ALL_BITS
    bits = (bits ^ shift_right(bits, 27)) * 0x94D049BB133111EB & ALL_BITS
    return bits ^ shift_right(bits, 31)


def bits_of(number: float) -> int:
    """The word that holds a float."""
    bits: int = _WORD.unpack(_FLOAT.pack(number))[0]
    return bits


def from_bits(bits: int) -> float:
    """The float that a word holds."""
    number: float = _FLOAT.unpack(_WORD.pack(bits))[0]
    return number


def offset(items: Array[Item], count: int) -> Array[Item]:
    """Point further into an array.

    :param items: a pointer to the first item.
    :param count: how many items further.
    :returns: the pointer.
    """
    raise NotImplementedError("only compiled code can call this")


def scratch(count: int) -> Words:
    """Make room on the stack, until the calling function returns.

    :param count: the number of words, a constant.
    :returns: a pointer to the words, which are not zeroed.
    """
    raise NotImplementedError("only compiled code can call this")


def address(items: Array[Item]) -> int:
    """Find where an array lies in memory, to pass that to `call_python`.

    :param items: a pointer to the first item.
    :returns: the address.
    """
    raise NotImplementedError("only compiled code can call this")


def prefetch(items: Array[Item]) -> None:
    """Start fetching the first item from memory.

    :param items: a pointer to the first item.
    """
    raise NotImplementedError("only compiled code can call this")


def call_python(function: int, first: int, second: int) -> int:
    """Call a Python function from compiled code.

    Signal handlers and other threads run only during these calls, so a long loop makes one every
    millisecond or so.

    :param function: the function's `id`.
    :param first: its first argument.
    :param second: its second argument.
    :returns: the function's integer. If it raises, this call and every later one return `FAILED`.
        The compiled code should then unwind, and its own caller gets the exception.
    """
    raise NotImplementedError("only compiled code can call this")
