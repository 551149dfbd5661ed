"""The board of eight by eight that Othello, checkers and chess share.

A square is `8 * row + column`, and a set of squares is a word with those bits set.
"""

from collections.abc import Iterable, Mapping, Sequence

from arena.kernel import Words, lowest_bit, shift_right, swap_bytes

Step = tuple[int, int]
"""An offset in columns and in rows."""

LETTERS, DIGITS = "abcdefgh", "12345678"
NAMES = tuple(letter + digit for digit in DIGITS for letter in LETTERS)

RISING: tuple[Step, ...] = ((1, 0), (0, 1), (1, 1), (-1, 1))
"""The steps to a higher bit: along a row, a column and the two diagonals."""
FALLING: tuple[Step, ...] = tuple((-right, -onwards) for right, onwards in RISING)

ROW_1, ROW_2, ROW_3, ROW_4, ROW_5, ROW_6, ROW_7, ROW_8 = (0xFF << 8 * row for row in range(8))
COLUMN_A = 0x0101010101010101
COLUMN_H = COLUMN_A << 7
MIRROR = 56
"""Exclusive or with this reverses a square's row, as `swap_bytes` does for a whole set."""


def ray(square: int, step: Step) -> list[int]:
    """The squares from the next one to the edge."""
    column, row = square % 8 + step[0], square // 8 + step[1]
    if not (0 <= column < 8 and 0 <= row < 8):
        return []
    return [8 * row + column, *ray(8 * row + column, step)]


def beside(squares: int) -> int:
    return (squares & ~COLUMN_H) << 1 | shift_right(squares & ~COLUMN_A, 1)


def around(squares: int) -> int:
    """These squares and their neighbours."""
    squares |= beside(squares)
    return squares | squares << 8 | shift_right(squares, 8)


def bits_of(squares: Iterable[int]) -> int:
    return sum(1 << square for square in squares)


def squares_of(bits: int) -> list[int]:
    return [square for square in range(64) if bits >> square & 1]


def rows_of(marks: Mapping[str, int]) -> list[str]:
    """The board from square 0 on, with each mark on its set of squares and `.` elsewhere."""
    cells = ["."] * 64
    for mark, bits in marks.items():
        while bits:
            square = bits.bit_length() - 1
            cells[square] = mark
            bits ^= 1 << square
    text = "".join(cells)
    return [text[first : first + 8] for first in range(0, 64, 8)]


def labelled(rows: Sequence[str], digits: str) -> str:
    """A board as lines of text, with digits down the side and letters below."""
    lines = [f"{digit}  {' '.join(row)}" for digit, row in zip(digits, rows, strict=True)]
    return "\n".join([*lines, f"   {' '.join(LETTERS)}"])


def clear_cells(cells: Words) -> None:
    for cell in range(64):
        cells[cell] = 0


def mark_cells(cells: Words, squares: int, mirror: int, mark: int) -> None:
    """Put a mark in the cells of these squares. `mirror` is 0 or `MIRROR`."""
    while squares:
        cells[lowest_bit(squares) ^ mirror] = mark
        squares &= squares - 1


def squares_holding(cells: Words, mark: int, mirror: int) -> int:
    squares = 0
    for cell in range(64):
        squares |= (cells[cell] == mark) << cell
    return swap_bytes(squares) if mirror else squares
