"""Finds the sums that can't pass 64 bits, so that counters and scores need no check.

A number that starts small, and only ever has small numbers added to it, would need 2**42 additions
to come near the limit. Python would take days over one such call.
"""

import operator
from enum import IntEnum
from typing import Any

import numpy as np
from numba import types
from numba.core import ir

_LARGEST_SMALL = 1 << 20
_SUMS = (operator.add, operator.sub, operator.iadd, operator.isub)
_TAKE_A_PART = ("getitem", "static_getitem", "getiter", "iternext", "pair_first", "exhaust_iter")


class Size(IntEnum):
    """How large a number, or any number in a constant table or a range, may be."""

    SMALL = 0
    GROWING = 1
    ANY = 2


class Growth:
    """The size of each of a function's variables, over all that is ever assigned to it."""

    def __init__(self, steps: list[Any], typemap: Any) -> None:
        self._types = typemap
        self._sizes = dict.fromkeys((step.target.name for step in steps), Size.SMALL)
        is_settled = False
        while not is_settled:
            is_settled = True
            for step in steps:
                known = self._sizes[name := step.target.name]
                if known < Size.ANY and (size := self._of_assignment(step)) > known:
                    self._sizes[name], is_settled = size, False

    def is_safe(self, operation: Any, *operands: Any) -> bool:
        """Whether an operation on these variables surely stays within a word."""
        sizes = [self._of(each) for each in operands]
        return max(sizes) < (Size.GROWING if operation not in (*_SUMS, operator.neg) else Size.ANY)

    def _of(self, variable: Any) -> Size:
        return self._sizes.get(variable.name, Size.ANY)

    def _of_assignment(self, step: Any) -> Size:
        value = step.value
        if isinstance(self._types.get(step.target.name), types.Boolean):
            return Size.SMALL
        if isinstance(value, ir.Var):
            return self._of(value)
        if isinstance(value, ir.Const | ir.Global):
            return Size.SMALL if _is_small(value.value) else Size.ANY
        return self._of_expression(value) if isinstance(value, ir.Expr) else Size.ANY

    def _of_expression(self, value: Any) -> Size:
        if value.op in _TAKE_A_PART or (value.op == "unary" and value.fn is operator.neg):
            return self._of(value.value)
        if value.op in ("binop", "inplace_binop") and value.fn in _SUMS:
            smaller, larger = sorted(map(self._of, (value.lhs, value.rhs)))
            return max(larger, Size.GROWING) if smaller == Size.SMALL else Size.ANY
        if value.op == "call" and not value.vararg:
            function = getattr(self._types[value.func.name], "typing_key", None)
            if function is range and len(value.args) < 3:  # It counts up, one at a time.
                return max([Size.GROWING, *map(self._of, value.args[:-1])])
        return Size.ANY


def _is_small(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.dtype == np.int64 and all(map(_is_small, value.ravel().tolist()))
    if isinstance(value, tuple):
        return all(map(_is_small, value))
    return isinstance(value, int) and abs(value) <= _LARGEST_SMALL
