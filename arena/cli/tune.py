"""The `tune` command."""

from dataclasses import fields
from typing import Any

import click

from arena.cli import flags, tournaments
from arena.tournament.choices import PERTURBATION, STEP_PAIRS, TUNING_PAIRS


@flags.command("arena tune connect4 alphabeta:depth=1 --param depth=1..6 --pairs 40")
@flags.game
@flags.agent
@click.option(
    "--param",
    "params",
    metavar="NAME=LOW..HIGH",
    multiple=True,
    required=True,
    help="An option and its range, or NAME[0]=LOW..HIGH in a list. Repeatable.",
)
@click.option(
    "--pairs", type=int, metavar="N", help=f"Pairs to tune by.  [default: {TUNING_PAIRS}]"
)
@click.option(
    "--test-pairs",
    type=int,
    metavar="N",
    help="Pairs in the final test.  [default: by --pairs]",
)
@click.option(
    "--step-pairs",
    type=int,
    metavar="N",
    help=f"Pairs played at once; raise it for many cores.  [default: {STEP_PAIRS}]",
)
@click.option(
    "--perturbation",
    type=float,
    metavar="SHARE",
    help=f"Fishtest's c_end, as a share of each range.  [default: {PERTURBATION}]",
)
@click.option("--rate", type=float, metavar="R", help="Fishtest's r_end.  [default: by --pairs]")
@tournaments.shared_flags
def tune(agent: str, **given: Any) -> None:
    """Search for an agent's best numeric options, by playing.

    The search is SPSA, and starts from the values that AGENT has. Its result then plays AGENT on
    fresh openings. It is the same for any --jobs, and `arena resume` continues it.
    """
    settings = tournaments.settings_given(given)
    from arena.tournament.plan import Tune

    terms = {f.name: settings.pop(f.name) for f in fields(Tune) if f.name in settings}
    tournaments.play(settings | {"agents": [agent], "tune": Tune(**terms)})
