"""Rows as a table, JSON, JSON Lines or CSV. Users' text stays text in each."""

import csv
import json
import math
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from itertools import chain, islice
from typing import Any

import click

from arena.text.escaping import printable

Row = Mapping[str, Any]
Columns = Mapping[str, str | Callable[[Row], Any]]
"""A table's headings, each with the key or the function that fills its column."""


_PAGE = 2_000  # A table is laid out a page at a time, so that a long one needs little memory.
_NARROWEST = 8
_GAP = 2
_WIDTH = 80
_RESULTS = "arena.results"


def reserve_output(context: click.Context, _: click.Parameter, form: str) -> str:
    """Where a program will read the output, what a game prints goes to standard error."""
    if form != "table" and not context.resilient_parsing:
        context.meta[_RESULTS] = sys.stdout
        context.with_resource(redirect_stdout(sys.stderr))
    return form


def emit(rows: Iterable[Row], form: str, columns: Columns | None = None) -> None:
    """Print rows as they come. `columns` shapes a table; the other forms hold every key."""
    pending = iter(rows)
    first = list(islice(pending, 1))  # An error comes before any output.
    pending = chain(first, pending)
    stream = click.get_current_context().meta.get(_RESULTS) or sys.stdout
    if form == "json":
        for count, row in enumerate(pending):
            stream.write(f"{',' if count else '['}\n  {_json(row)}")
        print("\n]" if first else "[]", file=stream)
    elif form == "jsonl":
        stream.writelines(f"{_json(row)}\n" for row in pending)
    elif form == "csv" and first:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(map(_csv_cell, first[0]))
        writer.writerows(map(_csv_cell, row.values()) for row in pending)
    elif form == "table":
        if not first:
            print("(none)")
        while page := list(islice(pending, _PAGE)):
            print(table(page, columns))


def table(rows: Sequence[Row], columns: Columns | None = None) -> str:
    """Numbers go to the right. In a terminal, the widest text is wrapped until the table fits."""
    from tabulate import tabulate

    columns = columns or {key: key for key in rows[0]}
    values = [[row[c] if isinstance(c, str) else c(row) for row in rows] for c in columns.values()]
    is_numeric = [all(map(_is_numeric, column)) for column in values]
    cells = [[cell(value) for value in column] for column in values]
    headings = [printable(heading) for heading in columns]
    widths = [max(map(len, [head, *column])) for head, column in zip(headings, cells, strict=True)]
    for index, width in _narrowed(widths, is_numeric, headings).items():
        cells[index] = [_Wrapper(width).fill(text) for text in cells[index]]
    rule = ["-" * max(len(line) for text in (head, *column) for line in text.split("\n"))
            for head, column in zip(headings, cells, strict=True)]  # fmt: skip
    # As rows, since tabulate pads real headings by two more columns than 80 can spare.
    return tabulate(
        [headings, rule, *zip(*cells, strict=True)],
        tablefmt="plain",
        colalign=["right" if numeric else "left" for numeric in is_numeric],
        disable_numparse=True,
    )


def say(text: str) -> None:
    """Print a paragraph, wrapped between words."""
    print(textwrap.fill(printable(text), _WIDTH, break_on_hyphens=False, break_long_words=False))


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


class Number(str):
    """A number that is already formatted, and still goes to the right."""

    __slots__ = ()


def number(key: str, form: str) -> Callable[[Row], Number]:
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


def _narrowed(widths: list[int], is_numeric: list[bool], headings: list[str]) -> dict[int, int]:
    """New widths for the columns that must give way. Output to a file or a pipe is never cut."""
    if not sys.stdout.isatty():
        return {}
    narrowed: dict[int, int] = {}
    room = shutil.get_terminal_size().columns - _GAP * (len(widths) - 1)
    floors = {i: max(_NARROWEST, len(head)) for i, head in enumerate(headings) if not is_numeric[i]}
    widths = [min(width, max(room, floors.get(i, width))) for i, width in enumerate(widths)]
    while sum(widths) > room and (slack := [i for i in floors if widths[i] > floors[i]]):
        widest = max(slack, key=widths.__getitem__)
        narrowed[widest] = widths[widest] = widths[widest] - 1
    return narrowed


class _Wrapper(textwrap.TextWrapper):
    """Breaks a label between its options, before it would break a word."""

    wordsep_re = re.compile(r"(\s+|(?<=[,:])(?=[^\W\d]))")


def _json(row: Row) -> str:
    """ASCII only, so no control character gets through; JSON has no infinity, so that is null."""
    finite = {
        key: None if isinstance(value, float) and not math.isfinite(value) else value
        for key, value in row.items()
    }
    return json.dumps(finite)


def _csv_cell(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, list | tuple | dict):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    text = printable(value, lines=True)
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith("\t")
    return f"'{text}" if is_formula else text
