"""An evaluation of any scale as a whole number that sorts as it does: its bits as a float.

A wide score keeps twelve digits. A narrow one is a single-precision float, of seven digits, which
fits a transposition table. Compiled code and Python round alike, so their searches are the same.
"""

from arena.kernel.primitives import bits_of, from_bits

LARGEST = 1e300
DROPPED_BITS = 12
WIDE_LIMIT = 1 << 63 - DROPPED_BITS
"""A wide score lies strictly between this and its negative."""
NARROWING = 29 - DROPPED_BITS
NARROW_ORIGIN = 1023 - 127 << 52 - DROPPED_BITS
LARGEST_NARROW = 0x7F7FFFFF


def wide(value: float) -> int:
    size = bits_of(min(abs(value), LARGEST)) + (1 << DROPPED_BITS - 1) >> DROPPED_BITS
    return size if value > 0 else -size


def narrow(score: int) -> int:
    size = abs(score) - NARROW_ORIGIN + (1 << NARROWING - 1) >> NARROWING
    size = max(0, min(size, LARGEST_NARROW))
    return size if score > 0 else -size


def widened(score: int) -> int:
    """A narrow score as a wide one."""
    size = (abs(score) << NARROWING) + NARROW_ORIGIN if score else 0
    return size if score > 0 else -size


def exact_value(score: int) -> float:
    return from_bits(abs(score) << DROPPED_BITS) * (1 if score >= 0 else -1)


def wide_value(score: int) -> float:
    """The value of a wide score: a decimal of twelve digits, if one has this score."""
    exact = exact_value(score)
    short = float(f"{exact:.12g}")
    return short if wide(short) == score else exact


def narrow_value(score: int) -> float:
    return float(f"{wide_value(widened(score)):.7g}")
