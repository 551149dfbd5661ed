"""Arithmetic that raises where Python does, and rounds as Python does."""

import math
from typing import Any

from numba import types

from arena.kernel.jit.library.registry import NUMBERS, WHOLE, stand_in

_LIMIT = 2.0**63


@stand_in()
def whole_power(base: Any, exponent: Any) -> Any:
    def power(base: int, exponent: int) -> int:
        if exponent < 0:
            raise ValueError
        if exponent == 2 and abs(base) < 1 << 31:
            return base * base
        if abs(base) <= 1:
            return base * base if exponent and exponent % 2 == 0 else base if exponent else 1
        result = 1
        for _ in range(exponent):
            if abs(float(result) * base) >= _LIMIT / 2:
                raise OverflowError
            result *= base
        return result

    return power


@stand_in("jit.power", "jit.power_in_place", "builtins.pow")
def power(base: Any, exponent: Any) -> Any:
    def real_power(base: float, exponent: float) -> float:
        result = math.pow(float(base), float(exponent))
        if not math.isfinite(result):
            raise OverflowError
        return result

    if isinstance(base, WHOLE) and isinstance(exponent, WHOLE):
        return lambda base, exponent: whole_power(int(base), int(exponent))
    if isinstance(base, types.Array) or isinstance(exponent, types.Array):
        return lambda base, exponent: base**exponent
    return real_power


@stand_in("jit.shifted", "jit.shifted_in_place")
def shifted(number: Any, places: Any) -> Any:
    def shift(number: int, places: int) -> int:
        if not 0 <= places < 63 or number << places >> places != number:
            raise OverflowError
        return number << places

    return shift


@stand_in("jit.unshifted", "jit.unshifted_in_place")
def unshifted(number: Any, places: Any) -> Any:
    def shift(number: int, places: int) -> int:
        if places < 0:
            raise ValueError
        return number >> min(places, 63)

    return shift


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


@stand_in("jit.as_number")
def as_number(result: Any) -> Any:
    def checked(result: Any) -> float:
        if result is None:
            raise TypeError
        number: float = result + 0.0
        if number != number:
            raise ValueError
        return number

    plain = result.type if isinstance(result, types.Optional) else result
    return checked if isinstance(plain, NUMBERS) else lambda result: as_number(math.nan)


@stand_in("jit.mixed")
def mixed(word: Any) -> Any:
    def mix(word: int) -> int:
        word = (word ^ word >> 30 & (1 << 34) - 1) * (0xBF58476D1CE4E5B9 - (1 << 64))
        word = (word ^ word >> 27 & (1 << 37) - 1) * (0x94D049BB133111EB - (1 << 64))
        return word ^ word >> 31 & (1 << 33) - 1

    return mix


@stand_in("jit.next_random")
def next_random(seed: Any) -> Any:
    return lambda seed: seed * 6364136223846793005 + 1442695040888963407
