"""Expectiminimax's root, with each pass over the tree made by the compiled search."""

from typing import Any

import arena
from arena_agents.compiled.expectiminimax import CompiledExpectiminimax
from arena_agents.evaluation import Evaluation
from arena_agents.expectiminimax.root import RootSearch


class KernelSearch(RootSearch):
    """One move's search on a chance kernel. `engine.begin_move` has been called."""

    def __init__(
        self, turn: arena.Turn, evaluation: Evaluation, engine: CompiledExpectiminimax
    ) -> None:
        self.engine, self.legal = engine, turn.game.moves(turn.state)
        self.indexes = {move: index for index, move in enumerate(self.legal)}
        self.endings = {move for move, index in self.indexes.items() if engine.ends_game(index)}
        super().__init__(turn, evaluation)
        engine.search.scale = self.scale
        self.scale = engine.search.scale

    def payoff_after(self, path: list[Any]) -> float | None:
        # Most paths are one move that ends nothing, which the kernel tells much sooner.
        if len(path) == 1 and path[0] not in self.endings:
            return None
        return super().payoff_after(path)

    def best_line(self, depth: int) -> tuple[float, list[Any]]:
        engine, context, stats = self.engine, self.engine.context, self.turn.stats
        try:
            engine.search_to(self.turn, depth, [self.indexes[move] for move in self.moves])
        finally:
            self.leaves, self.cutoffs = context.leaves, context.cutoffs
            self.table_hits = engine.search.table_hits
            self.reached_horizon = context.estimates > 0
            value, path = engine.search.best, self._moves_of(engine.best_path(depth))
            if path and not stats.depth:
                stats.value, stats.pv = value, path
        return value, path

    def _moves_of(self, indexes: list[int]) -> list[Any]:
        state, path = self.turn.state, [self.legal[index] for index in indexes[:1]]
        for index in indexes[1:]:
            state = self.game.play(state, path[-1])
            path.append(self.game.moves(state)[index])
        return path
