"""`sprt`."""

from dataclasses import fields
from typing import Any

import click

from arena.cli import flags, tournaments
from arena.cli.output import Row, emit
from arena.cli.standings import say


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
    type=flags.choice(["normalized", "logistic"]),
    help="The kind of Elo.  [default: normalized]",
)
@click.option("--max-pairs", type=int, metavar="N", help="Give up after so many.  [default: 20000]")
@tournaments.terms
def sprt(new: str, old: str, **given: Any) -> int:
    """Play two agents until a sequential test decides.

    Each pair of matches has one opening and one set of dice, with the seats swapped. The test
    stops at the same pair for any --jobs, and `arena resume` continues it.
    """
    from arena.tournament.plan import Sprt

    settings = tournaments.settings_given(given)
    test = {f.name: settings.pop(f.name) for f in fields(Sprt) if f.name in settings}
    return tournaments.play(settings | {"agents": [new, old], "sprt": Sprt(**test)})


def print_verdict(row: Row, form: str) -> None:
    if form != "table":
        emit([row], form)
        return
    lines = {
        "LLR": "{llr:z.2f} ({lower:.2f}, {upper:.2f}) for {elo0:g} against {elo1:g} {model} Elo",
        "pairs": "{pairs:,}" + ", of which {repeats:,} are repeats" * bool(row["repeats"]),
    }
    if row["elo"] is not None:
        lines["pairs"] += "; scoring 0, 0.5, 1, 1.5, 2: {pentanomial}"
        lines["Elo"] = "{elo:z.1f} ({elo_low:z.1f} to {elo_high:z.1f})"
    if row["nelo"] is not None:
        lines["normalized"] = "{nelo:z.1f} ({nelo_low:z.1f} to {nelo_high:z.1f})"
        lines["LOS"] = "{los:.1%}"
    for name, line in lines.items():
        print(f"{name:<12}{line.format(**row)}")
    print()
    say(_conclusion(row).format(**row))


def _conclusion(row: Row) -> str:
    if row["verdict"] == "H1":
        return "H1 accepted: {new} leads {old} by more than {elo0:g} {model} Elo."
    if row["verdict"] == "H0":
        return "H0 accepted: {new} does not lead {old} by {elo1:g} {model} Elo."
    if row["pairs"] == row["max_pairs"]:
        return "Inconclusive: the test reached its cap; raise --max-pairs, or widen the bounds."
    if row["repeats"]:
        return (
            "Inconclusive: the matches only repeat; vary them with --opening-plies or --openings."
        )
    return "Inconclusive: the matches keep ending in errors."
