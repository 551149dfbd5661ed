"""The evaluation of checkers, in hundredths of a man, and its move ordering."""

from arena.kernel import Words, popcount, swap_bytes
from arena_games.checkers.layout import KINGS, MINE, THEIRS, jumps_of, origin_of, step_of
from arena_games.checkers.moves import before
from arena_games.squares import COLUMN_A, COLUMN_H, ROW_1, ROW_5, ROW_6, ROW_7, ROW_8, around

CENTRE = 0x00003C3C3C3C0000
SIDES = COLUMN_A | COLUMN_H
RIM = SIDES | ROW_1 | ROW_8
DOUBLE_CORNERS = 0x4281000000008142
"""The double corners as both sides see them. The bits on light squares never hold a piece."""

MAN, KING = 100, 135
BACK_ROW, CENTRAL, ADVANCED, RUNAWAY, FREE_STEP, KING_ON_RIM = 9, 4, 3, 14, 2, -6
TRADING, REMOTE, SHELTERED = 3, -5, -25
JUMP, CROWNING, EXPOSED = 1_000, 500, -40


def evaluate(state: Words) -> int:
    mine, theirs, kings = state[MINE], state[THEIRS], state[KINGS]
    score = material(mine, kings) - material(theirs, kings) + positional(mine, theirs, kings)
    score -= positional(swap_bytes(theirs), swap_bytes(mine), swap_bytes(kings))
    # The side with more pieces wants exchanges, and must go and force them.
    extra = popcount(mine) - popcount(theirs)
    score += TRADING * extra * (24 - popcount(mine | theirs))
    if extra > 0:
        return score + pursuit(mine & kings, theirs)
    return score - pursuit(theirs & kings, mine) if extra else score


def material(pieces: int, kings: int) -> int:
    return MAN * popcount(pieces & ~kings) + KING * popcount(pieces & kings)


def ahead(squares: int) -> int:
    return before(squares, 2) | before(squares, 3)


def behind(squares: int) -> int:
    return before(squares, 0) | before(squares, 1)


def positional(own: int, other: int, kings: int) -> int:
    men, empty = own & ~kings, ~(own | other)
    free = empty & ~(behind(other) | ahead(other & kings))
    runways = behind(free & ROW_8)
    runways |= behind(runways & free)
    return (
        (BACK_ROW * popcount(men & ROW_1) if other & ~kings else 0)
        + CENTRAL * popcount(own & CENTRE)
        + ADVANCED * (popcount(men & (ROW_5 | ROW_6 | ROW_7)) + popcount(men & (ROW_6 | ROW_7)))
        + RUNAWAY * popcount(men & runways)
        + FREE_STEP * popcount((ahead(own) | behind(own & kings)) & free)
        + KING_ON_RIM * popcount(own & kings & RIM)
    )


def pursuit(kings: int, targets: int) -> int:
    """The endgame term: kings should come within two squares, and clear the double corners."""
    total, reach = SHELTERED * popcount(targets & DOUBLE_CORNERS), around(around(targets))
    while targets and kings & ~reach:
        total += REMOTE * popcount(kings & ~reach)
        reach = around(reach)
    return total if kings else 0


def crowns(state: Words, move: int) -> bool:
    """Whether a plain step makes a king."""
    return 1 << origin_of(move) & ROW_7 & ~state[KINGS] != 0


def is_noisy(state: Words, move: int) -> bool:
    return jumps_of(move) > 0 or crowns(state, move)


def priority(state: Words, move: int) -> int:
    if is_noisy(state, move):
        return JUMP * jumps_of(move) + CROWNING * crowns(state, move)
    origin, target = 1 << origin_of(move), 1 << origin_of(move) + step_of(move, 0)
    return (
        CENTRAL * (popcount(target & CENTRE) - popcount(origin & CENTRE))
        - BACK_ROW * popcount(origin & ROW_1 & ~state[KINGS])
        + EXPOSED * popcount(target & behind(state[THEIRS]) & ~SIDES)
    )
