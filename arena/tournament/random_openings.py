"""Seeded random openings. No position comes up twice while a fresh one remains."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from random import Random
from typing import Any

from arena.api.errors import UsageError
from arena.api.game import CHANCE, AnyGame
from arena.match.steps import Opening, Step, movers, random_step, step, texts_of

_MAX_DEAD_ENDS = 20_000
_REMEMBERED_STATES = 8_192
_SAMPLES = 30  # Of a node whose moves can't be listed.


def random_openings(game: AnyGame, plies: int, rng: Random) -> Iterator[Opening]:
    """An endless supply of openings that leave the game unfinished."""
    identify = lru_cache(_REMEMBERED_STATES)(partial(_position, game))
    search = _OpeningSearch(game, rng, identify)
    while True:
        line = search.fresh_line(plies) if plies else []
        if line is None:
            search = _OpeningSearch(game, rng, identify)
            line = search.fresh_line(plies)
        if line is None:
            raise UsageError(
                f"{game.name} seldom lasts over {plies} plies", hint="lower --opening-plies"
            )
        yield Opening(None, texts_of(game, line))


def _position(game: AnyGame, state: Any) -> Any:
    """Two orders of the same moves may give one board, though the states differ in their past."""
    board = () if game.hidden else tuple(map(tuple, game.board(state)))
    return (board, game.to_move(state)) if board else state


class _OpeningSearch:
    """A random depth-first search that remembers where nothing fresh is left."""

    def __init__(self, game: AnyGame, rng: Random, identify: Callable[[Any], Any]) -> None:
        self._identify = identify
        self._game = game
        self._rng = rng
        self._spent: set[tuple[Any, int]] = set()
        self._dead_ends = 0

    def fresh_line(self, plies: int) -> list[Step] | None:
        self._dead_ends = 0
        return self._descend(self._game.start(), plies)

    def _descend(self, state: Any, plies: int) -> list[Step] | None:
        game, place = self._game, (self._identify(state), plies)
        if place in self._spent or game.is_over(state):
            self._dead_ends += 1
            return None
        if plies <= 0:
            self._spent.add(place)
            return []
        for taken in self._shuffled_steps(state):
            rest = self._descend(taken.after, plies - len(taken.moves))
            if rest is not None:
                return [taken, *rest]
            if self._dead_ends > _MAX_DEAD_ENDS:
                return None
        self._spent.add(place)
        return None

    def _shuffled_steps(self, state: Any) -> Iterator[Step]:
        game, rng = self._game, self._rng
        seats = movers(game, state)
        if len(seats) > 1 or game.continuous:
            return (random_step(game, state, rng) for _ in range(_SAMPLES))
        moves = game.moves(state)
        weights = game.weights(state) if seats[0] == CHANCE else [1] * len(moves)
        # A race of exponential times puts each move first in proportion to its weight.
        times = {index: rng.expovariate(weight) for index, weight in enumerate(weights) if weight}
        return (step(game, state, seats, [moves[i]]) for i in sorted(times, key=times.__getitem__))
