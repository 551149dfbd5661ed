"""Alpha-beta: minimax that prunes the moves that can't change the result.

Alpha is the best value that MAX is sure of along the path, and beta the best that MIN is sure of.
Once alpha reaches beta, one of the players will avoid this node, so its other moves are pruned.
"""

from typing import Any

from arena_agents.minimax.textbook import HIGHEST, LOWEST, Path, Textbook, Value


class AlphaBeta(Textbook):
    """Minimax with alpha-beta pruning: the same value from far fewer nodes.

    Subclass it and define `evaluate_board`, which is compiled, or `evaluate`, to search with your
    own evaluation. `choose(turn)` returns the best move of the deepest finished search, and writes
    its statistics to `turn.stats`.

    :param depth: Search once, to this many plies, whatever the node budget. By default the search
        deepens until the budget is spent.
    :param ordering: Try moves in the order of the game's `priority`.
    :param quiescence: Past the depth, go on searching noisy moves.
    :param mate_distance: Prefer the quickest win and the slowest loss.
    :param compiled: Run as machine code where the game has a kernel and neither `evaluate` nor
        `search` is overridden. False forces the Python form, which gives the same results.
    :raises ValueError: If `depth` is not from 1 to `arena.MAX_DEPTH`.
    :raises arena.ArenaError: From `choose`, if `evaluate` returns NaN or something not a number.
    """

    name = "alphabeta"
    prunes = True

    def search(
        self, state: Any, depth: int, path: Path, alpha: Value = LOWEST, beta: Value = HIGHEST
    ) -> tuple[Value, Path]:
        self.enter(state, path, alpha, beta)
        best, moves = self.expand(state, depth, path)
        best_path = path
        # The state says whether this is a MAX node, because a seat may move twice in a row.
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
