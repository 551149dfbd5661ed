"""An Othello position as cells: 1 for Black, and -1 for White."""

from arena.kernel import SEAT, Words, popcount
from arena_games.othello.layout import MINE, THEIRS
from arena_games.othello.moves import legal_squares
from arena_games.squares import squares_holding

EVEN_BITS = 0x5555555555555555


def write_cells(state: Words, cells: Words) -> int:
    black, white = (state[THEIRS], state[MINE]) if state[SEAT] else (state[MINE], state[THEIRS])
    # Two bits to a square, as a signed number: 01 for Black and 11 for White.
    for first in range(2):
        pairs = (black | white) >> first & EVEN_BITS | (white >> first & EVEN_BITS) << 1
        for pair in range(32):
            cells[2 * pair + first] = pairs << 62 - 2 * pair >> 62
    return 0


def count_moves(cells: Words, player: int) -> int:
    """A pass does not count."""
    return popcount(
        legal_squares(squares_holding(cells, player, 0), squares_holding(cells, -player, 0))
    )
