"""Greedy play: a search of one ply, scored by the evaluation."""

from contextlib import suppress
from typing import Any, NamedTuple

import arena
from arena import Trait
from arena_agents.evaluation import EvaluatingAgent, Evaluation, find_evaluation


class Greedy(EvaluatingAgent):
    """Plays the move after which the evaluation is highest, and breaks ties at random.

    Subclass it and define `evaluate_board` or `evaluate` to play by your own evaluation.
    """

    name = "greedy"
    plays = Trait.CHANCE | Trait.GENERAL_SUM | Trait.SOLO | Trait.MULTIPLAYER
    _shares_options = True
    compiled = True

    def __init__(self, compiled: bool = True) -> None:
        self.compiled = compiled

    def choose(self, turn: arena.Turn) -> Any:
        self.game = turn.game
        evaluation, options = find_evaluation(self, turn.game), []
        with suppress(arena.OutOfBudget):
            turn.tick()
            for move in turn.moves:
                turn.tick()
                options.append(_judge(turn, evaluation, move))
        if not options:
            return turn.moves[0]
        best = max(each.rank for each in options)
        move, value, is_over, _ = turn.rng.choice([each for each in options if each.rank == best])
        turn.stats.leaves, turn.stats.depth = len(options), 1
        turn.stats.value, turn.stats.pv = value, [move]
        turn.stats.ends_in = 1 if is_over and value >= turn.game.payoff_range[1] else None
        return move


class _Option(NamedTuple):
    move: Any
    value: float
    is_over: bool
    rank: tuple[int, float]


def _judge(turn: arena.Turn, evaluation: Evaluation, move: Any) -> _Option:
    game = turn.game
    state = game.play(turn.state, move)
    if not game.is_over(state):
        value = evaluation.function(state, turn.seat)
        return _Option(move, value, is_over=False, rank=(0, value))
    payoff, draw = game.payoffs(state)[turn.seat], sum(game.payoff_range) / 2
    result = 1 if payoff > draw else -1 if payoff < draw else 0
    # An agent's own evaluation may have any scale, but lies between a loss and a win.
    return _Option(move, payoff, is_over=True, rank=(result if evaluation.is_own else 0, payoff))
