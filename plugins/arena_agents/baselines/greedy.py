"""Greedy play: a search of one ply, scored by the evaluation."""

from contextlib import suppress
from typing import Any

import arena
from arena import Trait
from arena_agents.evaluation import EvaluatingAgent, find_evaluation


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
        self.game = game = turn.game
        seat, evaluation, valued = turn.seat, find_evaluation(self, game), []
        draw = sum(game.payoff_range) / 2
        with suppress(arena.OutOfBudget):
            turn.tick()
            for move in turn.moves:
                turn.tick()
                state = game.play(turn.state, move)
                over = game.is_over(state)
                value = game.payoffs(state)[seat] if over else evaluation.function(state, seat)
                # An agent's own evaluation may have any scale, but lies between a loss and a win.
                kind = (
                    (float(value) > draw) - (float(value) < draw)
                    if over and evaluation.is_own
                    else 0
                )
                valued.append(((kind, value), over, move))
        if not valued:
            return turn.moves[0]
        best = max(rank for rank, _, _ in valued)
        (_, value), over, move = turn.rng.choice([each for each in valued if each[0] == best])
        turn.stats.leaves, turn.stats.depth = len(valued), 1
        turn.stats.value, turn.stats.pv = value, [move]
        turn.stats.ends_in = 1 if over and value >= game.payoff_range[1] else None
        return move
