"""What minimax and alpha-beta share: the value of a leaf, the moves to try, and the trace."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

import arena
from arena_agents.compiled import MAX_PLY
from arena_agents.deepening import SearchResult, check_depth, deepen
from arena_agents.evaluation import EvaluatingAgent, Evaluation, find_evaluation, is_all_compiled

if TYPE_CHECKING:
    from arena_agents.compiled.alphabeta import CompiledAlphaBeta

Path = tuple[Any, ...]
"""The moves from the root."""
Value = tuple[int, float, int]
"""For the seat at the root, MAX: the kind of result, its size, and a tie-break on its distance."""

LOSS, UNDECIDED, WIN = -1, 0, 1
LOWEST: Value = (LOSS, -math.inf, 0)
HIGHEST: Value = (WIN, math.inf, 0)


class Textbook(EvaluatingAgent):
    """A search in plain Python, with a compiled form that visits the same nodes.

    Users subclass it, so a new private name takes two underscores and can't clash with theirs.
    """

    plays = arena.Trait.NONE
    prunes: ClassVar[bool]
    _shares_options = True
    # Defaults for a subclass whose own constructor does not call this one.
    depth: int | None = None
    ordering, quiescence, mate_distance, compiled = False, False, True, True
    __compiled_search: "CompiledAlphaBeta | None" = None
    __begun: arena.Turn | None = None

    def __init__(
        self,
        depth: int | None = None,
        ordering: bool = False,
        quiescence: bool = False,
        mate_distance: bool = True,
        compiled: bool = True,
    ) -> None:
        self.depth = check_depth(depth)
        self.ordering, self.quiescence = ordering, quiescence
        self.mate_distance, self.compiled = mate_distance, compiled

    @abstractmethod
    def search(self, state: Any, depth: int, path: Path) -> tuple[Value, Path]:
        """The value of the state at the end of `path`, and the best path through it."""

    def runs_on_kernel(self, game: arena.Game[Any, Any]) -> bool:
        """Whether the compiled form will search this game."""
        return self.__compiles(game, find_evaluation(self, game))

    def prepare(self, game: arena.Game[Any, Any]) -> None:
        if self.__compiles(game, evaluation := find_evaluation(self, game, early=True)):
            self.__new_compiled_search(game, evaluation)

    def choose(self, turn: arena.Turn) -> Any:
        self.game, turn.stats.nodes, self.__begun = turn.game, 0, None
        return deepen(turn, partial(self.search_to, turn), self.depth)

    def search_to(self, turn: arena.Turn, depth: int) -> SearchResult:
        """Search to one depth, or raise `OutOfBudget`."""
        if self.__begun is not turn:
            self.__begin(turn)
        if self.__compiled_search and turn.trace is None:
            return self.__compiled_search.search_to(turn, depth)
        self._turn, self._exhaustive = turn, True
        (kind, value, _), path = self.search(turn.state, depth, ())
        low, high = self.game.payoff_range
        proven = self._exhaustive or (kind != UNDECIDED and not low < value < high)
        return SearchResult(value, path, len(path) if proven else None, self._exhaustive)

    def __begin(self, turn: arena.Turn) -> None:
        game, kept = turn.game, self.__compiled_search
        evaluation = find_evaluation(self, game)
        self.__begun, self.__evaluate = turn, evaluation.function
        if turn.trace is not None or not self.__compiles(game, evaluation):
            self.__compiled_search = None
        elif not (kept and kept.serves(game, evaluation, self.__switches())):
            self.__compiled_search = self.__new_compiled_search(game, evaluation)

    def __compiles(self, game: arena.Game[Any, Any], evaluation: Evaluation) -> bool:
        is_bundled = type(self).search.__module__.startswith(f"{__package__}.")
        return self.compiled and is_bundled and is_all_compiled(game, evaluation)

    def __new_compiled_search(self, game: Any, evaluation: Evaluation) -> "CompiledAlphaBeta":
        from arena_agents.compiled.alphabeta import CompiledAlphaBeta

        return CompiledAlphaBeta(game, evaluation, self.__switches())

    def __switches(self) -> dict[str, bool]:
        names = ("prunes", "ordering", "quiescence", "mate_distance")
        return {name: getattr(self, name) for name in names}

    def static_value(self, state: Any, seat: int) -> float:
        """The result of `evaluate`, checked to be a number."""
        return self.__evaluate(state, seat)

    def is_max(self, state: Any) -> bool:
        return self.game.to_move(state) == self._turn.seat

    def expand(self, state: Any, depth: int, path: Path) -> tuple[Value | None, Sequence[Any]]:
        """The node's static value, or None if it must be searched, and the moves to try."""
        game, stats = self.game, self._turn.stats
        static: Value | None
        moves: Sequence[Any]
        if game.is_over(state):
            static, moves = self._result(state, path), ()
        elif depth > 0:
            static, moves = None, game.moves(state)
        else:
            static, moves = self._beyond_the_horizon(state, path)
        if not moves:
            stats.leaves = (stats.leaves or 0) + 1
        elif self.ordering:
            moves = sorted(moves, key=lambda move: -game.priority(state, move))
        return static, moves

    def _beyond_the_horizon(self, state: Any, path: Path) -> tuple[Value | None, Sequence[Any]]:
        self._exhaustive, noisy = False, []
        if self.quiescence and len(path) < MAX_PLY:
            moves = self.game.moves(state)
            noisy = [move for move in moves if self.game.is_noisy(state, move)]
            # The mover may stand pat only if it has a quiet move.
            if len(noisy) == len(moves):
                return None, moves
        return (UNDECIDED, self.static_value(state, self._turn.seat), 0), noisy

    def _result(self, state: Any, path: Path) -> Value:
        payoff, draw = self.game.payoffs(state)[self._turn.seat], sum(self.game.payoff_range) / 2
        kind = WIN if payoff > draw else LOSS if payoff < draw else UNDECIDED
        return kind, payoff, -kind * len(path) if self.mate_distance else 0

    def enter(self, state: Any, path: Path, alpha: Value = LOWEST, beta: Value = HIGHEST) -> None:
        """Count a node, and trace it."""
        self._turn.tick()
        if trace := self._turn.trace:
            move = self.game.move_text(path[-1]) if path else None
            trace.enter(move, self.is_max(state), alpha[1], beta[1])

    def leave(self, value: Value, pruned: Sequence[Any] | None = None) -> None:
        """Count a cutoff, if there was one, and trace the node's value."""
        turn = self._turn
        if pruned is not None:
            turn.stats.cutoffs = (turn.stats.cutoffs or 0) + 1
        if turn.trace:
            turn.trace.leave(value[1], [self.game.move_text(move) for move in pruned or ()])
