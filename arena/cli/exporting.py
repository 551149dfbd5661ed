"""`export`."""

from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Any, get_args

import click

from arena.cli import flags
from arena.cli.files import output_file
from arena.cli.output import FORMATS, emit
from arena.vocabulary import Table


@flags.command("arena export --table moves --format csv --output moves.csv")
@flags.tournament
@click.option(
    "--table", type=flags.choice(get_args(Table)), default="results", help="[default: results]"
)
@click.option("--output", "-o", type=flags.FILE, help="A file.  [default: standard output]")
@flags.db
@flags.plugins
@click.option("--format", "form", type=flags.choice(FORMATS), default="csv", help="[default: csv]")
def export(
    tournament: str | None, table: Table, output: Path | None, db: Path | None, form: str, **_: Any
) -> None:
    """Write out a table, for other tools.

    Without TOURNAMENT it covers the whole database. Rows are streamed, so size is no object.
    """
    from arena.database import Database

    rows = Database(db).export(table, tournament)
    with ExitStack() as held:
        if output is not None:
            held.enter_context(redirect_stdout(held.enter_context(output_file(output))))
        emit(rows, form)
