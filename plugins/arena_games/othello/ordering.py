"""Move ordering for Othello."""

from arena.kernel import Words, popcount
from arena_games.othello.layout import CORNERS, MINE, PASS, THEIRS
from arena_games.othello.moves import flips, legal_squares
from arena_games.squares import around

REPLY, POTENTIAL_REPLY, CORNER_TAKEN = -64, -12, 64
BASE_PRIORITY = -72 * (REPLY + POTENTIAL_REPLY)
"""Keeps a priority above 0, below which quiescence would skip a corner."""


def is_noisy(state: Words, move: int) -> bool:
    return move != PASS and CORNERS >> move & 1 != 0


def priority(state: Words, move: int) -> int:
    """Fastest first: the fewer replies a move leaves, now and later, the sooner it is refuted."""
    if not 0 <= move < PASS:
        return 0
    flipped = flips(state[MINE], state[THEIRS], move)
    mine, theirs = state[MINE] | flipped | 1 << move, state[THEIRS] ^ flipped
    replies = legal_squares(theirs, mine)
    return (
        BASE_PRIORITY
        + REPLY * (popcount(replies) + 2 * popcount(replies & CORNERS))
        + POTENTIAL_REPLY * popcount(around(mine) & ~(mine | theirs))
        + CORNER_TAKEN * is_noisy(state, move)
    )
