"""The `run`, `resume`, `verify` and `config` commands."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from arena.cli import flags
from arena.cli.output import emit
from arena.text.plurals import counted
from arena.tournament.choices import PAIRINGS

shared_flags = flags.together(
    click.option("--name", help="A name to find the tournament by."),
    flags.seed,
    click.option("--opening-plies", type=int, metavar="N", help="The length of random openings."),
    click.option("--openings", type=flags.FILE, help="A book: positions, move lists or PGN."),
    click.option("--max-plies", type=int, metavar="N", help="Draw a match that gets this long."),
    flags.adjudication,
    flags.all_limits,
    flags.isolation,
    flags.jobs,
    flags.cluster,
    flags.interface,
    flags.common,
)
"""The flags that `run`, `ladder`, `sprt` and `tune` all take."""

field_flags = flags.together(
    click.argument(
        "agents", nargs=-1, metavar="[AGENT]...", shell_complete=flags.names_of("agent")
    ),
    click.option("--config", type=flags.FILE, help="A tournament file, which flags override."),
    click.option("--dry-run", is_flag=True, help="Print the plan and its size, and play nothing."),
    click.option(
        "--rounds", type=int, metavar="N", help="Times through the schedule.  [default: 1]"
    ),
    click.option(
        "--gauntlet",
        metavar="AGENT",
        shell_complete=flags.names_of("agent"),
        multiple=True,
        help="Play only this entrant's groups. Repeatable.",
    ),
    click.option("--common-seeds", is_flag=True, help="Seed agents by the round, not the match."),
    flags.method,
)
"""The flags that `run` and `ladder` both take."""


@flags.command(
    "arena run connect4 random greedy alphabeta:depth=4 --rounds 10\narena run --config cup.toml"
)
@click.argument("game", required=False, shell_complete=flags.names_of("game"))
@field_flags
@click.option("--all", is_flag=True, help="Enter every agent under --plugins.")
@click.option("--pairing", type=flags.choice(PAIRINGS), help="[default: round-robin]")
@click.option("--seeded-by", metavar="T", help="Seed a knockout by this tournament's standings.")
@click.option("--sample", type=int, metavar="N", help="Play only N groups a round, chosen evenly.")
@click.option("--fixed-order", is_flag=True, help="Keep who follows whom at a table of 3 or more.")
@shared_flags
def run(config: Path | None, dry_run: bool, **given: Any) -> None:
    """Play a tournament: every pairing in every seating.

    Each round has one opening and one set of dice, which all its matches share. With --pairing
    swiss, a round pairs near scores. With --pairing knockout, each tie is --rounds pairs of
    matches, and the agents are seeded in the order given.
    """
    start(settings_given(given), config, dry_run=dry_run)


def start(settings: Mapping[str, Any], config: Path | None, *, dry_run: bool) -> None:
    """Play or print the tournament that some flags give, with a file if there is one."""
    job = _print_plan if dry_run else play
    if config is None:
        job(settings)
    else:
        from arena.tournament.config.reading import TournamentFile

        with TournamentFile(config).overridden(settings) as both:
            job(both)


def settings_given(given: Mapping[str, Any]) -> dict[str, Any]:
    """The flags that were typed, under their own names."""
    source = click.get_current_context().get_parameter_source
    return {
        "format" if name == "form" else name: value
        for name, value in given.items()
        if source(name) is not ParameterSource.DEFAULT and value not in (None, ())
    }


def play(settings: Mapping[str, Any]) -> None:
    from arena.cli.summary import summarise
    from arena.tournament import runner
    from arena.tournament.config.settings import plan_of

    execution = {name: settings.get(name) for name in ("db", "jobs", "cluster")}
    tournament = runner.run(plan_of(settings), progress=True, **execution)
    summarise(execution["db"], tournament, settings.get("format", "table"))


def _print_plan(settings: Mapping[str, Any]) -> None:
    from arena.tournament.config.settings import plan_of, settings_of
    from arena.tournament.config.writing import config_text
    from arena.tournament.draft import draft_of

    resolved = draft_of(plan := plan_of(settings), settings.get("db")).resolved
    plan, format_ = replace(resolved.plan, seed=plan.seed), resolved.format
    size = format_.size
    if (form := settings.get("format", "table")) == "table":
        bound = "At most " if format_.may_end_early else ""
        rounds = f"{counted(plan.rounds, 'round', 'rounds')} of {size // plan.rounds:,}"
        print(f"# {bound}{counted(size, 'match', 'matches')}: {format_.description or rounds}")
        _print_toml(config_text(plan))
    else:
        emit([{"matches": size} | settings_of(plan)], form)


def _print_toml(text: str) -> None:
    """TOML must be UTF-8, so output in another encoding gets escapes for all but ASCII."""
    if (sys.stdout.encoding or "utf-8").lower() != "utf-8":
        text = "".join(char if char.isascii() else f"\\U{ord(char):08X}" for char in text)
    print(text, end="")


@flags.command("arena config 3 > cup.toml")
@flags.tournament
@flags.common
def config(tournament: str | None, db: Path | None, form: str, **_: object) -> None:
    """Print a stored tournament as a tournament file.

    TOURNAMENT is an id or a name, by default the latest. `arena run --config` plays it again.
    """
    import tomllib

    from arena.results.database import Database

    text = Database(db).config(tournament)
    if form == "table":
        _print_toml(text)
    else:
        emit([tomllib.loads(text)], form)


@flags.command("arena resume 3")
@flags.tournament
@click.option("--allow-changes", is_flag=True, help="Go on though some code has changed.")
@flags.jobs
@flags.cluster
@flags.interface_in_plugins
@flags.common
def resume(tournament: str | None, db: Path | None, form: str, **terms: Any) -> None:
    """Finish a tournament that was interrupted.

    TOURNAMENT is an id or a name, by default the latest. Give --plugins only if its drop-ins
    have moved.
    """
    from arena.cli.summary import summarise
    from arena.tournament import runner

    summarise(db, runner.resume(tournament, db=db, progress=True, **terms), form)


@flags.command("arena verify")
@flags.tournament
@flags.jobs
@flags.interface_in_plugins
@flags.common
def verify(
    tournament: str | None, jobs: int | None, db: Path | None, plugins: Sequence[Path], form: str
) -> int:
    """Check a tournament's moves, and that it repeats.

    Every stored move is checked against the rules, and every match with a budget in nodes or
    depth is played again. Exits with 1 if anything differs.
    """
    from arena.tournament.verify import verify

    found = verify(tournament, db=db, jobs=jobs, progress=True, plugins=plugins)
    if found.discrepancies or form != "table":
        emit([each._asdict() for each in found.discrepancies], form)
    verdict = f"{len(found.discrepancies):,} differ" if found.discrepancies else "all agree"
    if agents := sorted({each.agent for each in found.discrepancies if each.agent}):
        verdict += f"; not repeatable: {', '.join(agents)}"
    counts = (
        f"Checked {counted(found.checked, 'match', 'matches')} and played {found.replayed:,} again"
    )
    print(f"{counts}: {verdict}.", file=sys.stdout if form == "table" else sys.stderr)
    return bool(found.discrepancies)
