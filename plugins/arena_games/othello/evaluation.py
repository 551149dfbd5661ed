"""The evaluation of Othello, in hundredths of a disc."""

from arena.kernel import Words, popcount, shift_right
from arena_games.othello.layout import CORNERS, LEGAL, MINE, THEIRS
from arena_games.othello.moves import legal_squares
from arena_games.squares import COLUMN_A, COLUMN_H, ROW_1, ROW_8, around, beside

ROWS, COLUMNS = ROW_1 | ROW_8, COLUMN_A | COLUMN_H
EDGES, EVERYWHERE = ROWS | COLUMNS, -1

# Each term's weight on an empty board and on a full one; in between they are blended. They are
# rounded from a least-squares fit to the final scores of 4,000 games that `pvs` played itself.
# Neither those games nor the script was kept, so the fit can't be repeated to the digit.
MOBILITY = (-105, 240)
SAFE_MOBILITY = (120, -60)
EMPTY_NEIGHBOURS = (-125, 135)
FRONTIER = (-20, -185)
CORNER = (2550, -85)
CORNER_IN_REACH = (775, 250)
X_SQUARE = (-1700, 205)
C_SQUARE = (-15, -120)
STABLE = (225, 55)
DISC = (-95, 80)
PARITY = (40, 160)


def evaluate(state: Words) -> int:
    mine, theirs = state[MINE], state[THEIRS]
    discs, empty = popcount(mine | theirs), ~(mine | theirs)
    my_moves, their_moves = state[LEGAL], legal_squares(theirs, mine)
    total = (
        blend(MOBILITY, discs) * lead(my_moves, their_moves, EVERYWHERE)
        + blend(EMPTY_NEIGHBOURS, discs) * lead(around(mine), around(theirs), empty)
        + blend(FRONTIER, discs) * lead(mine, theirs, around(empty))
        + blend(DISC, discs) * lead(mine, theirs, EVERYWHERE)
        + blend(PARITY, discs) * (1 if discs & 1 else -1)
    )
    risky = around(CORNERS & empty)
    total += (
        blend(SAFE_MOBILITY, discs) * lead(my_moves, their_moves, ~risky)
        + blend(CORNER_IN_REACH, discs) * lead(my_moves, their_moves, CORNERS)
        + blend(X_SQUARE, discs) * lead(mine, theirs, risky & ~EDGES)
        + blend(C_SQUARE, discs) * lead(mine, theirs, risky & EDGES)
    )
    if CORNERS & ~empty:
        total += blend(CORNER, discs) * lead(mine, theirs, CORNERS)
        total += blend(STABLE, discs) * lead(stable_discs(mine), stable_discs(theirs), EDGES)
    return total // 64


def lead(mine: int, theirs: int, squares: int) -> int:
    """How many more of these squares are among mine than among theirs."""
    return popcount(mine & squares) - popcount(theirs & squares)


def blend(weights: tuple[int, int], discs: int) -> int:
    return weights[0] * (64 - discs) + weights[1] * discs


def stable_discs(discs: int) -> int:
    """The discs joined to a corner along an edge, which can never be flipped."""
    found, grown = 0, discs & CORNERS
    while grown != found:
        found = grown
        grown |= discs & (beside(found) & ROWS | (found << 8 | shift_right(found, 8)) & COLUMNS)
    return found
