"""Minimax: MAX takes the highest of its children's values, and MIN the lowest."""

from typing import Any

from arena_agents.minimax.textbook import Path, Textbook, Value


class Minimax(Textbook):
    """Minimax to a depth, with a static evaluation and the best path.

    With `depth` it searches once, to that depth; otherwise it deepens within the budget.
    """

    name = "minimax"
    prunes = False

    def search(self, state: Any, depth: int, path: Path) -> tuple[Value, Path]:
        self.enter(state, path)
        best, moves = self.expand(state, depth, path)
        best_path = path
        # Whose level this is comes from the state, because a seat may move twice.
        maximising = bool(moves) and self.is_max(state)
        for move in moves:
            value, line = self.search(self.game.play(state, move), depth - 1, (*path, move))
            if best is None or (value > best if maximising else value < best):
                best, best_path = value, line
        assert best is not None, "a game that is not over must have a move"
        self.leave(best)
        return best, best_path
