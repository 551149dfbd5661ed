"""The `play` command."""

import sys
from typing import Any

import click

from arena.cli import flags
from arena.cli.output import emit
from arena.cli.streams import set_encoding


@flags.command("arena play connect4 pvs --seat 1")
@flags.game
@click.argument("agent", required=False, shell_complete=flags.names_of("agent"))
@click.option("--seat", type=int, metavar="N", help="Your seat.  [default: 0]")
@flags.position
@flags.all_limits
@flags.seed
@flags.isolation
@flags.interface_in_plugins
@flags.common
def play(game: str, agent: str | None, form: str, **given: Any) -> None:
    """Play against an agent, in the terminal.

    Type a move, or one of: moves, hint, undo, resign, quit. The agent takes every other seat, and
    the limits are its alone. A finished match is stored, with you as `person`.
    """
    from arena.results.stored import load_match
    from arena.study.play.match import PersonsMatch
    from arena.study.play.terminal import Console, play_at

    set_encoding(sys.stdin, errors="replace")
    limits = flags.take_limits(given)
    terms = flags.without_unset(given)
    screen = sys.stdout if form == "table" else sys.stderr
    stored = play_at(Console(sys.stdin, screen), PersonsMatch(game, agent, limits=limits, **terms))
    if stored and form != "table":
        results = load_match(given["db"], stored).record.results
        emit([{"match": stored, **result._asdict()} for result in results], form)
