"""A position's exact value, from the solver that the plugins recommend."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

from arena.api.errors import ArenaError
from arena.api.game import AnyGame
from arena.api.limits import check_number
from arena.api.turn import Budget, Stats, Turn
from arena.discovery.catalog import Catalog
from arena.discovery.objects import GameLike, Plugins
from arena.discovery.spec import Spec, build_trusted, prepared_game
from arena.match.steps import Opening, reach
from arena.study.analysis import seat_to_move
from arena.study.faults import blaming, unchanged
from arena.tournament.positions import read_opening
from arena.tournament.progress import progress_bar
from arena_db.records import Row

_QUIET_SECONDS = 1.0
_PERIOD = 0.2


class Unsolved(ArenaError):
    """The solver gave up."""


def solve(
    game: GameLike,
    *,
    position: str | None = None,
    moves: str = "",
    time_limit: float | None = None,
    plugins: Plugins = (),
) -> Row:
    """Find a position's exact value.

    :param game: the game: `name` or `name:key=value`, or a class or an instance.
    :param position: a position's text. By default the start of the game.
    :param moves: moves played from there, with spaces between them.
    :param time_limit: the seconds after which to give up.
    :param plugins: files or folders of drop-ins to load.
    :returns: a dict of the best `move`, its `value` for the mover, the `plies` to the end of the
        game, `nodes` and `seconds`.
    :raises UsageError: if an argument is wrong, or no solver can play the game.
    :raises ArenaError: if the position is not solved in time, or the game fails.
    """
    catalog = Catalog(plugins).warn_of_failures()
    solver = Solver(catalog, catalog.spec("game", game))
    with blaming(solver.game):
        opening = read_opening(solver.game, position, moves)
    return solver.solve(opening, time_limit)


class Solver:
    def __init__(self, catalog: Catalog, game: Spec) -> None:
        self.game: AnyGame = prepared_game(game, "referee")
        self._agent = catalog.experts("solve", self.game)[0]
        build_trusted(self._agent).prepare(self.game)

    def solve(self, opening: Opening, time_limit: float | None, *, progress: bool = False) -> Row:
        check_number("time_limit", time_limit, 0.001, 10**8, whole=False)
        with blaming(self.game):
            state, _ = reach(self.game, opening)
            with unchanged(self.game, state):
                return self._solve(state, time_limit, progress)

    def _solve(self, state: Any, time_limit: float | None, progress: bool) -> Row:
        game = self.game
        seat = seat_to_move(game, state)
        agent = self._agent.build()
        agent.start(game, seat)
        turn, began = Turn.at(game, state, Budget(seconds=time_limit)), perf_counter()
        with _nodes_shown(turn.stats, progress):
            move = agent.choose(turn)
            seconds, stats = perf_counter() - began, turn.stats
        if stats.value is None:
            way_out = "raise --time-limit, or start later" if time_limit else "start later"
            raise Unsolved(
                f"not solved after {stats.nodes or 0:,} nodes", hint=f"{way_out} in the game"
            )
        found = {"move": game.move_text(move), "value": stats.value + 0.0, "plies": stats.ends_in}
        return found | {"nodes": stats.nodes, "seconds": seconds}


@contextmanager
def _nodes_shown(stats: Stats, shown: bool) -> Iterator[None]:
    """Count the nodes on standard error, once the search has gone on for a while."""
    ended = threading.Event()

    def show() -> None:
        if shown and not ended.wait(_QUIET_SECONDS):
            with progress_bar(None, "nodes", shown=True) as bar:
                bar.unit_scale = True
                while not ended.wait(_PERIOD):
                    bar.update((stats.nodes or 0) - bar.n)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
