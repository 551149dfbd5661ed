"""The order in which `pvs` tries moves, after the table's: noisy, quiet, losing.

Quiet moves are ranked by the sum of their priority, their history and a bonus for killers.

A move's sort key is its rank above its index, `rank << 16 | ~index`, so the greatest key comes next
and ties keep the game's order.
"""

from arena.kernel import SEAT, Rules, Struct, Words, allocate, shift_right
from arena_agents.compiled import MAX_PLY

INDEX_BITS = 16
INDEX_MASK = (1 << INDEX_BITS) - 1
BAND = 1 << 24
"""Each kind of move has a band of ranks, wider than any priority."""
NOISY, QUIET, LOSING = 1, 0, -1

HISTORY_BITS = 13
HISTORY_LIMIT, HISTORY_STEP, HISTORY_PER_RANK = 1 << 14, 256, 64
KILLERS_PER_PLY = 2
KILLER_BONUS = 64
"""Smaller than a kernel's priorities: in Connect Four, trying killers first slows the search."""


class Ordering(Struct):
    by_priority: bool
    by_killers: bool
    by_history: bool
    killers: Words
    """For each ply, the last quiet moves that made a cutoff, plus 1 so that 0 is none."""
    history: Words
    """For each seat and hashed move, how often it made a cutoff of late, or failed to."""


def new_ordering(priority: bool, killers: bool, history: bool) -> Ordering:
    rows = allocate(int, KILLERS_PER_PLY * (MAX_PLY + 1)), allocate(int, 2 << HISTORY_BITS)
    return Ordering(priority, killers, history, *rows)


def history_slot(state: Words, move: int) -> int:
    return 2 * shift_right(move * 0x9E3779B97F4A7C15, 64 - HISTORY_BITS) + state[SEAT]


def sort_key(
    ordering: Ordering, rules: Rules, state: Words, ply: int, move: int, index: int
) -> int:
    rank = rules.priority(state, move) if ordering.by_priority else 0
    if rules.is_noisy(state, move):
        rank += BAND * (NOISY if rank >= 0 else LOSING)
    else:
        rank += KILLER_BONUS * (move + 1 == ordering.killers[KILLERS_PER_PLY * ply])
        rank += KILLER_BONUS // 2 * (move + 1 == ordering.killers[KILLERS_PER_PLY * ply + 1])
        rank += ordering.history[history_slot(state, move)] // HISTORY_PER_RANK
    return rank << INDEX_BITS | INDEX_MASK - index


def index_of(key: int) -> int:
    return INDEX_MASK - (key & INDEX_MASK)


def kind_of(key: int) -> int:
    """`NOISY`, `QUIET` or `LOSING`."""
    return ((key >> INDEX_BITS) + BAND // 2) // BAND


def pick_next(sort_keys: Words, tried: int, count: int) -> int:
    """Bring the greatest key left to the front. Most nodes end before a full sort would pay."""
    best, place = sort_keys[tried], tried
    for other in range(tried + 1, count):
        if sort_keys[other] > best:
            best, place = sort_keys[other], other
    sort_keys[place], sort_keys[tried] = sort_keys[tried], best
    return best


def adjust_history(ordering: Ordering, state: Words, move: int, bonus: int) -> None:
    """Shift a move's history part of the way to the limit, so that old counts fade."""
    slot = history_slot(state, move)
    ordering.history[slot] += bonus - ordering.history[slot] * abs(bonus) // HISTORY_LIMIT


def record_cutoff(
    ordering: Ordering,
    state: Words,
    ply: int,
    depth: int,
    moves: Words,
    sort_keys: Words,
    last: int,
) -> None:
    """Update the killers and the history: the quiet move at `sort_keys[last]` made a cutoff."""
    move, first = moves[index_of(sort_keys[last])], KILLERS_PER_PLY * ply
    if ordering.by_killers and ordering.killers[first] != move + 1:
        ordering.killers[first], ordering.killers[first + 1] = move + 1, ordering.killers[first]
    if ordering.by_history:
        bonus = min(HISTORY_STEP * depth * depth, HISTORY_LIMIT // 8)
        adjust_history(ordering, state, move, bonus)
        for tried in range(last):
            if kind_of(sort_keys[tried]) == QUIET:
                adjust_history(ordering, state, moves[index_of(sort_keys[tried])], -bonus)
