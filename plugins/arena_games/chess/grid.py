"""A chess position as cells, from rank 8 down: White is positive, and 1 to 6 are pawn to king."""

from arena.kernel import SEAT, Words, popcount, scratch
from arena_games.chess.kernel import setup
from arena_games.chess.layout import KING, MINE, PAWN, THEIRS, WORDS
from arena_games.chess.moves import moves
from arena_games.squares import MIRROR, ROW_1, ROW_8, clear_cells, mark_cells

ROOM = 64 * 27
"""For the moves of any board at all: no piece has more than 27."""


def write_cells(state: Words, cells: Words) -> int:
    sign, mirror = 1 - 2 * state[SEAT], MIRROR * (1 - state[SEAT])
    clear_cells(cells)
    for kind in range(PAWN, KING + 1):
        mark_cells(cells, state[kind] & state[MINE], mirror, sign * (kind - PAWN + 1))
        mark_cells(cells, state[kind] & state[THEIRS], mirror, -sign * (kind - PAWN + 1))
    return 0


def count_moves(cells: Words, player: int) -> int:
    """Cells don't show the right to castle or to take en passant, so those moves don't count."""
    state, mirror = scratch(WORDS), MIRROR * (player > 0)
    for word in range(WORDS):
        state[word] = 0
    for cell in range(64):
        kind, square = PAWN + abs(cells[cell]) - 1, 1 << (cell ^ mirror)
        if PAWN <= kind <= KING and not (kind == PAWN and square & (ROW_1 | ROW_8)):
            state[kind] |= square
            state[MINE if cells[cell] * player > 0 else THEIRS] |= square
    if popcount(state[KING] & state[MINE]) != 1:
        return 0
    setup(state)
    return moves(state, scratch(ROOM))
