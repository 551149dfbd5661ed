"""Expectiminimax (Michie, 1966), with Star1 pruning (Ballard, 1983)."""

import math
from collections.abc import Callable
from typing import Any

import arena
from arena import Trait
from arena.kernel import KernelForm, find_kernel_form
from arena_agents.compiled.bounds import TABLE_SIZE
from arena_agents.compiled.scale import end_value
from arena_agents.deepening import check_depth
from arena_agents.evaluation import EvaluatingAgent, Evaluation, find_evaluation
from arena_agents.expectiminimax.on_kernel import Engine
from arena_agents.expectiminimax.root import Path, PythonSearch

Search = Callable[[Any, int, float, float], tuple[float, Path]]

UNKNOWN = (-math.inf, math.inf)


class ExpectiminimaxSearch(PythonSearch):
    """The searching seat maximises its payoff, every other minimises it, and chance averages."""

    def __init__(
        self, turn: arena.Turn, evaluation: Evaluation, prune: bool = True, table: bool = True
    ) -> None:
        super().__init__(turn, evaluation)
        self.prune, self.table = prune, table
        self.bounds: dict[tuple[Any, int], tuple[float, float]] = {}
        """The transposition table: bounds on chance nodes and outcomes, by state and depth."""

    def best_line(self, depth: int) -> tuple[float, list[Any]]:
        # A hit on an earlier iteration's estimate would not set `reached_horizon`.
        self.bounds.clear()
        return super().best_line(depth)

    def child_value(self, state: Any, depth: int, alpha: float) -> tuple[float, Path]:
        return self.value(state, depth, alpha, math.inf)

    def value(self, state: Any, depth: int, alpha: float, beta: float) -> tuple[float, Path]:
        """The value and best path. A value at or beyond `alpha` or `beta` is only a bound."""
        game = self.game
        self.turn.tick()
        if game.is_over(state):
            self.leaves += 1
            return end_value(self.scale, game.payoffs(state)[self.seat], depth), ()
        if depth == 0:
            self.leaves += 1
            self.reached_horizon = True
            return self.evaluate(state, self.seat), ()
        mover = game.to_move(state)
        if not self.prune:
            alpha, beta = UNKNOWN
        if mover == arena.CHANCE:
            if self.evaluation.is_own:
                alpha, beta = UNKNOWN  # Star1 needs bounds on the values, and this scale has none.
            return self.cached(self.average, state, depth, alpha, beta), ()
        maximising = mover == self.seat
        best_path: Path = ()
        for move in game.moves(state):
            value, path = self.value(game.play(state, move), depth - 1, alpha, beta)
            if maximising and value > alpha:
                alpha, best_path = value, (move, *path)
            elif not maximising and value < beta:
                beta, best_path = value, (move, *path)
            if alpha >= beta:
                self.cutoffs += 1
                break
        return alpha if maximising else beta, best_path

    def cached(self, search: Search, state: Any, depth: int, alpha: float, beta: float) -> float:
        """Transposition table lookup. It calls `search` only if the stored bounds don't suffice."""
        if not self.table:
            return search(state, depth, alpha, beta)[0]
        low, high = self.bounds.get((state, depth), UNKNOWN)
        if low == high or low >= beta or high <= alpha:
            self.table_hits += 1
            return high if high <= alpha else low
        value, _ = search(state, depth, alpha, beta)
        if len(self.bounds) < TABLE_SIZE:
            self.bounds[state, depth] = (
                value if value > alpha else low,
                value if value < beta else high,
            )
        return value

    def average(self, state: Any, depth: int, alpha: float, beta: float) -> tuple[float, Path]:
        """A chance node's value. Star1 cuts off once the average must fall outside the window."""
        game = self.game
        weights = game.weights(state)
        total = rest = sum(weights)
        gained = 0.0
        for outcome, weight in zip(game.moves(state), weights, strict=True):
            if not weight:
                continue
            rest -= weight
            floor = (alpha * total - gained - rest * self.high) / weight
            ceiling = (beta * total - gained - rest * self.low) / weight
            value = self.cached(self.value, game.play(state, outcome), depth, floor, ceiling)
            if not floor < value < ceiling:
                self.cutoffs += 1
                return alpha if value <= floor else beta, ()
            gained += weight * value
        return gained / total, ()


class Expectiminimax(EvaluatingAgent):
    """Minimax that averages over dice and draws; with one player it is expectimax.

    `depth` searches once to that many moves, whatever the node budget. `star1` prunes at chance
    nodes, and turns on alpha-beta at the others. `table` keeps a transposition table.
    `compiled=false` forces the Python form in a game with a chance kernel. The results are equal.

    Subclass it and define `evaluate_board` or `evaluate` to search with your own evaluation.
    """

    name = "expectiminimax"
    plays = Trait.CHANCE | Trait.SOLO
    _shares_options = True
    # Defaults for a subclass whose own constructor does not call this one.
    depth: int | None = None
    star1 = table = compiled = True
    __engine: Engine | None = None

    def __init__(
        self,
        depth: int | None = None,
        star1: bool = True,
        table: bool = True,
        compiled: bool = True,
    ) -> None:
        self.depth, self.star1, self.table = check_depth(depth), star1, table
        self.compiled = compiled

    def prepare(self, game: arena.Game[Any, Any]) -> None:
        if form := self.__kernel_form(game, find_evaluation(self, game, early=True)):
            self.__engine_for(form)

    def choose(self, turn: arena.Turn) -> Any:
        self.game = turn.game
        evaluation = find_evaluation(self, turn.game)
        form = self.__kernel_form(turn.game, evaluation)
        if form and (words := form.encode(turn.state)):
            engine = self.__engine_for(form)
            engine.begin_move(turn, words, evaluation.board, self.star1, self.table)
            return engine.choose(turn, evaluation, self.depth)
        return ExpectiminimaxSearch(turn, evaluation, self.star1, self.table).choose(self.depth)

    def __kernel_form(
        self, game: arena.Game[Any, Any], evaluation: Evaluation
    ) -> KernelForm | None:
        compiles = evaluation.board._reads_words if evaluation.board else not evaluation.is_own
        return find_kernel_form(game) if self.compiled and compiles else None

    def __engine_for(self, form: KernelForm) -> Engine:
        if self.__engine is None or self.__engine.kernel != form.kernel:
            self.__engine = Engine(form)
        return self.__engine
