"""Rows as a text table. Rich lays it out, and is given no text that it would read as markup."""

import io
import re
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from arena.text.escaping import printable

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
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    lines = _render(filled, room).replace(_BREAK, "").removesuffix("\n").split("\n")
    return "\n".join(line.rstrip() for line in lines)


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


def _render(columns: Sequence[_Column], room: int) -> str:
    from rich.cells import cell_len
    from rich.console import Console
    from rich.rule import Rule
    from rich.table import Table
    from rich.text import Text

    grid = Table.grid(padding=(0, _GAP, 0, 0))
    widest = narrowest = _GAP * (len(columns) - 1)
    for heading, cells, is_numeric in columns:
        width = max(1, *map(cell_len, [heading, *cells]))
        least = width if is_numeric else min(width, max(_NARROWEST, cell_len(heading)))
        grid.add_column(
            justify="right" if is_numeric else "left", no_wrap=least == width, overflow="fold"
        )
        widest, narrowest = widest + width, narrowest + least
    grid.add_row(*(Text(column.heading) for column in columns))
    grid.add_row(*(Rule(characters="-") for _ in columns))
    if widest <= room:  # Nothing wraps, so a column can be one cell, which is far quicker.
        grid.add_row(*(Text("\n".join(column.cells)) for column in columns))
    else:
        for row in zip(*(column.cells for column in columns), strict=True):
            grid.add_row(*(Text(_BETWEEN_OPTIONS.sub(_BREAK, text)) for text in row))
    # Rich would cut numbers to fit, so a table that can't fit runs past the terminal's edge.
    width = min(widest, max(room, narrowest))
    console = Console(file=io.StringIO(), width=width, height=1, legacy_windows=False)
    return "".join(segment.text for segment in console.render(grid))
