"""`run`, `resume` and `verify`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from arena.cli import flags
from arena.cli.output import emit


@flags.command("arena run connect4 random greedy alphabeta:depth=4 --rounds 10")
@flags.game
@click.argument("agents", nargs=-1, metavar="AGENT...", shell_complete=flags.names_of("agent"))
@click.option("--rounds", type=int, metavar="N", help="Times through the schedule.  [default: 1]")
@click.option("--all", is_flag=True, default=None, help="Enter every agent under --plugins.")
@click.option("--name", help="A name to find the tournament by.")
@flags.seed
@click.option("--gauntlet", metavar="AGENT", help="Play only this agent against the others.")
@click.option("--sample", type=int, metavar="N", help="Play only N groups a round, chosen evenly.")
@click.option("--opening-plies", type=int, metavar="N", help="The length of the random openings.")
@click.option("--max-plies", type=int, metavar="N", help="Draw a match that gets this long.")
@flags.all_limits
@flags.isolation
@flags.jobs
@flags.cluster
@flags.common
def run(db: Path | None, jobs: int | None, cluster: str | None, form: str, **given: Any) -> int:
    """Play a tournament: every pairing in every seating.

    Each round has one opening and one set of dice, which all its matches share.
    """
    from arena.cli.summary import summarise
    from arena.tournament import runner
    from arena.tournament.plan import Plan

    limits = flags.take_limits(given)
    plan = Plan(limits=limits, **{key: value for key, value in given.items() if value is not None})
    return summarise(db, runner.run(plan, db=db, jobs=jobs, cluster=cluster, progress=True), form)


@flags.command("arena resume 3")
@flags.tournament
@click.option("--allow-changes", is_flag=True, help="Go on though some code has changed.")
@flags.jobs
@flags.cluster
@flags.common
def resume(tournament: str | None, db: Path | None, form: str, **terms: Any) -> int:
    """Finish a tournament that was interrupted.

    TOURNAMENT is an id or a name, by default the latest. Give --plugins only if its drop-ins
    have moved.
    """
    from arena.cli.summary import summarise
    from arena.tournament import runner

    return summarise(db, runner.resume(tournament, db=db, progress=True, **terms), form)


@flags.command("arena verify")
@flags.tournament
@flags.jobs
@flags.common
def verify(
    tournament: str | None, jobs: int | None, db: Path | None, plugins: Sequence[Path], form: str
) -> int:
    """Check a tournament's moves, and that it repeats.

    Every stored move is checked against the rules, and every match with a budget in nodes or
    depth is played again. Exits with 1 if anything differs.
    """
    from arena.tournament import verification

    found = verification.verify(tournament, db=db, jobs=jobs, progress=True, plugins=plugins)
    if found.discrepancies or form != "table":
        emit([each._asdict() for each in found.discrepancies], form)
    verdict = f"{len(found.discrepancies):,} differ" if found.discrepancies else "all agree"
    if agents := sorted({each.agent for each in found.discrepancies if each.agent}):
        verdict += f"; not repeatable: {', '.join(agents)}"
    counts = f"Checked {found.checked:,} matches and played {found.replayed:,} again"
    print(f"{counts}: {verdict}.", file=sys.stdout if form == "table" else sys.stderr)
    return bool(found.discrepancies)
