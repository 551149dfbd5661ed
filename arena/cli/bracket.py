"""The `bracket` command: a knockout's last stages as a tree, and those before as tables."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from arena.cli import flags
from arena.cli.output import WIDTH, emit, say
from arena.cli.tables import Columns, Number, Row, cell, table
from arena.text.escaping import printable

_DRAWN_STAGES = 3
_JOINT = len("-+- ")
_FIGURES = len("128  10.5*")
_MARKS = {"extra pairs": "*", "seed": "s"}


@flags.command("arena bracket final")
@flags.tournament
@flags.common
def bracket(tournament: str | None, db: Path | None, form: str, **_: object) -> None:
    """Show a knockout's ties, and who won it.

    TOURNAMENT is an id or a name, by default the latest.
    """
    from arena.results.database import Database

    ties = Database(db).bracket(tournament)
    if form == "table":
        print_bracket(ties)
    else:
        emit(ties, form)


def print_bracket(ties: Sequence[Row]) -> None:
    from arena.results.formats import TIE_BREAK

    stages = [list(stage) for _, stage in groupby(ties, lambda tie: tie["stage"])]
    for stage in stages[:-_DRAWN_STAGES]:
        played = [tie for tie in stage if tie["decided_by"] != "bye"]
        byes = len(stage) - len(played)
        note = {0: "", 1: " (seed 1 has a bye)"}.get(byes, f" (seeds 1 to {byes} have byes)")
        if any(any(tie["agents"]) for tie in played):
            print(f"{stage[0]['name'].capitalize()}{note}\n{_listed(played)}\n")
    print("\n".join(_tree(stages[-_DRAWN_STAGES:])), end="\n\n")
    say(f"{TIE_BREAK} Extra pairs are marked *, and a win by seed s.")
    if winner := ties[-1]["winner"]:
        say(f"The winner is {winner}.")


def _listed(ties: Sequence[Row]) -> str:
    """A table of ties, each with its winner first."""

    def side(tie: Row, place: int) -> int:
        return 1 - place if tie["winner"] and tie["winner"] == tie["agents"][1] else place

    def points(tie: Row) -> Number:
        own, other = (cell(tie["points"][side(tie, place)]) for place in (0, 1))
        return Number(f"{own} : {other}")

    columns: Columns = {
        "seed": lambda tie: tie["seeds"][side(tie, 0)],
        "winner" if all(tie["winner"] for tie in ties) else "agent": (
            lambda tie: tie["agents"][side(tie, 0)]
        ),
        "points": points,
        "by": lambda tie: _MARKS.get(tie["decided_by"], ""),
        "against": lambda tie: tie["agents"][side(tie, 1)],
        "its seed": lambda tie: tie["seeds"][side(tie, 1)],
    }
    return table(ties, columns)


def _tree(stages: Sequence[Sequence[Row]]) -> Iterator[str]:
    """A column for each stage. A tie's two sides are joined to the line of its winner."""
    widest = (
        max(len(agent or "") for ties in stages for tie in ties for agent in tie["agents"])
        + _FIGURES
    )
    width = min((WIDTH + len("- ")) // len(stages) - _JOINT, widest)
    height = 4 * len(stages[0]) - 1
    lines = [""] * height
    for depth, stage in enumerate(stages):
        column, reach = [" " * (width + _JOINT)] * height, 2**depth
        for index, tie in enumerate(stage):
            middle = (4 * index + 2) * reach - 1
            for line in range(middle - reach + 1, middle + reach):
                is_joined = line == middle and depth < len(stages) - 1
                column[line] = " " * width + (" +- " if is_joined else " |  ")
            column[middle - reach] = _side(tie, 0, width) + "-+  "
            column[middle + reach] = _side(tie, 1, width) + "-+  "
        lines = [line + part for line, part in zip(lines, column, strict=True)]
    yield "".join(each[0]["name"].capitalize().ljust(width + _JOINT) for each in stages).strip()
    yield from (line.rstrip() for line in lines)


def _side(tie: Row, side: int, width: int) -> str:
    from rich.cells import cell_len

    if (agent := tie["agents"][side]) is None:
        return ("bye" if tie["decided_by"] == "bye" else "?").ljust(width)
    seed, points = f"{tie['seeds'][side]} ", tie["points"][side]
    mark = _MARKS.get(tie["decided_by"], " ") if agent == tie["winner"] else " "
    score = " " if points is None else f" {cell(points)}{mark}"
    name = _shortened(printable(agent), room := width - len(seed) - len(score))
    return seed + name + " " * (room - cell_len(name)) + score


def _shortened(name: str, room: int) -> str:
    """Cut in the middle, since labels often differ only in their last option."""
    from rich.cells import cell_len

    kept = len(name)
    short = name
    while cell_len(short) > room and kept > 2:
        kept = min(kept - 1, room)
        short = f"{name[: (kept + 1) // 2]}..{name[len(name) - kept // 2 :]}"
    return short
