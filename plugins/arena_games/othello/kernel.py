"""The Othello kernel: `play` and `outcome`, and the other functions imported from beside it."""

from arena.kernel import ONGOING, REVERSIBLE, SEAT, Words, lowest_bit, mix, popcount, shift_right
from arena_games.othello.evaluation import evaluate
from arena_games.othello.layout import BY_DISCS, LEGAL, MINE, PASS, THEIRS, WORDS
from arena_games.othello.moves import flips, legal_squares
from arena_games.othello.ordering import is_noisy, priority

__all__ = ["WORDS", "evaluate", "is_noisy", "priority"]

MAX_MOVES = 60
SCALE = 1_200
REDUCE = True
FINITE = True


def setup(state: Words) -> None:
    state[LEGAL] = legal_squares(state[MINE], state[THEIRS])


def has_ended(state: Words) -> bool:
    return not state[LEGAL] and not legal_squares(state[THEIRS], state[MINE])


def moves(state: Words, out: Words) -> int:
    count, squares = 0, state[LEGAL]
    if not squares:
        out[0] = PASS
        return 0 if has_ended(state) else 1
    while squares:
        out[count] = lowest_bit(squares)
        squares &= squares - 1
        count += 1
    return count


def random_move(state: Words, random: int) -> int:
    squares = state[LEGAL]
    for _ in range(shift_right(random, 32) * popcount(squares) >> 32):
        squares &= squares - 1
    return lowest_bit(squares) if squares else PASS


def play(state: Words, move: int, child: Words) -> None:
    mine, theirs = state[MINE], state[THEIRS]
    if 0 <= move < PASS:
        flipped = flips(mine, theirs, move)
        mine, theirs = mine | flipped | 1 << move, theirs ^ flipped
    child[SEAT], child[REVERSIBLE] = 1 - state[SEAT], 0
    child[MINE], child[THEIRS], child[BY_DISCS] = theirs, mine, state[BY_DISCS]
    setup(child)


def outcome(state: Words) -> int:
    if not has_ended(state):
        return ONGOING
    lead = popcount(state[MINE]) - popcount(state[THEIRS])
    result = (lead > 0) - (lead < 0)
    return lead + result * popcount(~(state[MINE] | state[THEIRS])) if state[BY_DISCS] else result


def key(state: Words) -> int:
    return mix(mix(state[MINE]) + state[THEIRS]) ^ -state[SEAT]
