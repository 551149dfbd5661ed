"""Expectiminimax's root on a chance kernel.

The compiled search deepens by itself while its passes are routine, which for most moves is all the
way. Where a pass decides the game or outgrows the scale, `RootSearch` takes over from that pass.
"""

from collections.abc import Sequence
from ctypes import memmove
from typing import Any

import arena
from arena.kernel import BoardEvaluation, KernelForm, allocate, compiled
from arena_agents.compiled import MAX_PLY
from arena_agents.compiled.bounds import new_bounds
from arena_agents.compiled.context import PATH_ROW, poller
from arena_agents.compiled.expectiminimax import MAX_LINE, Search, deepen, path_row
from arena_agents.deepening import SearchResult, plan_depths
from arena_agents.evaluation import Evaluation
from arena_agents.expectiminimax.root import RootSearch

NODES_BETWEEN_POLLS = 4096


class Engine:
    """Runs the compiled search, in memory that it keeps from move to move."""

    def __init__(self, form: KernelForm) -> None:
        self.kernel, rules = form.kernel, form.rules
        self._deepen = compiled(deepen)
        # Each read of a struct's field makes a new object, so those of every move are kept.
        self._root: Any = allocate(int, (MAX_LINE + 1) * (rules.words + 2 * rules.max_moves))
        self._order: Any = allocate(int, rules.max_moves)
        self._paths: Any = allocate(int, (MAX_PLY + 1) * PATH_ROW)
        self._line: Any = allocate(int, PATH_ROW)
        search = Search(rules=rules, bounds=new_bounds(), order=self._order, line=self._line)
        self.search, self.context, self.scale = search, search.context, search.scale
        self.context.root, self.context.paths = self._root, self._paths

    def begin_move(
        self,
        turn: arena.Turn,
        words: bytes,
        board: BoardEvaluation | None,
        prune: bool,
        table: bool,
    ) -> None:
        """`board` is an agent's compiled `evaluate_board`, or None for the kernel's evaluation."""
        search, context, scale, game = self.search, self.context, self.scale, turn.game
        memmove(self._root, words, len(words))
        self.legal = game.moves(turn.state)
        search.seat, search.prune, search.table, search.table_hits = turn.seat, prune, table, 0
        scale.low, scale.high = game.payoff_range
        scale.margin, scale.counts_plies = 0, not game.chance
        self._poll = poller(turn, NODES_BETWEEN_POLLS)
        context.poll, context.leaves, context.cutoffs = id(self._poll), 0, 0
        search.is_own = board is not None
        if board:
            kind: Any = type(search.own_score)
            search.own_score = kind(board._kernel_function(turn.seat, narrow=False))

    def choose(self, turn: arena.Turn, evaluation: Evaluation, fixed_depth: int | None) -> Any:
        search, context, stats = self.search, self.context, turn.stats
        search.depth = search.settled = 0
        if tuple(self.legal) == turn.moves:
            depths = plan_depths(turn, fixed_depth)
            self.run(turn, depths[0], depths[-1], order=())
        if not search.settled or not (context.stopped or search.settled == search.depth):
            return KernelSearch(turn, evaluation, self).choose(fixed_depth)
        stats.depth, stats.value, stats.ends_in = search.settled, search.value, None
        stats.leaves, stats.cutoffs = context.leaves, context.cutoffs
        stats.table_hits, stats.pv = search.table_hits or None, self.settled_path(turn)
        return stats.pv[0]

    def run(self, turn: arena.Turn, first: int, last: int, order: Sequence[int]) -> None:
        """Search from one depth to another. `context.stopped` then tells if the budget ran out."""
        search, context, stats = self.search, self.context, turn.stats
        search.count = len(order)
        for place, index in enumerate(order):
            self._order[place] = index
        context.nodes, context.next_poll, context.stopped = stats.nodes or 0, 0, False
        try:
            self._deepen(search, first, last)
        except arena.OutOfBudget:
            context.stopped = True
        finally:
            stats.nodes = context.nodes

    def moves_in_order(self) -> list[Any]:
        return [self.legal[index] for index in self._order[: self.search.count]]

    def settled_path(self, turn: arena.Turn) -> list[Any]:
        return self._path(turn, self._line, 0)

    def latest_path(self, turn: arena.Turn) -> list[Any]:
        """The best path so far of the latest pass."""
        return self._path(turn, self._paths, path_row(self.search.depth) * PATH_ROW)

    def _path(self, turn: arena.Turn, rows: Any, start: int) -> list[Any]:
        if not (length := rows[start]):
            return []
        state, path = turn.state, [self.legal[rows[start + 1]]]
        for step in range(2, length + 1):
            state = turn.game.play(state, path[-1])
            path.append(turn.game.moves(state)[rows[start + step]])
        return path


class KernelSearch(RootSearch):
    """The rest of one move's search, from where the engine has stopped by itself."""

    def __init__(self, turn: arena.Turn, evaluation: Evaluation, engine: Engine) -> None:
        super().__init__(turn)
        self.engine, self.scale, search = engine, engine.scale, engine.search
        self.indexes = {move: index for index, move in enumerate(engine.legal)}
        self.settled, self.has_a_pass = search.settled, search.depth > 0
        if self.settled:
            self.moves = engine.moves_in_order()

    def search_to(self, depth: int) -> SearchResult:
        if depth > self.settled:
            return super().search_to(depth)
        path = self.engine.settled_path(self.turn)
        return SearchResult(self.engine.search.value, path, ends_in=None, is_final=False)

    def best_line(self, depth: int) -> tuple[float, list[Any]]:
        engine, context, stats = self.engine, self.engine.context, self.turn.stats
        if not self.has_a_pass:
            engine.run(self.turn, depth, depth, [self.indexes[move] for move in self.moves])
        self.has_a_pass = False
        self.leaves, self.cutoffs = context.leaves, context.cutoffs
        self.table_hits, self.reached_horizon = engine.search.table_hits, context.estimates > 0
        value, path = engine.search.best, engine.latest_path(self.turn)
        if path and not stats.depth:
            stats.value, stats.pv = value, path
        if context.stopped:
            raise arena.OutOfBudget
        return value, path
