"""An Othello position as cells: 1 for Black, and -1 for White."""

from arena.kernel import SEAT, Words, popcount
from arena_games.othello.layout import MINE, THEIRS
from arena_games.othello.moves import legal_squares
from arena_games.squares import squares_holding


def write_cells(state: Words, cells: Words) -> int:
    black, white = (THEIRS, MINE) if state[SEAT] else (MINE, THEIRS)
    for square in range(64):
        cells[square] = (state[black] >> square & 1) - (state[white] >> square & 1)
    return 0


def count_moves(cells: Words, player: int) -> int:
    """A pass does not count."""
    return popcount(
        legal_squares(squares_holding(cells, player, 0), squares_holding(cells, -player, 0))
    )
