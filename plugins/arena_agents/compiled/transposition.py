"""A transposition table that starts as one bucket and grows, a bucket at a time, to its bound.

Growing by linear hashing (Litwin, 1980) never pauses, and a short search touches little memory.
A bucket is one cache line: four entries of two words.

    word 0   | age: 8 | the key's low 56 bits                |
    word 1   | score: 45 | depth: 7 | bound: 2 | move: 10    |     0 if the entry is empty

The move is an index into the position's legal moves, so it can never be an illegal one.
"""

from arena.kernel import Struct, Words, allocate, offset, prefetch, shift_right
from arena_agents.compiled.context import add_plies

LOWER, UPPER, EXACT = 1, 2, 3
NO_MOVE = (1 << 10) - 1
EXHAUSTIVE = (1 << 7) - 1
"""The depth of an entry that no deeper search could change."""
MAX_MEGABYTES = 4096

BOUND_SHIFT, DEPTH_SHIFT, SCORE_SHIFT, AGE_SHIFT = 10, 12, 19, 56
KEY_BITS = (1 << AGE_SHIFT) - 1
ENTRY_WORDS, BUCKET_WORDS, BUCKET_BYTES = 2, 8, 64


class Table(Struct):
    words: Words
    buckets: int
    max_buckets: int
    mask: int
    """One less than the power of two that `buckets` is growing towards."""
    filled: int
    age: int


def new_table(megabytes: int) -> Table:
    buckets = (megabytes << 20) // BUCKET_BYTES
    return Table(allocate(int, buckets * BUCKET_WORDS), buckets=1, max_buckets=buckets)


def check_megabytes(megabytes: int) -> int:
    if not 1 <= megabytes <= MAX_MEGABYTES:
        raise ValueError(f"table_mb runs from 1 to {MAX_MEGABYTES}")
    return megabytes


def bucket_of(table: Table, key: int) -> Words:
    index = key & table.mask
    if index >= table.buckets:
        index &= table.mask >> 1
    return offset(table.words, index * BUCKET_WORDS)


def prefetch_bucket(table: Table, key: int) -> None:
    prefetch(bucket_of(table, key))


def probe(table: Table, key: int) -> int:
    """The second word of the position's entry, or 0."""
    bucket = bucket_of(table, key)
    for entry in range(0, BUCKET_WORDS, ENTRY_WORDS):
        if (bucket[entry] ^ key) & KEY_BITS == 0:
            return bucket[entry + 1]
    return 0


def move_of(data: int) -> int:
    return data & NO_MOVE if data else NO_MOVE


def bound_of(data: int) -> int:
    return data >> BOUND_SHIFT & EXACT


def depth_of(data: int) -> int:
    return data >> DEPTH_SHIFT & EXHAUSTIVE


def score_of(data: int, ply: int) -> int:
    return add_plies(data >> SCORE_SHIFT, ply)


def pack(score: int, ply: int, depth: int, bound: int, move: int) -> int:
    """An entry's second word. A terminal score's distance is counted from this position.

    The position may recur at another ply, where a distance from the root would be wrong.
    """
    fields = depth << DEPTH_SHIFT | bound << BOUND_SHIFT | min(move, NO_MOVE)
    return add_plies(score, -ply) << SCORE_SHIFT | fields


def store(table: Table, key: int, data: int) -> None:
    """Replace the position's own entry, or else an empty, an old or the shallowest one."""
    bucket, victim, lowest_rank = bucket_of(table, key), 0, 1 << 16
    for entry in range(0, BUCKET_WORDS, ENTRY_WORDS):
        if (bucket[entry] ^ key) & KEY_BITS == 0:
            victim = entry
            break
        is_fresh = shift_right(bucket[entry], AGE_SHIFT) == table.age
        rank = depth_of(bucket[entry + 1]) + (is_fresh << 7) if bucket[entry + 1] else -1
        if rank < lowest_rank:
            victim, lowest_rank = entry, rank
    table.filled += bucket[victim + 1] == 0
    bucket[victim], bucket[victim + 1] = table.age << AGE_SHIFT | key & KEY_BITS, data
    if table.buckets < min(table.filled, table.max_buckets):
        split(table)


def split(table: Table) -> None:
    """Add a bucket, and move in the entries that one more bit of their keys sends there."""
    added = table.buckets
    if added > table.mask:
        table.mask = 2 * table.mask + 1
    old, new = bucket_of(table, added), offset(table.words, added * BUCKET_WORDS)
    table.buckets += 1
    for entry in range(0, BUCKET_WORDS, ENTRY_WORDS):
        if old[entry] & table.mask == added:
            new[entry], new[entry + 1] = old[entry], old[entry + 1]
            old[entry] = old[entry + 1] = 0
