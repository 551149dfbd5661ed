"""Rows as a text table. Rich lays it out, and is given no text that it would read as markup."""

import io
import re
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from arena.text.escaping import printable

if TYPE_CHECKING:
    from rich.console import Console

Row = Mapping[str, Any]
Columns = Mapping[str, str | Callable[[Row], Any]]
"""A table's headings, each with the key or the function that fills its column."""

_GAP = 2
_NARROWEST = 8
_BETWEEN_OPTIONS = re.compile(r"(?<=[,:])(?=[^\W\d])")
_BREAK = "\x1f"  # White space with no width, so a line may wrap there. `printable` lets none in.


class Number(str):
    """A number that is already formatted, and is still aligned to the right."""

    __slots__ = ()


class _Column(NamedTuple):
    heading: str
    cells: list[str]
    is_numeric: bool


def table(rows: Sequence[Row], columns: Columns | None = None) -> str:
    """Numbers are aligned to the right. Text is wrapped only to fit a terminal."""
    filled = []
    for heading, source in (columns or {key: key for key in rows[0]}).items():
        values = [row[source] if isinstance(source, str) else source(row) for row in rows]
        cells = [cell(value).strip() for value in values]
        filled.append(_Column(printable(heading), cells, all(map(_is_numeric, values))))
    if sys.stdout.isatty():
        filled = _wrapped(filled, shutil.get_terminal_size().columns)
    return "\n".join(_lines(filled))


def number(key: str, form: str) -> Callable[[Row], Number]:
    """A column that shows each row's `key` in the format `form`."""
    return lambda row: Number("-" if row[key] is None else format(row[key], form))


def cell(value: Any) -> str:
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.5g}"
    if isinstance(value, list | tuple):
        return " ".join(map(cell, value))
    return printable(str(value))


def _is_numeric(value: Any) -> bool:
    return value is None or (
        isinstance(value, int | float | Number) and not isinstance(value, bool)
    )


def _wrapped(columns: list[_Column], room: int) -> list[_Column]:
    """The columns with their text wrapped to fit `room`, and so with a cell for each line."""
    from rich.cells import cell_len
    from rich.text import Text

    # The rule of a table of the widest cells shows the width that Rich gives each column.
    widest = [column._replace(cells=[max(column.cells, key=cell_len)]) for column in columns]
    rule = _lines(widest, room)[1]
    widths = [len(dashes) for dashes in rule.split()]
    console = _console(room)

    @cache
    def wrap(text: str, width: int) -> list[str]:
        if cell_len(text) <= width:
            return [text]
        lines = Text(_BETWEEN_OPTIONS.sub(_BREAK, text)).wrap(console, width, overflow="fold")
        return [line.plain.replace(_BREAK, "").strip() for line in lines]

    rows = zip(*(column.cells for column in columns), strict=True)
    lines = [line for row in rows for line in zip_longest(*map(wrap, row, widths), fillvalue="")]
    return [
        column._replace(cells=list(cells))
        for column, cells in zip(columns, zip(*lines, strict=True), strict=True)
    ]


def _lines(columns: Sequence[_Column], room: int = sys.maxsize) -> list[str]:
    """The headings, a rule and the rows. Rich is slow for each cell, so a column is one cell."""
    from rich.cells import cell_len
    from rich.rule import Rule
    from rich.table import Table
    from rich.text import Text

    grid = Table.grid(padding=(0, _GAP, 0, 0))
    widest = narrowest = _GAP * (len(columns) - 1)
    for heading, cells, is_numeric in columns:
        width = max(1, *map(cell_len, [heading, *cells]))
        least = width if is_numeric else min(width, max(_NARROWEST, cell_len(heading)))
        grid.add_column(
            justify="right" if is_numeric else "left", no_wrap=least == width, min_width=least
        )
        widest, narrowest = widest + width, narrowest + least
    grid.add_row(*(Text(column.heading, no_wrap=True) for column in columns))
    grid.add_row(*(Rule(characters="-") for _ in columns))
    grid.add_row(*(Text("\n".join(column.cells)) for column in columns))
    # Rich would cut numbers to fit, so a table that can't fit runs past the terminal's edge.
    segments = _console(min(widest, max(room, narrowest))).render(grid)
    text = "".join(segment.text for segment in segments)
    return [line.rstrip() for line in text.removesuffix("\n").split("\n")]


def _console(width: int) -> "Console":
    from rich.console import Console

    return Console(file=io.StringIO(), width=width, height=1, legacy_windows=False)
