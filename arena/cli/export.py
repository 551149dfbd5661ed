"""The `export` command."""

import logging
import sys
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext, redirect_stdout
from pathlib import Path
from typing import get_args

import click

from arena.api.errors import UsageError, suggest
from arena.cli import flags
from arena.cli.files import output_file
from arena.cli.output import emit
from arena.results.choices import Table
from arena.text.escaping import printable
from arena.tournament.choices import OUTPUT_FORMATS

log = logging.getLogger("arena")


@flags.command(
    "arena export --table moves --output moves.csv\narena export 3 --format pgn\n"
    "arena export 3 --format npz --output games.npz"
)
@flags.tournament
@click.option("--table", type=flags.choice(get_args(Table)), help="[default: results]")
@click.option("--output", "-o", type=flags.FILE, help="A file.  [default: standard output]")
@flags.db
@flags.plugins
@click.option(
    "--format",
    "form",
    metavar="NAME",
    help=f"{', '.join(OUTPUT_FORMATS)}, npz, or a plugin's format for whole matches.  "
    "[default: the file's suffix, or csv]",
)
def export(
    tournament: str | None,
    table: Table | None,
    output: Path | None,
    db: Path | None,
    form: str | None,
    plugins: Sequence[Path],
) -> None:
    """Write out a table or whole matches, for other tools.

    Without TOURNAMENT it covers the whole database. Rows are streamed, so any size fits in memory.
    """
    from arena.results.database import Database
    from arena.results.transcripts import export_formats, export_matches

    of_plugins = export_formats()
    known = [*OUTPUT_FORMATS, "npz", *of_plugins]
    suffix = output.suffix[1:].lower() if output else None
    if suffix and not form and suffix not in known:
        log.warning(
            f"there is no format {suffix!r}, so {output} is plain CSV; "
            f"--format takes {', '.join(known)}"
        )
    form = (form or (suffix if suffix in known else None) or "csv").lower()
    if form not in known:
        raise UsageError(f"there is no format {form[:60]!r}", hint=suggest(form, known))
    if table and form not in OUTPUT_FORMATS:
        raise UsageError(f"{form} holds whole matches", hint="drop --table")
    if form == "npz" and form not in of_plugins:  # A plugin may have had this name first.
        from arena.results.training import export_npz

        if output is None and sys.stdout.isatty():
            raise UsageError("npz is no text", hint="name a file with --output")
        target = output_file(output) if output else nullcontext(sys.stdout)
        with target as file, redirect_stdout(sys.stderr):  # A game may print.
            export_npz(file.buffer, tournament, db=db, plugins=plugins)
        return
    with ExitStack() as held:
        if output is not None:
            held.enter_context(redirect_stdout(held.enter_context(output_file(output))))
        if form in OUTPUT_FORMATS:
            emit(Database(db).export(table or "results", tournament), form)
        else:
            for text in export_matches(form, tournament, db=db):
                sys.stdout.write(printable(text, lines=True))
