"""The `report` command."""

import logging
from collections.abc import Sequence
from pathlib import Path

import click

from arena.cli import flags
from arena.cli.files import output_file
from arena.report import REPLAYS
from arena.text.escaping import printable
from arena.tournament.choices import Method

log = logging.getLogger("arena")


@flags.command("arena report --output standings.html")
@flags.tournament
@click.option("--output", "-o", type=flags.FILE, required=True, help="The page to write.")
@flags.anchor
@click.option(
    "--replays",
    type=int,
    metavar="N",
    default=REPLAYS,
    help=f"The most matches to embed, as far as 10 MB allows.  [default: {REPLAYS}]",
)
@click.option("--anonymous", is_flag=True, help="Show aliases, and no errors or prints.")
@flags.method
@flags.common
def report(
    tournament: str | None,
    output: Path,
    anchor: str | None,
    method: Method | None,
    replays: int,
    anonymous: bool,
    db: Path | None,
    plugins: Sequence[Path],
    **_: object,
) -> None:
    """Write a tournament as one web page, ready to post.

    It holds the standings, a crosstable, replays, charts of the searches and the forfeits, and
    needs no server and no network. TOURNAMENT is an id or a name, by default the latest.
    """
    from arena.report.page import render_report

    with output_file(output) as file:
        page = render_report(
            tournament,
            db=db,
            plugins=plugins,
            anchor=anchor,
            method=method,
            replays=replays,
            anonymous=anonymous,
            progress=True,
        )
        file.write(page)
    if output.suffix.lower() not in ("", ".html", ".htm"):
        log.warning(f"{output} is a web page whatever its name; end the name in .html")
    click.echo(printable(f"wrote {output} ({len(page.encode()) / 1e6:.1f} MB)"), err=True)
