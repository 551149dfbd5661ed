"""Which Othello moves to try first."""

from arena.kernel import Words, popcount
from arena_games.othello.layout import CORNERS, MINE, PASS, THEIRS
from arena_games.othello.moves import flips, legal_squares
from arena_games.squares import around

REPLY, OPENING, CORNER_TAKEN = -64, -12, 64
MOST_HARM = -72 * (REPLY + OPENING)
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
        MOST_HARM
        + REPLY * (popcount(replies) + 2 * popcount(replies & CORNERS))
        + OPENING * popcount(around(mine) & ~(mine | theirs))
        + CORNER_TAKEN * is_noisy(state, move)
    )
