"""The `review` command."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.api.errors import UsageError
from arena.cli import flags
from arena.cli.output import WIDTH, emit
from arena.cli.tables import Columns, Number, Row, number
from arena.text.escaping import printable

if TYPE_CHECKING:
    from arena.results.stored import MatchRecord

_SHOWN_MOVES = 12
_KEY = """
Wins and draws are those thrown away, and loss is the mean for a move. Worst is
the match with its costliest move: see `arena review MATCH`."""

_AGENTS: Columns = {
    "agent": "agent",
    "moves": number("moves", ","),
    "exact": lambda row: Number(f"{row['exact'] / row['moves']:.0%}"),
    "blunders": number("blunder_rate", ".1%"),
    "wins": number("wins_thrown", ","),
    "draws": number("draws_thrown", ","),
    "horizon": number("horizons", ","),
    "loss": number("mean_loss", ".3f"),
    "worst": "worst_match",
}


@flags.command("arena review 17\narena review --tournament finals")
@click.argument("match", type=int, required=False)
@click.option("--tournament", metavar="T", help="Review all its matches.  [default: the latest]")
@click.option("--nodes", type=int, metavar="N", help="Nodes a search.  [default: 10 x the agents']")
@flags.jobs
@flags.common
def review(match: int | None, tournament: str | None, form: str, **terms: Any) -> None:
    """Judge each move of a match or a tournament.

    A verdict is exact where the solver finishes within --nodes, and otherwise comes from a deeper
    search. Verdicts are stored, so a review goes on where it stopped, and `arena stats` then shows
    each agent's blunder rate.
    """
    from arena.study.review import reviewer

    if match is None:
        agents = reviewer.review_tournament(tournament, progress=True, **terms)
        emit(agents, form, _AGENTS)
        if agents and form == "table":
            print(_KEY)
    elif tournament is not None:
        raise UsageError("MATCH and --tournament both say what to review", hint="drop one")
    elif form == "table":
        _print_match(match, reviewer.review(match, progress=True, **terms), terms["db"])
    else:
        emit(reviewer.review(match, progress=True, **terms), form)


def _print_match(match: int, rows: Sequence[Row], db: Path | None) -> None:
    from arena.results.stored import load_match

    record = load_match(db, match).record
    columns: Columns = {
        "ply": "ply",
        "seat": "seat",
        "move": "move",
        "own value": number("own_value", ".2f"),
        "value": number("value", ".2f"),
        "better": lambda row: row["best"] if row["line"] else "",
        "loss": lambda row: Number(f"{row['loss']:.2f}" if row["line"] else ""),
        "by": _method,
        "verdict": _verdict,
    }
    emit(rows, "table", columns)
    print(printable("\n".join(_conclusions(record, rows)), lines=True))


def _method(row: Row) -> str:
    return f"depth {row['depth']}" if row["depth"] else str(row["method"])


def _verdict(row: Row) -> str:
    faults = []
    if row["threw"]:
        faults.append(f"threw {row['threw']}")
    elif row["blunder"]:
        faults.append("blunder")
    if row["horizon"]:
        faults.append("horizon")
    return ", ".join(faults)


def _conclusions(record: "MatchRecord", rows: Sequence[Row]) -> Iterator[str]:
    from arena.match.steps import Opening
    from arena.study.analysis import flags_for

    for result in record.results:
        own = [row for row in rows if row["seat"] == result.seat]
        blunders = [row for row in own if row["blunder"]]
        tally = f"{len(blunders)} of {len(own)} moves"
        outcome = f"forfeit ({result.forfeit})" if result.forfeit else result.outcome or "error"
        yield f"\nSeat {result.seat}, {result.agent}: {outcome}; blundered in {tally}."
        if result.outcome != "win":
            for sentence in _causes(own):
                yield textwrap.fill(sentence, WIDTH, initial_indent="  ", subsequent_indent="  ")
            if worst := _turning_point(own):
                yield "  To look there, give `arena explain` or `arena analyse`:"
                before = tuple(move.move for move in record.moves[: worst["ply"] - 1])
                yield f"  {flags_for(Opening(record.position, before))}"


def _turning_point(rows: Sequence[Row]) -> Row | None:
    """The last move that is proven to throw away a result, or else the costliest move."""
    thrown = [row for row in rows if row["threw"]]
    flawed = [row for row in rows if row["line"]]
    costliest = max(flawed, key=lambda row: (row["blunder"], row["loss"]), default=None)
    return thrown[-1] if thrown else costliest


def _causes(rows: Sequence[Row]) -> Iterator[str]:
    if worst := _turning_point(rows):
        harm = f"threw away a {worst['threw']}" if worst["threw"] else "cost the most"
        basis = "exactly" if worst["method"] == "exact" else f"by {worst['judge']}'s search"
        line = " ".join(worst["line"].split()[:_SHOWN_MOVES])
        yield (
            f"At ply {worst['ply']}, {worst['move']} {harm}: it is worth {worst['value']:.2f} "
            f"against {worst['best_value']:.2f}, {basis}. Better: {line}."
        )
    valued = [row for row in rows if row["own_value"] is not None and row["own_depth"]]
    if surprised := [pair for pair in pairwise(valued) if pair[0]["horizon"]]:
        before, after = max(surprised, key=lambda pair: pair[0]["loss"])
        yield (
            f"At ply {before['ply']} its own value was {before['own_value']:.3g}, at depth "
            f"{before['own_depth']}; at ply {after['ply']} it was {after['own_value']:.3g}. "
            "The trouble lay past its horizon."
        )
