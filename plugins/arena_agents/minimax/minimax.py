"""Minimax: MAX takes the highest of its children's values, and MIN the lowest."""

from typing import Any

from arena_agents.minimax.textbook import Path, Textbook, Value


class Minimax(Textbook):
    """Minimax to a depth, with a static evaluation and the best path.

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

    name = "minimax"
    prunes = False

    def search(self, state: Any, depth: int, path: Path) -> tuple[Value, Path]:
        self.enter(state, path)
        best, moves = self.expand(state, depth, path)
        best_path = path
        # The state says whether this is a MAX node, because a seat may move twice in a row.
        maximising = bool(moves) and self.is_max(state)
        for move in moves:
            value, line = self.search(self.game.play(state, move), depth - 1, (*path, move))
            if best is None or (value > best if maximising else value < best):
                best, best_path = value, line
        assert best is not None, "a game that is not over must have a move"
        self.leave(best)
        return best, best_path
