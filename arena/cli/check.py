"""The `check` command."""

from typing import Any

import click

from arena.checks.search import ALGORITHMS
from arena.cli import flags
from arena.cli.output import emit
from arena.cli.tables import Row
from arena.text.escaping import printable


@flags.command(
    "arena check my_agent.py --game othello --move-time 1\narena check my_agent.py --as alphabeta"
)
@click.argument("target", metavar="PATH|NAME", type=click.Path(readable=False))
@click.option("--game", shell_complete=flags.names_of("game"), help="The game to try agents on.")
@click.option(
    "--as",
    "algorithm",
    type=flags.choice(ALGORITHMS),
    help="Check instead that the agent's search is this algorithm.",
)
@click.option("--matches", type=int, metavar="N", help="Random matches of a game.  [default: 20]")
@flags.all_limits
@flags.seed
@flags.isolation
@flags.interface_in_plugins
@flags.common
def check(target: str, db: object, form: str, **given: Any) -> int:
    """Test an agent or a game against the API's rules.

    An agent must load, move legally, keep to its limits and repeat. A game is played at random,
    and must keep its states immutable, its texts unique, its payoffs as declared and its secrets
    hidden. Exits with 1 if any check fails.
    """
    from arena.checks import suite

    limits = flags.take_limits(given)
    results = suite.check(target, limits=limits, **flags.without_unset(given))
    emit(
        [each._asdict() for each in results],
        form,
        {"subject": "subject", "check": "check", "result": _result},
    )
    for each in results if form == "table" else ():
        if tree := (each.problem or "").partition("\n")[2]:
            print(f"\n{printable(tree, lines=True)}")
    return any(each.problem for each in results)


def _result(row: Row) -> str:
    return f"FAILED: {row['problem'].splitlines()[0]}" if row["problem"] else "ok"
