"""2048 as a chance kernel, for the compiled searches. It agrees with `Twenty48` to the last bit.

The board is one word. Each cell has four bits, which hold its rank: the tile's logarithm, or 0.

     0  4  8 12        A line is sixteen bits, and so can index a table.
    16 20 24 28        The columns are the rows of the transposed board.
    32 36 40 44
    48 52 56 60        A new tile, as a move, is the bits that it adds to the board.
"""

from itertools import product

from arena import CHANCE
from arena.kernel import SEAT, Words, shift_right
from arena_games.twenty48 import DROP_WEIGHTS, HIGHEST_SCORE, RANKS, Line, line_value, slide

BOARD, SCORE, DROPS, WORDS = range(SEAT + 1, SEAT + 5)
MAX_MOVES = 32
LEFT, RIGHT, UP, DOWN = range(4)

RANK_BITS, LINE_BITS = 4, 16
LINE = (1 << LINE_BITS) - 1
LOW_BITS = 0x1111_1111_1111_1111
"""The lowest bit of each cell."""
HAVE_RIGHT, HAVE_BELOW = 0x0111_0111_0111_0111, 0x0000_1111_1111_1111
"""The cells that have a neighbour on that side."""


def _entry(line: Line) -> int:
    """From the low end: the line slid to its start, slid to its end, and the points scored."""
    (to_start, points), (to_end, _) = slide.__wrapped__(line, False), slide.__wrapped__(line, True)
    ranks = [RANKS.get(tile, 0) for tile in to_start + to_end]
    return points << 2 * LINE_BITS | sum(rank << RANK_BITS * at for at, rank in enumerate(ranks))


_LINES = [line[::-1] for line in product(RANKS, repeat=4)]
SLIDES = [_entry(line) for line in _LINES]
LINE_VALUES = [line_value.__wrapped__(line) for line in _LINES]


def transposed(board: int) -> int:
    """Swap cells within each block of two by two, and then swap two of the blocks."""
    swapped = (board ^ board >> 12) & 0x0000_F0F0_0000_F0F0
    board ^= swapped | swapped << 12
    swapped = (board ^ board >> 24) & 0x0000_0000_FF00_FF00
    return board ^ (swapped | swapped << 24)


def occupied(board: int) -> int:
    """The lowest bit of each cell that is not 0."""
    board |= board >> 2
    return (board | board >> 1) & LOW_BITS


def can_slide(board: int, step: int, firsts: int) -> tuple[bool, bool]:
    """Whether a tile can move backwards, and forwards, between `firsts` and the cells `step` on."""
    tiles = occupied(board)
    here, there = tiles & firsts, shift_right(tiles, step) & firsts
    pairs = here & ~occupied(board ^ shift_right(board, step))
    return pairs | there & ~here != 0, pairs | here & ~there != 0


def moves(state: Words, out: Words) -> int:
    board, count = state[BOARD], 0
    if state[DROPS]:
        empty = ~occupied(board) & LOW_BITS
        while empty:
            two = empty & -empty
            out[count], out[count + 1] = two, two << 1
            count, empty = count + 2, empty ^ two
        return count
    left, right = can_slide(board, RANK_BITS, HAVE_RIGHT)
    up, down = can_slide(board, LINE_BITS, HAVE_BELOW)
    for move, is_legal in enumerate((left, right, up, down)):
        out[count] = move
        count += is_legal
    return count


def weight(state: Words, outcome: int) -> int:
    return DROP_WEIGHTS[0] if outcome & LOW_BITS else DROP_WEIGHTS[1]


def play(state: Words, move: int, child: Words) -> None:
    board, score, drops = state[BOARD], state[SCORE], state[DROPS]
    if drops:
        board, drops = board | move, drops - 1
    else:
        lines, slid = transposed(board) if move >= UP else board, 0
        for place in range(0, 64, LINE_BITS):
            entry = SLIDES[lines >> place & LINE]
            slid |= (entry >> LINE_BITS * (move & 1) & LINE) << place
            score += entry >> 2 * LINE_BITS
        board, drops = transposed(slid) if move >= UP else slid, 1
    child[SEAT] = CHANCE if drops else 0
    child[BOARD], child[SCORE], child[DROPS] = board, score, drops


def is_over(state: Words) -> bool:
    board = state[BOARD]
    return occupied(board) == LOW_BITS and not (
        can_slide(board, RANK_BITS, HAVE_RIGHT)[0] or can_slide(board, LINE_BITS, HAVE_BELOW)[0]
    )


def payoff(state: Words, seat: int) -> float:
    return state[SCORE]


def evaluate(state: Words, seat: int) -> float:
    to_come = 0.0
    for lines in (state[BOARD], transposed(state[BOARD])):
        for place in range(0, 64, LINE_BITS):
            to_come += LINE_VALUES[lines >> place & LINE]
    return min(state[SCORE] + max(to_come, 1.0), HIGHEST_SCORE - 1.0)
