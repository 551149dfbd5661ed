"""Lists, tuples and ranges. A tuple of unknown length is a `ListLike`."""

import heapq
import operator
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload, overload_method

from arena.kernel.jit.library.registry import NUMBERS, STAND_INS, stand_in
from arena.kernel.jit.library.views import View
from arena.kernel.target.lists import ListLike, family_of

SEQUENCES = (types.List, types.BaseTuple, types.Array)


def is_frozen(kind: Any) -> bool:
    return isinstance(kind, ListLike) and kind.family == "tuple"


def _as_list(items: Any) -> Any:
    result = []
    for item in items:
        result.append(item)
    return result


def _first_axis(items: Any) -> Any:
    result = []
    for index in range(len(items)):
        result.append(items[index])
    return result


@stand_in("builtins.list")
def listed(items: Any) -> Any:
    return _first_axis if isinstance(items, SEQUENCES) else _as_list


@stand_in("jit.as_list", "jit.each_of")
def as_list(items: Any) -> Any:
    is_list = isinstance(items, types.List) and family_of(items) == "list"
    return (lambda items: items) if is_list else lambda items: listed(items)


@stand_in("copy.copy")
def copied(items: Any) -> Any:
    is_fixed = isinstance(items, (*NUMBERS, types.BaseTuple)) or is_frozen(items)
    return (lambda items: items) if is_fixed else lambda items: items.copy()


@overload_method(ListLike, "copy", strict=False)
def _copy(items: Any) -> Any:
    """Numba's own would give a plain list."""
    return lambda items: items[:]


@stand_in("copy.deepcopy")
def deep_copied(items: Any) -> Any:
    """A row that is in a list twice is copied once, as in Python."""

    def by_rows(items: Any) -> Any:
        result = items.copy()
        for index in range(len(items)):
            first = 0
            while items[first] is not items[index]:
                first += 1
            result[index] = result[first] if first < index else items[index].copy()
        return result

    if isinstance(items, types.List) and isinstance(items.dtype, types.List):
        return by_rows if _is_flat(items.dtype) and not is_frozen(items) else None
    return (lambda items: copied(items)) if _is_flat(items) else None


def _is_flat(kind: Any) -> bool:
    """Whether a container holds nothing that can be changed."""

    def is_fixed(item: Any) -> bool:
        return (
            all(map(is_fixed, item))
            if isinstance(item, types.BaseTuple)
            else isinstance(item, NUMBERS)
        )

    return is_fixed(kind) or (
        isinstance(kind, types.Array | types.List | types.Set) and is_fixed(kind.dtype)
    )


@stand_in("jit.indexable")
def indexable(items: Any) -> Any:
    if isinstance(items, View):
        return lambda items: items.items_
    return (lambda items: items) if isinstance(items, SEQUENCES) else _as_list


@stand_in("builtins.reversed")
def backwards(items: Any) -> Any:
    def countdown(items: Any) -> Any:
        last = items.start + (len(items) - 1) * items.step
        return range(last, items.start - items.step, -items.step)

    if isinstance(items, View):
        return None if items.family == "set" else lambda items: items.items_[::-1]
    return countdown if isinstance(items, types.RangeType) else lambda items: items[::-1]


@stand_in("jit.lazy_reversed")
def lazily_backwards(items: Any) -> Any:
    def each_item(items: Any) -> Any:
        listed = indexable(items)
        index = len(listed) - 1
        while 0 <= index < len(listed):
            yield listed[index]
            index -= 1

    is_list = isinstance(items, types.List | View)
    return each_item if is_list else lambda items: backwards(items)


@stand_in("jit.transposed")
def transposed(rows: Any) -> Any:
    """`zip(*rows)`."""

    def columns(rows: Any) -> Any:
        width = len(rows[0]) if len(rows) else 0
        for row in rows:
            width = min(width, len(row))
        result = []
        for at in range(width):
            column = []
            for row in rows:
                column.append(row[at])
            result.append(frozen(column))
        return result

    frozen = STAND_INS["builtins.tuple"]
    return columns


@stand_in("builtins.sum")
def total(items: Any, start: Any = 0) -> Any:
    def added(items: Any, start: Any = 0) -> Any:
        result = start
        for item in items:
            result = plus(result, item)
        return result

    plus = STAND_INS["jit.plus"]
    if isinstance(items, types.Array) and items.ndim > 1:
        return lambda items, start=0: start + items.sum(axis=0)
    return added


@stand_in("builtins.any")
def any_of(items: Any) -> Any:
    def search(items: Any) -> bool:
        for item in items:  # noqa: SIM110
            if item:
                return True
        return False

    return search


@stand_in("builtins.all")
def all_of(items: Any) -> Any:
    def search(items: Any) -> bool:
        for item in items:
            if item:
                continue
            return False
        return True

    return search


def _first_best(name: str, is_better: Any) -> None:
    def best(items: Any, keys: Any) -> Any:
        if not len(keys):
            raise ValueError
        found = 0
        for index in range(1, len(keys)):
            if is_better(keys[index], keys[found]):
                found = index
        return items[found]

    stand_in(name)(lambda items, keys: best)


_first_best("jit.min_by", operator.lt)
_first_best("jit.max_by", operator.gt)


@stand_in("jit.sorted_by")
def sorted_by(items: Any, keys: Any, reverse: Any) -> Any:
    def insertion_sort(items: Any, keys: Any, reverse: bool) -> Any:
        order = np.empty(len(items), np.int64)
        for index in range(len(items)):
            place, key = index, keys[index]
            while place and (
                keys[order[place - 1]] < key if reverse else key < keys[order[place - 1]]
            ):
                order[place] = order[place - 1]
                place -= 1
            order[place] = index
        result = []
        for chosen in order:
            result.append(items[chosen])
        return result

    return insertion_sort


@stand_in("jit.sift_last")
def sift_last(heap: Any, appended: Any) -> Any:
    """The rest of `heappush`, once the item has been appended."""
    return lambda heap, appended: heapq.heappush(heap, heap.pop())


STAND_INS["jit.heappop"], STAND_INS["jit.heapify"] = heapq.heappop, heapq.heapify


@stand_in()
def as_floats(items: Any) -> Any:
    """A new list of whole numbers, as floats."""

    def converted(items: Any) -> Any:
        result = []
        for item in items:
            result.append(as_floats(item))
        return result

    if isinstance(items, types.List):
        return converted
    return (lambda items: float(items)) if isinstance(items, NUMBERS) else None


@stand_in()
def same_items(one: Any, other: Any) -> Any:
    def compare(one: Any, other: Any) -> bool:
        if len(one) != len(other):
            return False
        for index in range(len(one)):  # noqa: SIM110
            if one[index] != other[index]:
                return False
        return True

    return compare


def _is_tuple_and_frozen(one: Any, other: Any) -> bool:
    pairs = (one, other), (other, one)
    return any(is_frozen(first) and isinstance(second, types.UniTuple) for first, second in pairs)


@overload(operator.eq, strict=False)
def _equal(one: Any, other: Any) -> Any:
    return (lambda one, other: same_items(one, other)) if _is_tuple_and_frozen(one, other) else None


@overload(operator.ne, strict=False)
def _unequal(one: Any, other: Any) -> Any:
    if _is_tuple_and_frozen(one, other):
        return lambda one, other: not same_items(one, other)
    return None


@overload_method(types.UniTuple, "count", strict=False)
def _count(items: Any, wanted: Any) -> Any:
    def count(items: Any, wanted: Any) -> Any:
        found = 0
        for item in items:
            found += item == wanted
        return found

    return count


@overload(operator.getitem, {"boundscheck": True}, strict=False)
def _mixed_item(items: Any, index: Any) -> Any:
    """An item of a tuple that mixes whole numbers and floats, as a float."""
    is_mixed = isinstance(items, types.Tuple) and all(isinstance(each, NUMBERS) for each in items)
    if is_mixed and len(items) and type(index) is types.Integer:
        return lambda items, index: np.array(items)[index]
    return None
