"""NumPy's reductions. Sums round exactly as NumPy's do."""

from typing import Any

import numpy as np
from numba import types

from arena.kernel.jit.library.arrays import (
    as_array,
    diagonal,
    flat,
    is_array_and_list,
    is_nested,
    refuse_two_masks,
)
from arena.kernel.jit.library.registry import NUMBERS, is_given, stand_in
from arena.kernel.target import jit

_BLOCK = 128


@stand_in()
def term(one: Any, other: Any, index: Any) -> Any:
    if is_given(other):
        return lambda one, other, index: one[np.uintp(index)] * other[np.uintp(index)]
    return lambda one, other, index: one[np.uintp(index)]


@jit
def _pairwise(one: Any, other: Any, start: int, count: int) -> Any:
    """NumPy's order of addition: eight running sums in a block, and larger runs halved."""
    total, done = 0.0, start + count - count % 8
    if count <= _BLOCK:
        a = b = c = d = e = f = g = h = 0.0
        for at in range(start, done, 8):
            a, b = a + term(one, other, at), b + term(one, other, at + 1)
            c, d = c + term(one, other, at + 2), d + term(one, other, at + 3)
            e, f = e + term(one, other, at + 4), f + term(one, other, at + 5)
            g, h = g + term(one, other, at + 6), h + term(one, other, at + 7)
        total = ((a + b) + (c + d)) + ((e + f) + (g + h))
        for at in range(done, start + count):
            total += term(one, other, at)
        return total
    half = count // 2 - count // 2 % 8
    total += _pairwise(one, other, start, half)
    return total + _pairwise(one, other, start + half, count - half)


@stand_in()
def added(one: Any, other: Any) -> Any:
    """The sum of a flat array's numbers, each times the other's if there is another."""

    def whole(one: Any, other: Any) -> Any:
        total = 0
        for index in range(len(one)):
            total += term(one, other, index)
        return total

    if any(isinstance(getattr(each, "dtype", None), types.Float) for each in (one, other)):
        return lambda one, other: _pairwise(one, other, np.int64(0), len(one))
    return whole


@stand_in("numpy.sum")
def total(items: Any, axis: Any = None) -> Any:
    if is_given(axis):
        return lambda items, axis=None: as_array(items).sum(axis=axis)
    if isinstance(items, NUMBERS):
        return lambda items, axis=None: items + 0
    return lambda items, axis=None: added(flat(items), None)


@stand_in("jit.sum_of_products")
def sum_of_products(one: Any, other: Any) -> Any:
    """`np.sum(one * other)`, with no array in between."""

    def fused(one: Any, other: Any) -> Any:
        if one.shape != other.shape:
            raise ValueError
        return added(flat(one), flat(other))

    if is_array_and_list(one, other):
        return lambda one, other: sum_of_products(as_array(one), as_array(other))
    if all(isinstance(each, types.Array) for each in (one, other)) and one.ndim == other.ndim:
        return fused
    return lambda one, other: total(one * other)


@stand_in("numpy.dot", "numpy.matmul", "jit.matrix_product")
def dot(one: Any, other: Any) -> Any:
    def by_rows(one: Any, other: Any) -> Any:
        return np.array([dot(one[row], other) for row in range(len(one))])

    if is_nested(one) or is_nested(other):
        return lambda one, other: dot(as_array(one), as_array(other))
    refuse_two_masks(one, other)
    return {
        (1, 1): lambda one, other: sum_of_products(one, other),
        (2, 1): by_rows,
        (1, 2): lambda one, other: dot(other.T, one),
    }.get((getattr(one, "ndim", 0), getattr(other, "ndim", 0)))


@stand_in("numpy.vdot")
def vdot(one: Any, other: Any) -> Any:
    return lambda one, other: dot(flat(one), flat(other))


@stand_in("numpy.norm")
def norm(items: Any) -> Any:
    return lambda items: np.sqrt(vdot(flat(items) * 1.0, items))


@stand_in("math.dist")
def distance(one: Any, other: Any) -> Any:
    def between(one: Any, other: Any) -> Any:
        if len(one) != len(other):
            raise ValueError
        return norm(as_array(one, np.float64) - as_array(other, np.float64))

    return between


@stand_in("numpy.trace")
def trace(items: Any, offset: Any = 0) -> Any:
    return lambda items, offset=0: total(diagonal(items, offset))


@stand_in("numpy.mean")
def mean(items: Any) -> Any:
    return lambda items: total(items) / as_array(items).size


@stand_in("numpy.count_nonzero")
def count_nonzero(items: Any, axis: Any = None) -> Any:
    def count(items: Any, axis: Any = None) -> Any:
        found = 0
        for item in flat(items):
            found += item != 0
        return found

    return (lambda items, axis=None: total(items != 0, axis)) if is_given(axis) else count


def _along_an_axis(name: str) -> None:
    reduce = getattr(np, name)

    def by_lines(items: Any, axis: Any = None) -> Any:
        if not -2 <= axis < 2:
            raise ValueError
        lines = items if axis % 2 else items.T
        return np.array([reduce(lines[index]) for index in range(len(lines))])

    def choose(items: Any, axis: Any = None) -> Any:
        if is_given(axis):
            return by_lines if getattr(items, "ndim", 0) == 2 else None
        return lambda items, axis=None: reduce(as_array(items))

    stand_in(f"numpy.{name}", f"numpy.a{name}")(choose)


for _name in ("min", "max", "any", "all"):
    _along_an_axis(_name)
