"""The order in which `pvs` tries moves, after the table's: noisy, quiet, losing.

Quiet moves are ranked by the sum of their priority, their history and a bonus for killers.

A ticket is a move's rank above its index, `rank << 16 | ~index`, so the greatest comes next and
ties keep the game's order.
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
KILLERS_A_PLY = 2
KILLER_BONUS = 64
"""Less than a kernel's own hints are worth: put first, killers cost a third in Connect Four."""


class Ordering(Struct):
    by_priority: bool
    by_killers: bool
    by_history: bool
    killers: Words
    """For each ply, the last quiet moves that made a cutoff, plus 1 so that 0 is none."""
    history: Words
    """For each seat and hashed move, how often it made a cutoff of late, or failed to."""


def new_ordering(priority: bool, killers: bool, history: bool) -> Ordering:
    rows = allocate(int, KILLERS_A_PLY * (MAX_PLY + 1)), allocate(int, 2 << HISTORY_BITS)
    return Ordering(priority, killers, history, *rows)


def history_slot(state: Words, move: int) -> int:
    return 2 * shift_right(move * 0x9E3779B97F4A7C15, 64 - HISTORY_BITS) + state[SEAT]


def ticket(ordering: Ordering, rules: Rules, state: Words, ply: int, move: int, index: int) -> int:
    rank = rules.priority(state, move) if ordering.by_priority else 0
    if rules.is_noisy(state, move):
        rank += BAND * (NOISY if rank >= 0 else LOSING)
    else:
        rank += KILLER_BONUS * (move + 1 == ordering.killers[KILLERS_A_PLY * ply])
        rank += KILLER_BONUS // 2 * (move + 1 == ordering.killers[KILLERS_A_PLY * ply + 1])
        rank += ordering.history[history_slot(state, move)] // HISTORY_PER_RANK
    return rank << INDEX_BITS | INDEX_MASK - index


def index_on(ticket: int) -> int:
    return INDEX_MASK - (ticket & INDEX_MASK)


def kind_on(ticket: int) -> int:
    return ((ticket >> INDEX_BITS) + BAND // 2) // BAND


def draw_next(tickets: Words, drawn: int, count: int) -> int:
    """Bring the greatest ticket left to the front. Most nodes end before a full sort would pay."""
    best, place = tickets[drawn], drawn
    for other in range(drawn + 1, count):
        if tickets[other] > best:
            best, place = tickets[other], other
    tickets[place], tickets[drawn] = tickets[drawn], best
    return best


def adjust_history(ordering: Ordering, state: Words, move: int, bonus: int) -> None:
    """Move a fraction of the way to the limit, so that old counts fade."""
    slot = history_slot(state, move)
    ordering.history[slot] += bonus - ordering.history[slot] * abs(bonus) // HISTORY_LIMIT


def reward(
    ordering: Ordering, state: Words, ply: int, depth: int, moves: Words, tickets: Words, last: int
) -> None:
    """The quiet move on `tickets[last]` made a cutoff, and those before it did not."""
    move, first = moves[index_on(tickets[last])], KILLERS_A_PLY * ply
    if ordering.by_killers and ordering.killers[first] != move + 1:
        ordering.killers[first], ordering.killers[first + 1] = move + 1, ordering.killers[first]
    if ordering.by_history:
        bonus = min(HISTORY_STEP * depth * depth, HISTORY_LIMIT // 8)
        adjust_history(ordering, state, move, bonus)
        for drawn in range(last):
            if kind_on(tickets[drawn]) == QUIET:
                adjust_history(ordering, state, moves[index_on(tickets[drawn])], -bonus)
