"""The `stats` command."""

from pathlib import Path
from typing import Any

import click

from arena.cli import flags
from arena.cli.output import emit
from arena.cli.tables import Columns, Number, number

STATS: Columns = {
    "agent": "agent",
    "moves": number("moves", ","),
    "nodes": number("nodes", ",.0f"),
    "depth": number("depth", ".1f"),
    "ms": lambda row: Number(f"{row['seconds'] * 1000:,.1f}"),
    "nodes/s": number("nodes_per_second", ",.0f"),
    "cutoffs": number("cutoff_rate", ".0%"),
    "branching": number("branching_factor", ".2f"),
}


@flags.command("arena stats --by phase")
@flags.tournament
@click.option(
    "--by",
    type=flags.choice(["agent", "phase"]),
    default="agent",
    help="A row for each agent, or for each third of its matches.",
)
@flags.common
def stats(tournament: str | None, by: Any, db: Path | None, form: str, **_: object) -> None:
    """Show each agent's search statistics.

    Nodes, depth and time are means for one move. Cutoffs is the share of inner nodes that were
    cut short, and branching the mean of nodes^(1/depth). After `arena review`, blunders is their
    share of the moves that it judged.
    """
    from arena.results.database import Database

    rows = Database(db).stats(tournament, by=by)
    columns = {"agent": "agent", "phase": "phase", **STATS} if by == "phase" else STATS
    if any(row["reviewed"] for row in rows):
        columns = {**columns, "blunders": number("blunder_rate", ".1%")}
    emit(rows, form, columns)
