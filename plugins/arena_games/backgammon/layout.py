"""A backgammon state in words, and ways to read a side's checkers. Compiled: see `arena.kernel`.

A side is 26 counts of checkers, in its own numbering: off the board, points 1 to 24, the bar. A
checker moves down the numbers, and one side's point p is the other's 25 - p. Each count is a byte,
so a side fills four words. A mask has bit p for place p.
"""

from arena.kernel import SEAT, Words, shift_right

OFF, BAR = 0, 25
PLACES = 26
HOME = 6
CHECKERS = 15
POINTS = (1 << BAR) - 2
"""The mask of points 1 to 24."""

SIDE_WORDS = 4
MOVER, HIGH, LOW, OWN = range(SEAT + 1, SEAT + 5)
"""The seat on roll, its dice, and its side. The dice are 0 before the roll."""
OTHER = OWN + SIDE_WORDS
OPENING = OTHER + SIDE_WORDS
WORDS = OPENING + 1

EACH_BYTE = 0x0101_0101_0101_0101


def count_at(side: Words, place: int) -> int:
    return side[place >> 3] >> 8 * (place & 7) & 0xFF


def add_at(side: Words, place: int, checkers: int) -> None:
    side[place >> 3] += checkers << 8 * (place & 7)


def places_with(side: Words, least: int) -> int:
    """The mask of the places, short of off the board, with at least so many checkers."""
    mask = 0
    for word in range(SIDE_WORDS):
        enough = side[word] + (0x10 - least) * EACH_BYTE >> 4 & EACH_BYTE
        mask |= shift_right(enough * 0x0102_0408_1020_4080, 56) << 8 * word  # Gathers 8 bits.
    return mask & ~(1 << OFF)


def checkers_in(word: int) -> int:
    """The sum of a word's counts."""
    return word * EACH_BYTE >> 56
