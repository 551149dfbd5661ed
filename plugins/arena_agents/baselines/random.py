"""Uniformly random play, the baseline for every game."""

from typing import Any

import arena


class Random(arena.Agent):
    """Plays a legal move chosen uniformly at random."""

    name = "random"

    def choose(self, turn: arena.Turn) -> Any:
        turn.stats.nodes, turn.stats.depth = 1, 0
        if isinstance(turn.moves, arena.Box):
            return turn.moves.sample(turn.rng)
        return turn.rng.choice(turn.moves)
