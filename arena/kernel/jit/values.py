"""The types of the data that compiled code reads from Python, and their layout in memory.

Every field is one word, in the order of Numba's data models:

    tuple    its items, one after another
    list     owner, 0       where owner -> 0, 0, 0, payload   and payload -> length, room, 0, items
             and so for a set, a range and a long tuple
    array    0, 0, size, item size, data, shape, strides
    dict     three lists: the keys, the values, and a hash table of their indexes
"""

import zlib
from array import array
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from arena.kernel.jit.source import NotCompilable
from arena.kernel.primitives import bits_of

Kind = tuple[Any, ...]
"""A type: its name, then its parts. "frozen" is a tuple whose length is not part of its type,
"sequence" is now one kind of sequence and now another, and "defaults" is a dict with a
`__missing__`.
"""

BOOL: Kind = ("bool",)
INT: Kind = ("int",)
FLOAT: Kind = ("float",)
TEXT: Kind = ("text",)
NONE: Kind = ("none",)
_UNKNOWN: Kind = ("unknown",)  # The items of an empty list.

SCALARS = (int, float, str, np.bool_, np.integer, np.floating, type(None))
CONTAINERS = (list, tuple, dict, set, frozenset, range, np.ndarray)
_SEQUENCES = {"tuple", "frozen", "list", "range", "sequence"}
_LONGEST_TUPLE = 6  # A longer one is a table, and Numba is slow to index a tuple by a variable.
_LARGEST_RECTANGLE = 1_024
HASH_FACTOR, HASH_MASK = 31, (1 << 31) - 1


def is_data(value: Any) -> bool:
    return isinstance(value, SCALARS + CONTAINERS)


def is_rectangle(value: Any) -> bool:
    """Whether it is a small list of equally long lists of Python's own small numbers."""
    if not isinstance(value, list | tuple) or not all(isinstance(r, list | tuple) for r in value):
        return False
    cells = [cell for row in value for cell in row]
    is_plain = all(type(cell) in (int, float) and abs(cell) < 1 << 53 for cell in cells)
    return is_plain and 0 < len(cells) <= _LARGEST_RECTANGLE and len({*map(len, value)}) == 1


def text_number(text: str) -> int:
    """The number that stands for a string. Compiled code can only compare two of them."""
    data = text.encode(errors="surrogatepass")
    return zlib.crc32(data) << 30 ^ zlib.adler32(data)


def kind_of(value: Any) -> Kind:
    """The type that compiled code gives this value. Raises NotCompilable if it has none."""
    if isinstance(value, bool | np.bool_):
        return BOOL
    return NONE if value is None else _settled(_item_kind(value))


def _item_kind(value: Any) -> Kind:
    if isinstance(value, int | np.integer | np.bool_):
        if not -(1 << 63) <= int(value) < 1 << 63:
            raise NotCompilable(
                "a whole number is 2**63 or more; write a score as a float, and split a mask in two"
            )
        return INT
    if isinstance(value, float | np.floating):
        return FLOAT
    if isinstance(value, str):
        return TEXT
    if isinstance(value, np.ndarray):
        if type(value) is not np.ndarray or value.dtype.kind not in "biuf" or not value.ndim:
            raise NotCompilable("only a plain array of numbers compiles; make it with np.array")
        return "array", value.dtype.name, value.ndim
    if isinstance(value, tuple):
        kinds = [_item_kind(item) for item in value]
        is_ragged = len(set(kinds)) > 1 and all(kind[0] in ("tuple", "frozen") for kind in kinds)
        has_rows = {kind[0] for kind in kinds} == {"frozen"}
        if is_ragged or has_rows or len(kinds) > _LONGEST_TUPLE:
            return "frozen", _common(kinds)
        return "tuple", *kinds
    if isinstance(value, dict):
        name = "defaults" if hasattr(value, "__missing__") else "dict"
        return name, _common(map(_item_kind, value)), _common(map(_item_kind, value.values()))
    if isinstance(value, set | frozenset):
        return "set", _common(map(_item_kind, value))
    if isinstance(value, list | range):
        return "list" if isinstance(value, list) else "range", _common(map(_item_kind, value))
    raise NotCompilable(
        f"a table holds a {type(value).__name__}; keep only numbers and namedtuples in it"
    )


def _common(kinds: Iterable[Kind]) -> Kind:
    return reduce(_unified, kinds, _UNKNOWN)


def _unified(one: Kind, other: Kind) -> Kind:
    if other in (one, _UNKNOWN):
        return one
    if one == _UNKNOWN:
        return other
    if {one, other} == {INT, FLOAT}:
        return FLOAT
    if one[0] == other[0] != "array" and len(one) == len(other):
        return one[0], *map(_unified, one[1:], other[1:])
    if (names := {one[0], other[0]}) <= _SEQUENCES:
        name = "frozen" if names <= {"tuple", "frozen"} else "sequence"
        return name, _common(one[1:] + other[1:])
    raise NotCompilable(f"a table mixes {one[0]} and {other[0]} items; give it one kind of item")


def _settled(kind: Any) -> Any:
    if kind == _UNKNOWN:
        return INT
    return tuple(map(_settled, kind)) if isinstance(kind, tuple) else kind


def words_in(kind: Kind) -> int:
    match kind:
        case ("tuple", *parts):
            return sum(map(words_in, parts))
        case ("array", _, dimensions):
            return int(5 + 2 * dimensions)
        case (_, _):
            return 2
    return 6 if kind[0] in ("dict", "defaults") else 1


class Layout:
    """A value in memory. It owns all that its words point to."""

    def __init__(self, value: Any, kind: Kind) -> None:
        self._kept: list[Any] = []
        self.words = array("q", self._words(value, kind))

    def _words(self, value: Any, kind: Kind) -> list[int]:
        match kind:
            case ("bool" | "int",):
                return [int(value)]
            case ("float",):
                return [bits_of(value)]
            case ("text",):
                return [text_number(value)]
            case ("tuple", *kinds):
                pairs = zip(value, kinds, strict=True)
                return [word for item, own in pairs for word in self._words(item, own)]
            case (_, item_kind):
                items = [word for item in value for word in self._words(item, item_kind)]
                payload = self._stored([len(value), len(value), 0, *items])
                return [self._stored([0, 0, 0, payload]), 0]
            case ("dict" | "defaults", key, item):
                parts = list(value), list(value.values()), _hash_table(list(value))
                return self._words(parts, ("tuple", ("list", key), ("list", item), ("list", INT)))
            case ("array", name, _):
                self._kept.append(data := np.require(value, name, ["C", "A"]))
                head = 0, 0, data.size, data.itemsize, data.ctypes.data
                return [*head, *data.shape, *data.strides]
        return [0]

    def _stored(self, words: list[int]) -> int:
        self._kept.append(memory := array("q", words))
        return memory.buffer_info()[0]


def _hash_table(keys: Sequence[Any]) -> list[int]:
    """Open addressing: each key's index lies at or after its hash, and -1 is an empty place."""
    places = [-1] * (2 << len(keys).bit_length())
    for index, key in enumerate(keys):
        place = _hash(key) % len(places)
        while places[place] >= 0:
            place = (place + 1) % len(places)
        places[place] = index
    return places


def _hash(key: Any) -> int:
    """As `library.dicts.hash_of` computes it."""
    if isinstance(key, frozenset):
        return 0
    if isinstance(key, tuple | range):
        return reduce(lambda total, item: total * HASH_FACTOR + _hash(item) & HASH_MASK, key, 0)
    if isinstance(key, str):
        return text_number(key) & HASH_MASK
    return int(key) & HASH_MASK if abs(key) < HASH_MASK else 0
