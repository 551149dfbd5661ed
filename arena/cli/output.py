"""Rows as a table, JSON, JSON Lines or CSV. Users' text stays text in each."""

import csv
import json
import math
import sys
import textwrap
from collections.abc import Iterable
from contextlib import redirect_stdout
from itertools import chain, islice
from typing import Any

import click

from arena.cli.tables import Columns, Row, table
from arena.text.escaping import printable

WIDTH = 80

_PAGE = 2_000  # A table is laid out a page at a time, so that a long one needs little memory.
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
    stream.flush()


def say(text: str) -> None:
    """Print a paragraph, wrapped between words."""
    print(textwrap.fill(printable(text), WIDTH, break_on_hyphens=False, break_long_words=False))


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
