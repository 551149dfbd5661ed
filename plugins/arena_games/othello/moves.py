"""Where an Othello disc may go, and what it flips."""

from arena.kernel import highest_bit, shift_right
from arena_games.squares import COLUMN_A, COLUMN_H, FALLING, RISING, bits_of, ray

INNER_COLUMNS = ~(COLUMN_A | COLUMN_H)
ABOVE = [[bits_of(ray(square, step)) for step in RISING] for square in range(64)]
BELOW = [[bits_of(ray(square, step)) for step in FALLING] for square in range(64)]


def legal_squares(mine: int, theirs: int) -> int:
    # A disc on a side can't be flipped across it, so leaving those out stops any wrapping round.
    inner = theirs & INNER_COLUMNS
    ends = beyond(mine, inner, 1) | beyond(mine, theirs, 8)
    return (ends | beyond(mine, inner, 7) | beyond(mine, inner, 9)) & ~(mine | theirs)


def beyond(mine: int, theirs: int, step: int) -> int:
    """The squares just past a run of their discs that starts at one of mine, either way."""
    up, down = theirs & mine << step, theirs & shift_right(mine, step)
    up |= theirs & up << step
    down |= theirs & shift_right(down, step)
    pairs = theirs & theirs << step
    for _ in range(2):  # Two discs at a time, up to the longest run of six.
        up |= pairs & up << 2 * step
        down |= shift_right(pairs, step) & shift_right(down, 2 * step)
    return up << step | shift_right(down, step)


def flips(mine: int, theirs: int, square: int) -> int:
    """Along each ray, the discs before the first square that is not theirs, if that is mine."""
    flipped = 0
    for line in range(4):
        above, below = ABOVE[square][line], BELOW[square][line]
        stops = above & ~theirs
        stop = stops & -stops & mine
        flipped |= above & stop - 1 if stop else 0
        stop = 1 << highest_bit(below & ~theirs | 1) & below & mine
        flipped |= below & -stop << 1
    return flipped
