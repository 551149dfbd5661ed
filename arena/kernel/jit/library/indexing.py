"""Indexing an array by a mask or by lists."""

import operator
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

from arena.kernel.jit.library.registry import stand_in
from arena.kernel.jit.library.sequences import is_frozen
from arena.kernel.target.lists import family_of


@stand_in("numpy.unravel_index")
def row_and_column(index: Any, shape: Any) -> Any:
    def divided(index: int, shape: Any) -> Any:
        if len(shape) != 2 or not 0 <= index < shape[0] * shape[1]:
            raise ValueError
        return divmod(index, shape[1])

    return divided


@stand_in()
def cells_and_shape(mask: Any) -> Any:
    """What stands for a mask of several dimensions, as an index."""
    return lambda mask: (np.nonzero(mask), mask.shape)


def _is_mask(index: Any) -> bool:
    parts = list(index) if isinstance(index, types.Tuple) else []
    return len(parts) == 2 and all(isinstance(part, types.UniTuple) for part in parts)


@stand_in()
def masked(items: Any, mask: Any) -> Any:
    def cells(items: Any, mask: Any) -> Any:
        for axis, size in enumerate(mask[1]):
            if items.shape[axis] != size:
                raise IndexError
        return mask[0]

    return cells


@overload(operator.setitem, {"boundscheck": True}, strict=False)
def _set_item(items: Any, index: Any, value: Any) -> Any:
    def store(items: Any, index: Any, value: Any) -> None:
        items[masked(items, index)] = value

    return store if isinstance(items, types.Array) and _is_mask(index) else None


@overload(operator.getitem, {"boundscheck": True}, strict=False)
def _item(items: Any, index: Any) -> Any:
    def cell(items: Any, index: Any) -> Any:
        if len(index) != 2:
            raise ValueError
        return items[index[0], index[1]]

    if not isinstance(items, types.Array):
        return None
    if _is_mask(index):
        return lambda items, index: items[masked(items, index)]
    if is_frozen(index):
        return cell if items.ndim == 2 else None
    if isinstance(index, types.List) and family_of(index) != "sequence":  # That may be a tuple.
        return lambda items, index: items[np.array(index)]
    if isinstance(index, types.BaseTuple) and len(index) == 2:
        first, second = (isinstance(each, types.List) for each in index)
        return {
            (True, True): lambda items, index: items[np.array(index[0]), np.array(index[1])],
            (True, False): lambda items, index: items[np.array(index[0]), index[1]],
            (False, True): lambda items, index: items[index[0], np.array(index[1])],
        }.get((first, second))
    return None
