"""Functions to compile. Beside their tests, the cache's key would cover pytest's source too."""

from arena.kernel import (
    Words,
    call_python,
    highest_bit,
    lowest_bit,
    mix,
    popcount,
    shift_right,
    swap_bytes,
)
from arena_agents.compiled.transposition import EXACT, Table, pack, probe, score_of, store

TABLE = [[1, 2], [3, 0xFF00_0000_0000_0000]]
RAGGED = [[1, 2], [3]]


def operations(bits: int, out: Words) -> None:
    out[0], out[1], out[2] = popcount(bits), lowest_bit(bits), highest_bit(bits)
    out[3], out[4], out[5] = shift_right(bits, 9), swap_bytes(bits), mix(bits)
    out[6], out[7] = bits & bits - 1, bits & TABLE[1][1] | 0x8000_0000_0000_0000
    out[8] = shift_right((bits & 0xFF) * 0x0100_0000_0000_0000, 63)  # The product wraps.


def twice(function: int) -> int:
    return call_python(function, 1, 2) + call_python(function, 3, 4)


def with_text(number: int) -> int:
    return number + "one"


def with_ragged_table(number: int) -> int:
    row = number + 1
    return RAGGED[row][0]


def largest(number: int) -> int:
    return 2 * max(number, 0, 1)


def kept(table: Table, count: int, win: int) -> int:
    """How many wins, stored at ply 3 and read at ply 5, come back two plies later."""
    for number in range(1, count + 1):
        store(table, mix(number), pack(win + number, 3, 1, EXACT, 0))
    found = 0
    for number in range(1, count + 1):
        found += score_of(probe(table, mix(number)), 5) == win + number - 2
    return found
