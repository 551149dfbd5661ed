"""The `check` command."""

from typing import Any

import click

from arena.cli import flags
from arena.cli.output import emit


@flags.command("arena check my_agent.py --game othello --move-time 1")
@click.argument("target", metavar="PATH|NAME")
@click.option("--game", shell_complete=flags.names_of("game"), help="The game to try agents on.")
@click.option("--matches", type=int, metavar="N", help="Random matches of a game.  [default: 20]")
@flags.all_limits
@flags.seed
@flags.isolation
@flags.common
def check(target: str, db: object, form: str, **given: Any) -> int:
    """Test an agent or a game against the API's rules.

    An agent must load, move legally, keep to its limits and repeat. A game is played at random,
    and must keep its states immutable, its texts unique, its payoffs as declared and its secrets
    hidden. Exits with 1 if any check fails.
    """
    from arena.checks import suite

    limits = flags.take_limits(given)
    terms = {key: value for key, value in given.items() if value is not None}
    results = suite.check(target, limits=limits, **terms)
    emit(
        [each._asdict() for each in results],
        form,
        {
            "subject": "subject",
            "check": "check",
            "result": lambda row: f"FAILED: {row['problem']}" if row["problem"] else "ok",
        },
    )
    return any(each.problem for each in results)
