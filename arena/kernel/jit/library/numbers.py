"""Arithmetic that raises where Python does, and rounds as Python does."""

import math
from typing import Any

from numba import types

from arena.kernel.jit.library.registry import STAND_INS, WHOLE, stand_in


@stand_in("jit.power", "jit.power_in_place", "builtins.pow")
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


def _finite(name: str) -> None:
    function = getattr(math, name)

    def finite(number: float) -> float:
        result: float = function(number)
        if not math.isfinite(result):
            raise ValueError
        return result

    stand_in(f"math.{name}")(lambda number: finite)


for _name in ("sqrt", "exp", "log2", "log10", "log1p"):
    _finite(_name)


@stand_in("math.log")
def log(number: Any, base: Any = None) -> Any:
    def logarithm(number: float, base: Any = None) -> float:
        if number <= 0 or (base is not None and base <= 0):
            raise ValueError
        return math.log(number) if base is None else math.log(number) / math.log(base)

    return logarithm
