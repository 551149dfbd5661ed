"""What compiled code has beyond Python's arithmetic: bit operations, memory, and a way back out.

The bit operations also run as plain Python, for building tables; there they return unsigned words.
"""

import ctypes
import mmap
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar, get_args, get_origin

Item = TypeVar("Item")

ALL_BITS = (1 << 64) - 1
FAILED = -(1 << 62)
"""What `call_python` returns once an exception is on its way."""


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
    """From Python, `count` zeroed items. A page costs nothing until it is touched."""
    item = c_type(kind)  # type: ignore[arg-type]
    memory = mmap.mmap(-1, ctypes.sizeof(item) * count, access=mmap.ACCESS_COPY)
    items: Array[Item] = ctypes.pointer(item.from_buffer(memory))  # type: ignore[assignment]
    return items


def popcount(bits: int) -> int:
    """The number of set bits."""
    return (bits & ALL_BITS).bit_count()


def lowest_bit(bits: int) -> int:
    """The place of the lowest set bit, or 64 if there is none."""
    return (bits & -bits).bit_length() - 1 if bits else 64


def highest_bit(bits: int) -> int:
    """The place of the highest set bit, or -1 if there is none."""
    return (bits & ALL_BITS).bit_length() - 1


def shift_right(bits: int, places: int) -> int:
    """Shift by 0 to 63 places, filling with zeros."""
    return (bits & ALL_BITS) >> places


def swap_bytes(bits: int) -> int:
    """Reverse the eight bytes, which turns a board of eight by eight upside down."""
    return int.from_bytes((bits & ALL_BITS).to_bytes(8, "little"), "big")


def mix(bits: int) -> int:
    """Scramble a word, one to one (the finaliser of SplitMix64)."""
    bits = (bits ^ shift_right(bits, 30)) * 0xBF58476D1CE4E5B9 & ALL_BITS
    bits = (bits ^ shift_right(bits, 27)) * 0x94D049BB133111EB & ALL_BITS
    return bits ^ shift_right(bits, 31)


def offset(items: Array[Item], count: int) -> Array[Item]:
    """The same row, from `count` items further on."""
    raise NotImplementedError("only compiled code can call this")


def scratch(count: int) -> Words:
    """Room for a constant number of words, not zeroed, until the calling function returns."""
    raise NotImplementedError("only compiled code can call this")


def address(items: Array[Item]) -> int:
    """Where a row lies, to pass to `call_python`."""
    raise NotImplementedError("only compiled code can call this")


def prefetch(items: Array[Item]) -> None:
    """Start fetching the first item from memory."""
    raise NotImplementedError("only compiled code can call this")


def call_python(function: int, first: int, second: int) -> int:
    """Call the Python function with this `id` on two integers, and return its integer.

    If it raises, this call and every later one return `FAILED`; the compiled code should unwind,
    and its own caller then gets the exception. Signal handlers and other threads run only during
    these calls, so a long loop makes one every millisecond or so.
    """
    raise NotImplementedError("only compiled code can call this")
