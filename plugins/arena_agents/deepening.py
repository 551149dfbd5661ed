"""What the depth-limited searches share: the evaluation, the budget, and iterative deepening."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import arena
from arena_agents.compiled import has_kernel
from arena_agents.expectiminimax.root import check_depth


class Finding(NamedTuple):
    """What a search to one depth found."""

    value: float
    path: Sequence[Any]
    ends_in: int | None
    """Set if the value is proven."""
    exhaustive: bool
    """Whether no line was cut short, so that a deeper search would find the same."""


class Deepening(arena.Agent):
    """A search that goes one ply deeper each time, and trusts only a depth that it finished."""

    plays = arena.Trait.NONE
    game: arena.Game[Any, Any]
    depth: int | None = None

    def __init__(self, depth: int | None) -> None:
        self.depth = check_depth(depth)

    def evaluate(self, state: Any, seat: int) -> float:
        """How good an unfinished state is for a seat. Override it, on any scale."""
        return self.game.evaluate(state, seat)

    def static_value(self, state: Any, seat: int) -> float:
        """`evaluate`, refused if it is no number: a forgotten `return` would go unnoticed."""
        value = self.evaluate(state, seat)
        if not hasattr(value, "__float__") or value != value:
            raise arena.ArenaError(f"evaluate returned {value!r:.40}; return a number")
        return value

    @abstractmethod
    def search_to(self, turn: arena.Turn, depth: int) -> Finding:
        """Search to one depth, or raise `OutOfBudget`."""

    def depths(self, limit: int) -> Iterable[int]:
        return range(1, limit + 1) if self.depth is None else [limit]

    def runs_on_kernel(self, game: arena.Game[Any, Any]) -> bool:
        return has_kernel(game) and type(self).evaluate is Deepening.evaluate

    def choose(self, turn: arena.Turn) -> Any:
        self.game, stats = turn.game, turn.stats
        stats.nodes = stats.leaves = stats.cutoffs = stats.depth = 0
        if self.depth is not None:
            turn.node_limit = math.inf
        limit = min(self.depth or arena.MAX_DEPTH, turn.budget.depth or arena.MAX_DEPTH)
        with suppress(arena.OutOfBudget):
            for depth in self.depths(limit):
                stats.value, stats.pv, stats.ends_in, exhaustive = self.search_to(turn, depth)
                stats.depth = depth
                # An end beyond the depth was found by a side line, and a quicker one may exist.
                if exhaustive or (stats.ends_in is not None and stats.ends_in <= depth):
                    break
        if stats.pv:
            return stats.pv[0]
        return max(turn.moves, key=lambda move: turn.game.priority(turn.state, move))
