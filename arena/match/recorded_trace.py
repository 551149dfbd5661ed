"""The trace of a search that keeps none itself, made from its recording.

The agent's own alpha and beta can't be seen. Those shown follow from the values that it has found.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from arena.api.trace import Trace
from arena.match.recording import Reached, Recording


class RecordedTrace:
    """`evaluate` is the agent's own, if it has one, for leaves that the game did not evaluate."""

    def __init__(
        self, recording: Recording, seat: int, evaluate: Callable[..., Any] | None
    ) -> None:
        self._recording, self._game = recording, recording.game
        self._seat, self._evaluate = seat, evaluate
        self.depth = max(each.ply for each in recording.positions)
        self._began = self._last_iteration()
        self._looks_at_leaves = any(e.looked_at for e in recording.positions if e.ply == self.depth)

    def write_into(self, trace: Trace) -> None:
        if self.depth:
            self._has_window = self._prunes(self._recording.root)
            self._visit(trace, self._recording.root, -math.inf, math.inf)

    def _last_iteration(self) -> int:
        """When the search left the root on the way to its first deepest position."""
        position = next(each for each in self._recording.positions if each.ply == self.depth)
        reached = position.played[0] if position.played else 0
        while position.parent and position.ply > 1:
            position = position.parent
        return max((time for time in position.played if time <= reached), default=0)

    def _searched(self, position: Reached) -> list[Reached]:
        """The children that the last iteration went into, and did not merely make or sort."""
        children = list(position.children.values())
        if position.ply + 1 == self.depth:
            if self._looks_at_leaves:
                children = [each for each in children if each.looked_at]
            return sorted(children, key=lambda each: each.looked_at or each.played[-1])
        since = self._began if position.looked_at >= self._began else 0

        def is_searched(child: Reached) -> bool:
            if self._game.is_over(child.state):
                return child.looked_at > (since if position.ply else 0)
            return any(each.played[-1] >= since for each in child.children.values())

        searched = list(filter(is_searched, children))
        return sorted(searched or children, key=lambda each: each.looked_at)

    def _prunes(self, position: Reached) -> bool:
        searched = self._searched(position)
        return bool(self._pruned(position, searched)) or any(map(self._prunes, searched))

    def _pruned(self, position: Reached, searched: list[Reached]) -> list[str]:
        tried = {self._game.move_text(each.move) for each in searched}
        moves = self._game.moves(position.state) if searched else ()
        return [text for text in map(self._game.move_text, moves) if text not in tried]

    def _visit(self, trace: Trace, position: Reached, alpha: float, beta: float) -> float:
        game, searched = self._game, self._searched(position)
        is_max = game.to_move(position.state) == self._seat
        trace.enter(game.move_text(position.move) if position.parent else None, is_max, alpha, beta)
        values = []
        for child in searched:
            values.append(value := self._visit(trace, child, alpha, beta))
            if self._has_window and not math.isnan(value):
                alpha, beta = (max(alpha, value), beta) if is_max else (alpha, min(beta, value))
        if not searched:
            value = self._leaf_value(position)
        elif any(map(math.isnan, values)):
            value = math.nan
        else:
            value = max(values) if is_max else min(values)
        trace.leave(value, self._pruned(position, searched))
        return value

    def _leaf_value(self, position: Reached) -> float:
        if self._game.is_over(position.state):
            return float(self._game.payoffs(position.state)[self._seat])
        if position.evaluated:
            return self._game.evaluate(position.state, self._seat)
        with suppress(Exception):  # A method of that name may take anything.
            if self._evaluate:
                return float(self._evaluate(position.state, self._seat))
        return math.nan
