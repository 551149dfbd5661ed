"""Greedy play: a search of one ply, scored by the evaluation."""

from contextlib import suppress
from typing import Any

import arena
from arena import Trait
from arena_agents.evaluation import find_evaluation


class Greedy(arena.Agent):
    """Plays the move after which the evaluation is highest, and breaks ties at random."""

    name = "greedy"
    plays = Trait.CHANCE | Trait.GENERAL_SUM | Trait.SOLO | Trait.MULTIPLAYER

    def choose(self, turn: arena.Turn) -> Any:
        game, seat = turn.game, turn.seat
        evaluate = find_evaluation(self, game).function
        valued = []
        with suppress(arena.OutOfBudget):
            turn.tick()
            for move in turn.moves:
                turn.tick()
                state = game.play(turn.state, move)
                over = game.is_over(state)
                value = game.payoffs(state)[seat] if over else evaluate(state, seat)
                valued.append((value, over, move))
        if not valued:
            return turn.moves[0]
        best = max(value for value, _, _ in valued)
        value, over, move = turn.rng.choice([each for each in valued if each[0] == best])
        turn.stats.leaves, turn.stats.depth = len(valued), 1
        turn.stats.value, turn.stats.pv = value, [move]
        turn.stats.ends_in = 1 if over and value >= game.payoff_range[1] else None
        return move
