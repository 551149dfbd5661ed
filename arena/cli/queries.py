"""The `tournaments`, `history` and `sql` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from arena.cli import flags
from arena.cli.output import emit
from arena.cli.tables import Columns, Number, Row, cell
from arena.results.choices import Outcome
from arena.text.versions import short_version

if TYPE_CHECKING:
    from arena.results.database import Database


@flags.command("arena tournaments")
@flags.common
def tournaments(db: Path | None, form: str, **_: object) -> None:
    """List the tournaments, newest first."""
    columns: Columns = {
        "id": "id",
        "name": "name",
        "game": "game",
        "agents": "agents",
        "matches": _progress,
        "status": "status",
        "started (UTC)": _minute,
    }
    emit(_open(db).tournaments(), form, columns)


@flags.command("arena history --agent alphabeta --outcome loss --since 7d")
@click.option(
    "--agent",
    shell_complete=flags.names_of("agent"),
    help="A label, or a bare name for any options.",
)
@click.option(
    "--opponent", shell_complete=flags.names_of("agent"), help="Another agent in the match."
)
@click.option(
    "--game", shell_complete=flags.names_of("game"), help="A game's text, or its bare name."
)
@click.option("--tournament", help="An id or a name.")
@click.option("--outcome", type=flags.choice(get_args(Outcome)), help="For --agent, or anyone.")
@click.option("--since", metavar="WHEN", help="An age (7d, 12h) or a UTC date (2026-12-01).")
@click.option("--until", metavar="WHEN", help="The same; a date counts to its end.")
@click.option("--version", help="The start of a fingerprint of --agent's code.")
@click.option("--limit", type=int, default=20, metavar="N", help="0 for all.  [default: 20]")
@flags.common
def history(db: Path | None, plugins: object, form: str, limit: int, **filters: Any) -> None:
    """List matches, newest first."""
    columns: Columns = {
        "match": "match",
        "started (UTC)": _minute,
        "game": "game",
        "agents, by seat": lambda row: " v ".join(row["agents"]),
        "result": _result,
    }
    version: Columns = {"version": lambda row: short_version(row["version"])}
    last = version if filters["agent"] else {"plies": "plies"}
    emit(_open(db).history(limit=limit or None, **filters), form, {**columns, **last})


@flags.command('arena sql "SELECT agent, avg(payoff) FROM results GROUP BY agent"')
@click.argument("query")
@flags.common
def sql(query: str, db: Path | None, form: str, **_: object) -> None:
    """Run a read-only SQL query."""
    emit(_open(db).sql(query), form)


def _open(db: Path | None) -> "Database":
    from arena.results.database import Database

    return Database(db)


def _minute(row: Row) -> str:
    return str(row["started_at"][: len("2026-12-01 12:00")])


def _progress(row: Row) -> Number:
    return Number(
        row["matches"] if row["status"] == "finished" else "{matches}/{size}".format(**row)
    )


def _result(row: Row) -> str:
    if row["ending"] == "error":
        return "error"
    result = row.get("outcome") or cell(row["payoffs"])
    return str(result if row["ending"] == "played" else f"{result} ({row['ending']})")
