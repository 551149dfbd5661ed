"""Alpha-beta: minimax, less the moves that can't change the result.

Alpha is the best that MAX is sure of along the path, and beta the best that MIN is sure of. Once
they meet, one of the two will never let the game come here.
"""

from typing import Any

from arena_agents.minimax.textbook import HIGHEST, LOWEST, Path, Textbook, Value


class AlphaBeta(Textbook):
    """Minimax with alpha-beta pruning: the same value from far fewer nodes.

    With `depth` it searches once, to that depth; otherwise it deepens within the budget.
    """

    name = "alphabeta"
    prunes = True

    def search(
        self, state: Any, depth: int, path: Path, alpha: Value = LOWEST, beta: Value = HIGHEST
    ) -> tuple[Value, Path]:
        self.enter(state, path, alpha, beta)
        best, moves = self.expand(state, depth, path)
        best_path = path
        # Whose level this is comes from the state, because a seat may move twice.
        maximising = bool(moves) and self.is_max(state)
        for tried, move in enumerate(moves):
            if best is not None:
                alpha, beta = (max(alpha, best), beta) if maximising else (alpha, min(beta, best))
                if alpha >= beta:
                    self.leave(best, pruned=moves[tried:])
                    return best, best_path
            child = self.game.play(state, move)
            value, line = self.search(child, depth - 1, (*path, move), alpha, beta)
            if best is None or (value > best if maximising else value < best):
                best, best_path = value, line
        assert best is not None, "a game that is not over must have a move"
        self.leave(best)
        return best, best_path
