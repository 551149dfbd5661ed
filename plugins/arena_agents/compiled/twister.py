"""Python's `random.Random` in compiled code: the same draws from the same state.

The generator is the Mersenne Twister (Matsumoto and Nishimura, 1998).
"""

from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, c_int64, cast
from random import Random
from typing import Any

from arena.kernel import Words, highest_bit

SIZE, SHIFT = 624, 397
POSITION = SIZE
"""A twister is `SIZE` words of 32 bits, and then the position of the next one to use."""


def twist(twister: Words) -> None:
    for index in range(SIZE):
        joined = twister[index] & 0x8000_0000 | twister[(index + 1) % SIZE] & 0x7FFF_FFFF
        twister[index] = twister[(index + SHIFT) % SIZE] ^ joined >> 1 ^ (joined & 1) * 0x9908_B0DF
    twister[POSITION] = 0


def next_bits(twister: Words) -> int:
    """`getrandbits(32)`."""
    if twister[POSITION] == SIZE:
        twist(twister)
    bits = twister[twister[POSITION]]
    twister[POSITION] += 1
    bits ^= bits >> 11
    bits ^= bits << 7 & 0x9D2C_5680
    bits ^= bits << 15 & 0xEFC6_0000
    return bits ^ bits >> 18


def below(twister: Words, count: int) -> int:
    """`choice(range(count))`."""
    drawn = count
    while drawn >= count:
        drawn = next_bits(twister) >> 31 - highest_bit(count)
    return drawn


def weighted(twister: Words, weights: Words, count: int, total: int) -> int:
    """`choices(range(count), weights)[0]`."""
    high = next_bits(twister) >> 5
    point = (high << 26 | next_bits(twister) >> 6) / (1 << 53) * total
    index = reached = 0
    for each in range(count - 1):
        reached += weights[each]
        index += reached <= point
    return index


def shuffle(twister: Words, items: Words, count: int) -> None:
    for index in range(count - 1, 0, -1):
        other = below(twister, index + 1)
        items[index], items[other] = items[other], items[index]


@contextmanager
def as_twister(rng: Random) -> Iterator[Any]:
    """Lend a generator's state to compiled code. The generator then goes on from those draws."""
    version, state, gauss = rng.getstate()
    words = array("q", state)
    try:
        yield cast(words.buffer_info()[0], POINTER(c_int64))
    finally:
        rng.setstate((version, tuple(words), gauss))
