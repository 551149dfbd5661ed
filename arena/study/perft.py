"""Perft: the number of move sequences of a given length, which tests a game's move generator."""

from collections.abc import Callable
from functools import partial
from itertools import product
from time import perf_counter
from typing import Any

from arena.api.errors import UsageError
from arena.api.game import AnyGame, legal_moves
from arena.api.limits import check_number
from arena.api.turn import MAX_DEPTH
from arena.discovery.catalog import Catalog
from arena.discovery.objects import GameLike, Plugins
from arena.discovery.spec import prepared_game
from arena.kernel import KernelGame
from arena.kernel.boards.game import BoardGame
from arena.match.steps import Opening, movers, reach, step
from arena.study.faults import blaming, game_fault, unchanged
from arena.tournament.positions import read_opening
from arena_db.records import Row


def perft(
    game: GameLike,
    depth: int,
    *,
    position: str | None = None,
    moves: str = "",
    plugins: Plugins = (),
) -> Row:
    """Count the sequences of exactly `depth` moves. A game that ends sooner adds nothing.

    :param game: the game: `name` or `name:key=value`, or a class or an instance.
    :param depth: the length of the sequences.
    :param position: a position's text. By default the start of the game.
    :param moves: moves played from there, with spaces between them.
    :param plugins: files or folders of drop-ins to load.
    :returns: a dict of `depth`, `nodes` and `seconds`.
    :raises UsageError: if a name, an option, the position or a move is wrong.
    :raises ArenaError: if the game fails.
    """
    rules = prepared_game(Catalog(plugins).warn_of_failures().spec("game", game), "referee")
    with blaming(rules):
        opening = read_opening(rules, position, moves)
    return count(rules, opening, depth)


def count(game: AnyGame, opening: Opening, depth: int) -> Row:
    check_number("depth", depth, 0, MAX_DEPTH)
    if game.continuous:
        raise UsageError(
            f"{game.name}'s moves are continuous and can't be counted", hint="pick another"
        )
    with blaming(game):
        state, _ = reach(game, opening)
        with unchanged(game, state):
            return _timed_count(game, state, depth)


def _timed_count(game: AnyGame, state: Any, depth: int) -> Row:
    counter = _counter(game)
    counter(state, min(depth, 1))  # Loading the compiled code is start-up.
    began = perf_counter()
    nodes = counter(state, depth)
    return {"depth": depth, "nodes": nodes, "seconds": perf_counter() - began}


def _counter(game: AnyGame) -> Callable[[Any, int], int]:
    """The compiled count, unless a rule is overridden in Python."""
    if isinstance(game, KernelGame) and not game._overrides("to_move", "moves", "play", "is_over"):
        return game.perft
    if isinstance(game, BoardGame) and game._is_compiled:
        return game._rules.perft
    return partial(_walk, game)


def _walk(game: AnyGame, state: Any, depth: int) -> int:
    if depth == 0:
        return 1
    if game.is_over(state):
        return 0
    seats = movers(game, state)
    if not all(legal := [legal_moves(game, state, seat) for seat in seats]):
        raise game_fault(game, "moves gave none though the game is not over")
    choices = product(*legal)
    return sum(_walk(game, step(game, state, seats, moves).after, depth - 1) for moves in choices)
