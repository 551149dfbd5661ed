"""The `sprt` command."""

from dataclasses import fields
from typing import Any

import click

from arena.cli import flags, tournaments
from arena.tournament.choices import MODELS


def _number(name: str, metavar: str, text: str) -> flags.Decorator[Any]:
    return click.option(name, type=float, metavar=metavar, help=text)


@flags.command("arena sprt connect4 pvs alphabeta --elo0 0 --elo1 10")
@flags.game
@click.argument("new", shell_complete=flags.names_of("agent"))
@click.argument("old", shell_complete=flags.names_of("agent"))
@_number("--elo0", "ELO", "NEW's lead under H0.  [default: 0]")
@_number("--elo1", "ELO", "NEW's lead under H1.  [default: 10]")
@_number("--alpha", "P", "The risk of a false H1.  [default: 0.05]")
@_number("--beta", "P", "The risk of a false H0.  [default: 0.05]")
@click.option(
    "--model",
    type=flags.choice(MODELS),
    help="The kind of Elo.  [default: normalized]",
)
@click.option("--max-pairs", type=int, metavar="N", help="Give up after so many.  [default: 20000]")
@_number("--max-lead", "PAYOFF", "The widest lead in a match.  [default: the game's range]")
@tournaments.shared_flags
def sprt(new: str, old: str, **given: Any) -> None:
    """Play two agents until a sequential test decides.

    Each pair of matches has one opening and one set of dice, with the seats swapped. The test
    stops at the same pair for any --jobs, and `arena resume` continues it.
    """
    from arena.tournament.plan import Sprt

    settings = tournaments.settings_given(given)
    test = {f.name: settings.pop(f.name) for f in fields(Sprt) if f.name in settings}
    tournaments.play(settings | {"agents": [new, old], "sprt": Sprt(**test)})
