"""A drop-in agent.

arena check cautious.py
arena run tictactoe cautious random --plugins cautious.py --rounds 20
"""

from contextlib import suppress
from typing import Any

import arena


class Cautious(arena.Agent):
    """Wins at once if it can, and avoids the moves that let the other seat do so."""

    plays = arena.Trait.NONE  # Two seats, zero-sum, no chance and nothing hidden.

    def choose(self, turn: arena.Turn) -> Any:
        moves = turn.rng.sample(turn.moves, len(turn.moves))  # Seeded, so that matches repeat.
        scores = []
        with suppress(arena.OutOfBudget):
            for move in moves:
                scores.append(self.score(turn, turn.game.play(turn.state, move)))
        if not scores:
            return moves[0]
        turn.stats.value = max(scores)
        return moves[scores.index(max(scores))]

    def score(self, turn: arena.Turn, state: Any) -> float:
        """The payoff of a finished game, or the worst loss that one reply can bring, or 0."""
        game = turn.game
        turn.tick()
        if game.is_over(state):
            return game.payoffs(state)[turn.seat]
        if game.to_move(state) == turn.seat:  # An extra turn: there is no reply to fear.
            return 0
        worst = 0.0
        for reply in game.moves(state):
            turn.tick()
            if game.is_over(after := game.play(state, reply)):
                worst = min(worst, game.payoffs(after)[turn.seat])
        return worst
