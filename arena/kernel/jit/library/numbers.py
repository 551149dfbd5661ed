"""Arithmetic that raises where Python does, and rounds as Python does."""

import math
from typing import Any

import numpy as np
from numba import types

from arena.kernel.jit.library.registry import STAND_INS, WHOLE, is_given, stand_in


@stand_in("jit.power", "builtins.pow")
def power(base: Any, exponent: Any) -> Any:
    def whole_power(base: int, exponent: int) -> int:
        if exponent < 0:
            raise ValueError
        result, factor = 1, base + 0
        while exponent > 1:
            if exponent & 1:
                result = times(result, factor)
            factor, exponent = times(factor, factor), exponent >> 1
        return times(result, factor) if exponent else 1

    def real_power(base: float, exponent: float) -> float:
        result = math.pow(float(base), float(exponent))
        if not math.isfinite(result):
            raise OverflowError
        return result

    times = STAND_INS["jit.times"]
    if isinstance(base, WHOLE) and isinstance(exponent, WHOLE):
        return whole_power
    if isinstance(base, types.Array) or isinstance(exponent, types.Array):
        return lambda base, exponent: base**exponent
    return real_power


@stand_in("jit.power_in_place")
def power_in_place(base: Any, exponent: Any) -> Any:
    def of_array(base: Any, exponent: Any) -> Any:
        base **= exponent
        return base

    if not isinstance(base, types.Array):
        return lambda base, exponent: power(base, exponent)
    return of_array if base.mutable else None


def _finite(name: str) -> None:
    function = getattr(math, name)

    def finite(number: float) -> float:
        result: float = function(number)
        if not math.isfinite(result):
            raise ValueError
        return result

    stand_in(f"math.{name}")(lambda number: finite)


for _name in (
    "sqrt",
    "exp",
    "log2",
    "log10",
    "log1p",
    "expm1",
    "asin",
    "acos",
    "atanh",
    "acosh",
    "sinh",
    "cosh",
):
    _finite(_name)


@stand_in("math.log")
def log(number: Any, base: Any = None) -> Any:
    def logarithm(number: float, base: Any = None) -> float:
        if number <= 0 or (base is not None and base <= 0):
            raise ValueError
        return math.log(number) if base is None else math.log(number) / math.log(base)

    return logarithm


@stand_in("math.pow")
def real_power(base: Any, exponent: Any) -> Any:
    return lambda base, exponent: power(base * 1.0, exponent)


@stand_in("jit.bit_count")
def bit_count(number: Any) -> Any:
    def count(number: int) -> int:
        bits, found = size(whole(number)), 0
        while bits:
            bits, found = bits & bits - 1, found + 1
        return found

    size, whole = STAND_INS["builtins.abs"], STAND_INS["builtins.int"]
    return count if isinstance(number, types.Integer) and number != types.uint64 else None


def _to_whole(name: str, function: Any) -> Any:
    """A rounding that gives up where its result would not fit a word."""

    def choose(number: Any) -> Any:
        whole = STAND_INS["builtins.int"]
        if isinstance(number, WHOLE):
            return lambda number: whole(number)
        return lambda number: whole(function(number * 1.0))

    return stand_in(name)(choose)


for _name in ("floor", "ceil", "trunc"):
    _to_whole(f"math.{_name}", getattr(np, _name))
_nearest = _to_whole("jit.nearest", np.rint)


@stand_in("builtins.round")
def rounded(number: Any, ndigits: Any = None) -> Any:
    """It gives up near an inexact tie, such as 2.675, which Python and NumPy round apart."""

    def to_digits(number: float, ndigits: Any = None) -> Any:
        is_near_tie = abs(number * 10.0**ndigits % 1 - 0.5) < 1e-6
        if is_near_tie and number * 1024 % 1:
            raise ValueError
        return round(number, ndigits)

    if not is_given(ndigits):
        return lambda number, ndigits=None: _nearest(number)
    return to_digits
