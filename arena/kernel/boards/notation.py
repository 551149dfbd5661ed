"""A `BoardGame`'s default move text, position text, drawing and picture."""

import re
from collections.abc import Sequence
from typing import Any

from arena.api.picture import Picture, Shape

MARKS = "xo"
_CELL = r"\.|[xo]\d{0,18}"
_LOST = "lost"


def move_text(move: Any) -> str:
    """`3`, `3,4`, or for nested tuples `3,4>5,6`."""
    if not isinstance(move, tuple):
        return str(move)
    separator = ">" if any(isinstance(part, tuple) for part in move) else ","
    return separator.join(map(move_text, move))


def numbers_in(text: str) -> list[int] | None:
    """The numbers of a move that is written with any brackets, commas and spaces."""
    is_numeric = re.fullmatch(r"[-\d\s,>()\[\]]{1,200}", text)
    return [int(each) for each in re.findall(r"(?<!\d)-?\d+", text)] if is_numeric else None


def cell_text(cell: int) -> str:
    """`.`, `x` and `o` for 0, 1 and -1; `x2` and `o2` for 2 and -2."""
    return MARKS[cell < 0] + (str(abs(cell)) if abs(cell) > 1 else "") if cell else "."


def position_text(rows: Sequence[Sequence[int]], seat: int, has_lost: bool) -> str:
    board = "/".join("".join(map(cell_text, row)) for row in rows)
    return f"{board} {MARKS[seat]} {_LOST}" if has_lost else f"{board} {MARKS[seat]}"


def read_position(text: str, shape: tuple[int, int]) -> tuple[list[list[int]], int, bool]:
    """The cells, the seat to move, and whether it has lost."""
    found = re.fullmatch(rf"((?:{_CELL}|/)+)\s+([xo])(\s+{_LOST})?", text.strip().lower())
    if not found:
        raise ValueError("write rows of x, o and . with / between them, a space, and the mover")
    rows = [[_cell(each) for each in re.findall(_CELL, row)] for row in found[1].split("/")]
    if len(rows) != shape[0] or any(len(row) != shape[1] for row in rows):
        raise ValueError(f"write {shape[0]} rows of {shape[1]} cells")
    return rows, MARKS.index(found[2]), bool(found[3])


def _cell(text: str) -> int:
    return 0 if text == "." else int(text[1:] or 1) * (1 if text[0] == MARKS[0] else -1)


def drawing(rows: Sequence[Sequence[str]]) -> str:
    """The cells, with the indexes of the rows and the columns."""
    lines = [
        ["", *map(str, range(len(rows[0])))],
        *([str(at), *row] for at, row in enumerate(rows)),
    ]
    width = max(len(cell) for line in lines for cell in line)
    return "\n".join(" ".join(cell.rjust(width) for cell in line) for line in lines)


def picture(rows: Sequence[Sequence[str]], marks: Sequence[str], ending: str) -> Picture:
    """`marks` are the cells' texts for the two players' pieces."""

    def shape(text: str) -> Shape:
        if not re.fullmatch(_CELL, text):
            return Shape(text=text)
        fill, ink = ("#1b1b1b", "#fafafa") if text[0] == MARKS[0] else ("#fafafa", "#1b1b1b")
        return Shape("disc", 0.1, 0.1, 0.8, 0.8, fill, text[1:], ink)

    pieces = {text: shape(text) for row in rows for text in row if text != "."}
    down, across = ([*map(str, range(size))] for size in (len(rows), len(rows[0])))
    names = dict(zip(MARKS, ("Black", "White"), strict=True))
    sides = [(names.get(mark, mark), shape(mark).fill) for mark in marks]
    wood = "#dcb877", "#d0a964"
    return Picture.grid(
        rows, pieces, squares=wood, columns=across, rows=down, sides=sides, ending=ending
    )
