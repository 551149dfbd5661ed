"""A checkers position as cells: Black is positive, a man is 1 and a king is 2."""

from arena.kernel import REVERSIBLE, SEAT, Words, scratch
from arena_games.checkers.kernel import MAX_MOVES
from arena_games.checkers.layout import KINGS, MINE, THEIRS, WORDS
from arena_games.checkers.moves import moves
from arena_games.squares import MIRROR, clear_cells, mark_cells, squares_holding

MAN, KING = 1, 2
DARK_SQUARES = 0x55AA55AA55AA55AA


def write_cells(state: Words, cells: Words) -> int:
    sign, mirror = 1 - 2 * state[SEAT], MIRROR * state[SEAT]
    clear_cells(cells)
    for side, mark in ((state[MINE], sign), (state[THEIRS], -sign)):
        mark_cells(cells, side & ~state[KINGS], mirror, mark * MAN)
        mark_cells(cells, side & state[KINGS], mirror, mark * KING)
    return 0


def count_moves(cells: Words, player: int) -> int:
    """Where a capture is compulsory, only the captures count."""
    state, mirror = scratch(WORDS), MIRROR * (player < 0)
    dark = ~DARK_SQUARES if mirror else DARK_SQUARES
    my_kings = squares_holding(cells, player * KING, mirror)
    their_kings = squares_holding(cells, -player * KING, mirror)
    state[SEAT], state[REVERSIBLE], state[KINGS] = player < 0, 0, (my_kings | their_kings) & dark
    state[MINE] = (my_kings | squares_holding(cells, player * MAN, mirror)) & dark
    state[THEIRS] = (their_kings | squares_holding(cells, -player * MAN, mirror)) & dark
    return moves(state, scratch(MAX_MOVES))
