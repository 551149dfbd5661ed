"""The transposition table of `expectiminimax`: bounds on values, by key. It loses no entry.

Entries lie in the order of their arrival, and those of one bucket are chained. There are only as
many buckets as the entries need, so a short search touches little memory.
"""

import math

from arena.kernel import Array, Struct, Words, allocate

TABLE_SIZE = 200_000
"""A table with this many entries is not written to."""
FEWEST_BUCKETS, MOST_BUCKETS = 1 << 8, 1 << 19
ABSENT = 0
"""The index of an entry that no key has, and whose bounds say nothing."""


class Entry(Struct):
    key: int
    next: int
    low: float
    high: float


class Bounds(Struct):
    entries: Array[Entry]
    size: int
    heads: Words
    """The latest entry of each bucket."""
    buckets: int


def new_bounds() -> Bounds:
    entries = allocate(Entry, TABLE_SIZE + 1)
    entries[ABSENT].low, entries[ABSENT].high = -math.inf, math.inf
    return Bounds(entries, heads=allocate(int, MOST_BUCKETS))


def clear(table: Bounds) -> None:
    table.size = 0
    rechain(table, FEWEST_BUCKETS)


def find(table: Bounds, key: int) -> int:
    """The index of a key's entry, or `ABSENT`."""
    index = table.heads[key & table.buckets - 1]
    while index != ABSENT and table.entries[index].key != key:
        index = table.entries[index].next
    return index


def store(table: Bounds, key: int, low: float, high: float) -> None:
    if table.size == TABLE_SIZE:
        return
    index = find(table, key)
    if index == ABSENT:
        index = table.size = table.size + 1
        table.entries[index].key = key
        chain(table, index)
        if 2 * table.size > table.buckets:
            rechain(table, min(8 * table.buckets, MOST_BUCKETS))
    table.entries[index].low, table.entries[index].high = low, high


def chain(table: Bounds, index: int) -> None:
    bucket = table.entries[index].key & table.buckets - 1
    table.entries[index].next, table.heads[bucket] = table.heads[bucket], index


def rechain(table: Bounds, buckets: int) -> None:
    table.buckets = buckets
    for bucket in range(buckets):
        table.heads[bucket] = ABSENT
    for index in range(1, table.size + 1):
        chain(table, index)
