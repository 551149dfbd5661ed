"""The best reply to a forecast of the others' moves, after fictitious play (Brown, 1951)."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

import arena
from arena import Trait
from arena_agents.simulation import has_evaluation, playout, sampling_objection

PRECISION = 1e-9
"""The smallest step in a continuous move, as a share of its range."""
PRIOR = 1e-6
"""The weight of a move never seen, so that with no history all are equally likely."""

Point = tuple[float, ...]
Forecast = Sequence[tuple[Any, float]]
"""A seat's possible moves, each with its probability."""


def weigh_past(turn: arena.Turn, seat: int, recency: float) -> dict[str, float]:
    """A weight for the text of each move that a seat has played. Older moves weigh less."""
    weights: dict[str, float] = {}
    weight = 1.0
    for mover, text in reversed(turn.history):
        if mover == seat and text != "?":
            weights[text] = weights.get(text, 0) + weight
            weight *= 1 - recency
    return weights


def mean_point(box: arena.Box, past: Mapping[str, float]) -> Point:
    """The weighted mean of the points played, or the middle of the box before any."""
    points = [tuple(map(float, text.split(","))) for text in past] or [box.low, box.high]
    weights = list(past.values()) or [1, 1]
    means = (
        sum(x * weight for x, weight in zip(axis, weights, strict=True)) / sum(weights)
        for axis in zip(*points, strict=True)
    )
    return clamp(box, tuple(means))


def clamp(box: arena.Box, point: Point) -> Point:
    return tuple(map(min, map(max, point, box.low), box.high))


class ResponseSearch:
    """One move's search, one round deep."""

    def __init__(self, turn: arena.Turn, recency: float | None) -> None:
        self.turn, self.game = turn, turn.game
        self.state = turn.game.sample(turn.view, turn.rng)
        self.simultaneous = turn.game.to_move(self.state) == arena.SIMULTANEOUS
        rivals = [
            seat for seat in range(turn.game.players) if seat != turn.seat and self.simultaneous
        ]
        self.forecasts = [self.forecast(seat, recency) for seat in rivals]

    def forecast(self, seat: int, recency: float | None) -> Forecast:
        moves = self.game.moves_for(self.state, seat)
        if isinstance(moves, arena.Box):
            # Replying to the last move alone overshoots ever more among three or more firms
            # (Theocharis, 1960). This recency damps that swing.
            recency = 2 / (self.game.players + 1) if recency is None else recency
            return [(mean_point(moves, weigh_past(self.turn, seat, recency)), 1)]
        past = weigh_past(self.turn, seat, recency or 0)
        weights = [past.get(self.game.move_text(move), PRIOR) for move in moves]
        return [(move, weight / sum(weights)) for move, weight in zip(moves, weights, strict=True)]

    def expected_value(self, move: Any) -> float:
        total = 0.0
        for profile in product(*self.forecasts):
            moves = [theirs for theirs, _ in profile]
            moves.insert(self.turn.seat, move)
            state = self.game.play(self.state, tuple(moves) if self.simultaneous else move)
            total += math.prod(chance for _, chance in profile) * self.value(state)
        return total

    def value(self, state: Any) -> float:
        game = self.game
        self.turn.tick()
        if game.is_over(state) or not has_evaluation(game):
            return playout(self.turn, state)[self.turn.seat]
        if game.to_move(state) != arena.CHANCE:
            return game.evaluate(state, self.turn.seat)
        weights = game.weights(state)
        outcomes = zip(game.moves(state), weights, strict=True)
        return sum(w * self.value(game.play(state, each)) for each, w in outcomes) / sum(weights)

    def improvements(self) -> Iterator[tuple[Any, float]]:
        """Yield each move that beats those before it, with its expected value."""
        moves, best = self.turn.moves, -math.inf
        if isinstance(moves, arena.Box):
            yield from self.climb(moves)
            return
        for move in self.turn.rng.sample(moves, len(moves)):
            if (expected := self.expected_value(move)) > best:
                best = expected
                yield move, expected

    def climb(self, box: arena.Box) -> Iterator[tuple[Point, float]]:
        """Compass search: step along any axis that helps, and halve the step when none does."""
        point, step = mean_point(box, {}), 0.5
        yield point, (best := self.expected_value(point))
        while step > PRECISION:
            start = point
            for axis, sign in product(range(len(point)), (-1, 1)):
                x = point[axis] + sign * step * (box.high[axis] - box.low[axis])
                near = clamp(box, (*point[:axis], x, *point[axis + 1 :]))
                if (expected := self.expected_value(near)) > best:
                    point, best = near, expected
                    yield point, best
            if point == start:
                step /= 2


class BestResponse(arena.Agent):
    """Plays the best reply, for this round alone, to how the others have played so far.

    `recency` runs from 0, where all past rounds count alike, to 1, where only the last does. The
    default is 0 for listed moves, and 2 / (players + 1) for continuous ones.
    """

    name = "best_response"
    plays = ~Trait.SOLO

    def __init__(self, recency: float | None = None) -> None:
        if recency is not None and not 0 <= recency <= 1:
            raise ValueError("recency runs from 0 to 1")
        self.recency = recency

    @classmethod
    def objection(cls, game: arena.Game[Any, Any]) -> str | None:
        if not game.simultaneous:
            return "its seats don't move at once"
        return sampling_objection(game)

    def choose(self, turn: arena.Turn) -> Any:
        stats = turn.stats
        stats.depth, stats.pv = 0, [turn.rng.choice(turn.moves)]
        with suppress(arena.OutOfBudget):
            for move, expected in ResponseSearch(turn, self.recency).improvements():
                stats.pv, stats.value = [move], expected
            stats.depth = 1
        return stats.pv[0]
