"""NumPy: making, viewing and ordering arrays, where Numba lacks a function or is slow at it."""

import operator
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import intrinsic, overload
from numba.np.numpy_support import as_dtype

from arena.kernel.jit.library.registry import NUMBERS, is_given, stand_in
from arena.kernel.jit.library.sequences import sorted_by

MULTIPLIES_MASKS = (
    "NumPy's dot or convolve of two boolean arrays is True or False, and no count; "
    "give one of them .astype(int)"
)


def is_nested(kind: Any) -> bool:
    return isinstance(kind, types.List | types.UniTuple)


def is_array_and_list(one: Any, other: Any) -> bool:
    pairs = (one, other), (other, one)
    return any(isinstance(first, types.Array) and is_nested(second) for first, second in pairs)


def refuse_two_masks(one: Any, other: Any) -> None:
    if all(getattr(each, "dtype", None) == types.boolean for each in (one, other)):
        raise TypingError(MULTIPLIES_MASKS)


@stand_in("numpy.asarray")
def as_array(items: Any, dtype: Any = None) -> Any:
    if isinstance(items, types.Array) and items.dtype == getattr(dtype, "dtype", items.dtype):
        return lambda items, dtype=None: items
    if is_given(dtype):
        return lambda items, dtype=None: as_array(items).astype(dtype)
    if isinstance(items, types.List) and isinstance(items.dtype, types.Array):
        return lambda items, dtype=None: stacked(items)
    return lambda items, dtype=None: np.array(items)


@stand_in()
def stacked(rows: Any) -> Any:
    def stack(rows: Any) -> Any:
        if not len(rows):
            raise ValueError
        shape = rows[0].shape
        result = np.empty((len(rows), *shape), rows[0].dtype)
        for at in range(len(rows)):
            if rows[at].shape != shape:
                raise ValueError
            result[at] = rows[at]
        return result

    return stack


@stand_in("jit.joined")
def joined(parts: Any) -> Any:
    """`np.concatenate` of arrays, which Numba takes only in a tuple."""

    def join(parts: Any) -> Any:
        if not len(parts):
            raise ValueError
        length, rest = 0, parts[0].shape[1:]
        for part in parts:
            if part.shape[1:] != rest:
                raise ValueError
            length += len(part)
        result, at = np.empty((length, *rest), parts[0].dtype), 0
        for part in parts:
            for index in np.ndindex(part.shape):
                result[at:][index] = part[index]
            at += len(part)
        return result

    is_list = isinstance(parts, types.List) and isinstance(parts.dtype, types.Array)
    return join if is_list else lambda parts: np.concatenate(parts)


@stand_in("numpy.array")
def new_array(items: Any, dtype: Any = None) -> Any:
    if isinstance(items, types.Array):
        return lambda items, dtype=None: as_array(items, dtype).copy()
    return lambda items, dtype=None: as_array(items, dtype)


@intrinsic
def _flat_view(_: Any, items: Any) -> Any:
    """`ravel` of a contiguous array, which Numba's own form is slow to compile."""
    result = items.copy(ndim=1, layout="C")

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole = context.make_array(items)(context, builder, arguments[0])
        view = context.make_array(result)(context, builder)
        view.data, view.nitems, view.itemsize = whole.data, whole.nitems, whole.itemsize
        view.shape = cgutils.pack_array(builder, [whole.nitems])
        view.strides = cgutils.pack_array(builder, [whole.itemsize])
        return view._getvalue()

    return result(items), emit


@stand_in("numpy.ravel")
def raveled(items: Any) -> Any:
    """As in NumPy, a view of an array that lies in memory by rows, and a copy of any other."""

    def view_or_copy(items: Any) -> Any:
        stride = items.itemsize
        for axis in range(items.ndim - 1, -1, -1):
            if items.shape[axis] > 1 and items.strides[axis] != stride:
                return _flat_view(items.copy())
            stride *= items.shape[axis]
        return _flat_view(items)

    return view_or_copy if getattr(items, "layout", "C") != "C" else lambda items: flat(items)


@stand_in("jit.lazy_flat")
def lazily_flat(items: Any) -> Any:
    def by_rows(items: Any) -> Any:
        for row in range(items.shape[0]):
            for column in range(items.shape[1]):
                yield items[row, column]

    if items.layout == "C" or items.ndim == 1:
        return lambda items: flat(items)
    return by_rows if items.ndim == 2 else None


@stand_in("jit.flat")
def flat(items: Any) -> Any:
    """The numbers by rows, as an array of one dimension."""
    if not isinstance(items, types.Array):
        return lambda items: flat(np.array(items))
    if items.ndim == 1:
        return lambda items: items
    return (
        (lambda items: _flat_view(items))
        if items.layout == "C"
        else lambda items: flat(items.copy())
    )


@intrinsic
def _slanting_view(_: Any, items: Any, offset: Any, count: Any) -> Any:
    """The cells that go down and to the right from the one at this offset in bytes."""
    result = items.copy(ndim=1, layout="A", readonly=True)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole = context.make_array(items)(context, builder, arguments[0])
        view = context.make_array(result)(context, builder)
        view.data = cgutils.pointer_add(builder, whole.data, arguments[1])
        view.nitems, view.itemsize = arguments[2], whole.itemsize
        view.shape = cgutils.pack_array(builder, [arguments[2]])
        stride = builder.add(*cgutils.unpack_tuple(builder, whole.strides))
        view.strides = cgutils.pack_array(builder, [stride])
        return view._getvalue()

    return result(items, types.int64, types.int64), emit


@stand_in("numpy.diagonal")
def diagonal(items: Any, offset: Any = 0) -> Any:
    def view(items: Any, offset: int = 0) -> Any:
        row, column = max(-offset, 0), max(offset, 0)
        count = max(0, min(len(items) - row, items.shape[1] - column))
        return _slanting_view(items, row * items.strides[0] + column * items.strides[1], count)

    return view if getattr(items, "ndim", 0) == 2 else None


@stand_in("numpy.diag")
def diag(items: Any, k: Any = 0) -> Any:
    return lambda items, k=0: diagonal(items, k)


@stand_in("numpy.fliplr")
def fliplr(items: Any) -> Any:
    return lambda items: items[:, ::-1]


@stand_in("numpy.flipud")
def flipud(items: Any) -> Any:
    return lambda items: items[::-1]


@stand_in("numpy.flip")
def flip(items: Any, axis: Any = None) -> Any:
    def flipped(items: Any, axis: Any = None) -> Any:
        if axis is None:
            return items[::-1, ::-1]
        if not -2 <= axis < 2:
            raise ValueError
        return items[:, ::-1] if axis % 2 else items[::-1]

    if getattr(items, "ndim", 0) == 1 and not is_given(axis):
        return lambda items, axis=None: items[::-1]
    return flipped if getattr(items, "ndim", 0) == 2 else None


@stand_in("jit.rolled")
def rolled(items: Any, shift: Any, axis: Any) -> Any:
    """`np.roll` of a grid along one axis."""

    def roll(items: Any, shift: int, axis: int) -> Any:
        if not -2 <= axis < 2:
            raise ValueError
        result, (rows, columns) = np.empty(items.shape, items.dtype), items.shape
        down, across = (0, shift) if axis % 2 else (shift, 0)
        for row in range(rows):
            for column in range(columns):
                result[row, column] = items[(row - down) % rows, (column - across) % columns]
        return result

    are_whole = all(isinstance(each, types.Integer) for each in (shift, axis))
    return roll if are_whole and getattr(items, "ndim", 0) == 2 else None


@stand_in("jit.padded")
def padded(items: Any, width: Any, filling: Any) -> Any:
    """`np.pad` of a grid, with one width and one number for all sides."""

    def pad(items: Any, width: int, filling: Any) -> Any:
        rows, columns = items.shape
        if width < 0:
            raise ValueError
        result = np.full((rows + 2 * width, columns + 2 * width), filling, items.dtype)
        if result.size and result[0, 0] != filling:  # NumPy would convert it, or raise.
            raise ValueError
        for row in range(rows):
            for column in range(columns):
                result[row + width, column + width] = items[row, column]
        return result

    are_numbers = isinstance(width, types.Integer) and isinstance(filling, NUMBERS)
    return pad if are_numbers and getattr(items, "ndim", 0) == 2 else None


@stand_in()
def steps(later: Any, earlier: Any) -> Any:
    if later.dtype == types.boolean:
        return lambda later, earlier: later != earlier
    return lambda later, earlier: later - earlier


@stand_in("numpy.diff")
def diff(items: Any, n: Any = 1, axis: Any = -1) -> Any:
    def of_line(items: Any, n: int = 1, axis: int = -1) -> Any:
        if n < 0 or not -1 <= axis < 1:
            raise ValueError
        result = items.copy()
        for _ in range(n):
            result = steps(result[1:], result[:-1])
        return result

    def of_grid(items: Any, n: int = 1, axis: int = -1) -> Any:
        if n < 0 or not -2 <= axis < 2:
            raise ValueError
        result, down, across = items[:, :], 1 - axis % 2, axis % 2
        for _ in range(n):
            rows, columns = result.shape
            result = steps(result[down:, across:], result[: rows - down, : columns - across])
        return result

    if is_nested(items):
        return lambda items, n=1, axis=-1: diff(as_array(items), n, axis)
    return {1: of_line, 2: of_grid}.get(getattr(items, "ndim", 0))


@stand_in("jit.convolved")
def convolved(one: Any, other: Any, mode: Any) -> Any:
    """`np.convolve`. The modes 0, 1 and 2 are "valid", "same" and "full"."""
    if is_nested(one) or is_nested(other):
        return lambda one, other, mode: convolved(as_array(one), as_array(other), mode)
    if not all(getattr(each, "ndim", 0) == 1 for each in (one, other)):
        return None
    refuse_two_masks(one, other)
    dtype = np.result_type(as_dtype(one.dtype), as_dtype(other.dtype)).type

    def convolve(one: Any, other: Any, mode: int) -> Any:
        short, long = min(len(one), len(other)), max(len(one), len(other))
        if not short:
            raise ValueError
        first = (short - 1, (short - 1) // 2, 0)[mode]
        result = np.empty(long + (mode - 1) * (short - 1), dtype)
        for at in range(first, first + len(result)):
            total = 0
            for index in range(max(0, at - len(other) + 1), min(at + 1, len(one))):
                total += one[index] * other[at - index]
            result[at - first] = total
        return result

    return convolve


@stand_in("jit.order_of")
def order_of(items: Any, is_stable: Any) -> Any:
    """`np.argsort`. Unless it is stable, its order for equal items depends on the processor."""

    def order(items: Any, is_stable: bool) -> Any:
        keys = as_array(items)
        result = np.array(sorted_by(np.arange(len(keys)), keys, False))
        for at in range(1, len(keys)):
            earlier, later = keys[result[at - 1]], keys[result[at]]
            if not (earlier < later or (is_stable and earlier == later)):
                raise RuntimeError
        return result

    return order if getattr(items, "ndim", 1) == 1 else None


@stand_in("jit.unique_counts")
def unique_counts(items: Any) -> Any:
    def counted(items: Any) -> Any:
        keys, size = flat(items), 0
        values, counts = keys.copy(), np.zeros(len(keys), np.int64)
        for index in order_of(keys, True):
            if not size or keys[index] != values[size - 1]:
                values[size] = keys[index]
                size += 1
            counts[size - 1] += 1
        return values[:size], counts[:size]

    return counted


@stand_in("jit.tolist")
def tolist(items: Any) -> Any:
    def listed(items: Any) -> Any:
        result = []
        for index in range(len(items)):
            result.append(tolist(items[index]))
        return result

    if getattr(items, "bitwidth", 64) < 64:  # The list holds Python's own numbers.
        wide = np.float64 if isinstance(items, types.Float) else np.int64
        return lambda items: wide(items)
    return listed if isinstance(items, types.Array) else lambda items: items


def _with_a_list(operation: Any) -> None:
    @overload(operation, strict=False)
    def _(one: Any, other: Any) -> Any:
        if is_array_and_list(one, other):
            return lambda one, other: operation(as_array(one), as_array(other))
        return None


for _operation in (operator.mul, operator.add, operator.sub, operator.eq, operator.ne):
    _with_a_list(_operation)


@stand_in("jit.as_board")
def as_board(cells: Any) -> Any:
    if isinstance(cells, types.Array) and (cells.dtype, cells.layout) == (types.int64, "C"):
        return lambda cells: cells
    return lambda cells: np.ascontiguousarray(as_array(cells, np.int64))
