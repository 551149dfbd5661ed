"""What the Monte Carlo searches share: chance draws, random playouts and the UCB1 rule."""

import math
from collections.abc import Sequence
from functools import reduce
from operator import add, mul
from typing import Any

import arena

MAX_EXPLORATION = 100


def check_exploration(exploration: float) -> float:
    if not 0 <= exploration <= MAX_EXPLORATION:
        raise ValueError(f"exploration runs from 0 to {MAX_EXPLORATION}")
    return exploration


def limit_simulations(turn: arena.Turn) -> None:
    """A limit on depth alone would never stop a sampler, so give it the game's default count."""
    if turn.budget.nodes is None and turn.budget.seconds is None:
        turn.node_limit = turn.game.default_nodes


def random_outcome(turn: arena.Turn, state: Any) -> Any:
    """A chance node's outcome, drawn by its weights."""
    return turn.rng.choices(turn.game.moves(state), turn.game.weights(state))[0]


def playout(turn: arena.Turn, state: Any) -> Sequence[float]:
    """The payoffs after random play, or the evaluation if the game outlasts its cap."""
    game, has_deadline = turn.game, turn.deadline < math.inf
    for _ in range(game.max_plies):
        if game.is_over(state):
            return game.payoffs(state)
        if has_deadline and turn.seconds_left < 0:
            raise arena.OutOfBudget
        mover = game.to_move(state)
        if mover == arena.CHANCE:
            state = game.play(state, random_outcome(turn, state))
        elif mover == arena.SIMULTANEOUS:
            choices = [game.moves_for(state, seat) for seat in range(game.players)]
            state = game.play(state, tuple(map(turn.rng.choice, choices)))
        else:
            state = game.play(state, turn.rng.choice(game.moves(state)))
    return [game.evaluate(state, seat) for seat in range(game.players)]


def has_evaluation(game: arena.Game[Any, Any]) -> bool:
    return type(game).evaluate is not arena.Game.evaluate


def sampling_objection(game: arena.Game[Any, Any]) -> str | None:
    """Why an agent that samples states can't play this game, if it can't."""
    if game.hidden and type(game).sample is arena.Game.sample:
        return "it can't sample a state from a view"
    return None


def expectation(outcomes: Sequence[Sequence[float]], weights: Sequence[float]) -> list[float]:
    """Each seat's mean payoff. A payoff that every outcome gives is kept free of rounding."""
    # Since Python 3.12 `sum` rounds differently from the compiled search's plain additions.
    return [
        own[0] if min(own) == max(own) else reduce(add, map(mul, weights, own)) / sum(weights)
        for own in zip(*outcomes, strict=True)
    ]


class Ucb:
    """UCB1 (Auer, Cesa-Bianchi and Fischer, 2002), scaled to the payoffs seen so far.

    The declared range would not do as the scale: a score in 2048 may be millions and seldom is.
    """

    def __init__(self, exploration: float) -> None:
        self.exploration = exploration
        self.low, self.high = math.inf, -math.inf

    def observe(self, payoffs: Sequence[float]) -> None:
        self.low, self.high = min(self.low, *payoffs), max(self.high, *payoffs)

    def bonus(self, parent_visits: int) -> float:
        """The exploration term of a move visited once. For n visits, divide it by sqrt(n)."""
        half_spread = (self.high - self.low) / 2 or 1
        return self.exploration * half_spread * math.sqrt(math.log(parent_visits))
