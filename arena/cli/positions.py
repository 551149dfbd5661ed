"""The `analyse`, `solve` and `perft` commands, on one position or a file of them."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.api.errors import ArenaError, UsageError
from arena.cli import flags
from arena.cli.output import emit
from arena.cli.tables import Columns, Row, number

if TYPE_CHECKING:
    from arena.api.game import AnyGame
    from arena.match.steps import Opening

log = logging.getLogger("arena")

_where = flags.together(
    flags.position,
    click.option("--positions", type=flags.FILE, help="A file of positions or move lists."),
)
_COUNTS: Columns = {"nodes": number("nodes", ","), "seconds": number("seconds", ".3f")}


@flags.command('arena analyse connect4 alphabeta:depth=6 --moves "4 4 3"')
@flags.game
@flags.agent
@_where
@flags.budget
@flags.seed
@flags.isolation
@flags.interface_in_plugins
@flags.common
def analyse(
    game: str, agent: str, seed: int | None, isolation: Any, plugins: Sequence[Path], **given: Any
) -> int:
    """Ask an agent for its move, and show its search.

    The value is for the mover. A drop-in runs in a process of its own; --isolation none runs it
    here, under your debugger.
    """
    from arena.discovery.catalog import Catalog
    from arena.study.analysis import Analyst

    limits = flags.take_limits(given)
    catalog = Catalog(plugins, sandboxed=isolation == "sandbox").warn_of_failures()
    analyst = Analyst.find(catalog, game, agent, limits, seed=seed or 0, isolation=isolation)
    columns: Columns = {
        "move": "move",
        "value": number("value", ".3f"),
        "depth": "depth",
        "leaves": number("leaves", ","),
        "cutoffs": number("cutoffs", ","),
    }
    return _each(analyst.game, analyst.analyse, {**columns, **_COUNTS, "pv": "pv"}, **given)


@flags.command("arena solve connect4 --position 44455554221")
@flags.game
@_where
@click.option("--time-limit", type=float, metavar="SECONDS", help="Give up a position after this.")
@flags.common
def solve(game: str, time_limit: float | None, plugins: Sequence[Path], **given: Any) -> int:
    """Find a position's exact value.

    The value is the mover's payoff with best play. Plies counts to the end of the game, the
    winner hurrying and the loser delaying.
    """
    from arena.discovery.catalog import Catalog
    from arena.study.solving import Solver

    catalog = Catalog(plugins).warn_of_failures()
    solver = Solver(catalog, catalog.spec("game", game))
    columns = {"move": "move", "value": "value", "plies": "plies", **_COUNTS}
    alone = given["positions"] is None
    return _each(
        solver.game, lambda at: solver.solve(at, time_limit, progress=alone), columns, **given
    )


@flags.command("arena perft connect4 --depth 8")
@flags.game
@click.option("--depth", type=int, required=True, metavar="N", help="The sequences' length.")
@_where
@flags.common
def perft(game: str, depth: int, plugins: Sequence[Path], **given: Any) -> int:
    """Count the move sequences of a given length.

    A game that ends sooner adds nothing, and a forced pass is a move.
    """
    from arena.discovery.catalog import Catalog
    from arena.discovery.spec import prepared_game
    from arena.study.perft import count

    rules = prepared_game(Catalog(plugins).warn_of_failures().spec("game", game), "referee")
    return _each(rules, lambda at: count(rules, at, depth), {"depth": "depth", **_COUNTS}, **given)


def _each(
    game: "AnyGame",
    study: "Callable[[Opening], Row]",
    columns: Columns,
    *,
    position: str | None,
    moves: str,
    positions: Path | None,
    form: str,
    db: object,
) -> int:
    """Study the position, or each of the file's. A failure does not stop the rest of a file."""
    from arena.study.faults import blaming
    from arena.tournament.books import read_positions
    from arena.tournament.positions import read_opening
    from arena.tournament.progress import progress_bar

    if positions is None:
        with blaming(game):
            opening = read_opening(game, position, moves)
        emit([study(opening)], form, columns)
        return 0
    if position or moves:
        raise UsageError("--positions replaces --position and --moves", hint="drop one")
    with blaming(game):
        lines = read_positions(game, positions)
    rows: list[Row] = []
    failures = []
    try:
        with progress_bar(len(lines), "position", shown=True) as bar:
            for line, opening in lines:
                try:
                    rows.append({"position": line, **study(opening)})
                except ArenaError as error:
                    rows.append({"position": line})
                    failures.append(f"{line}: {error}")
                bar.update()
    finally:  # What is done is printed after Ctrl-C too.
        blank = dict.fromkeys(max(rows, key=len, default=()))
        if len(blank) > 1:
            emit([blank | dict(row) for row in rows], form, {"position": "position", **columns})
    for failure in failures:
        log.warning(failure)
    return bool(failures)
