"""An `evaluate_board` method as a function of states, compiled if it can be."""

import math
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from arena.api.game import AnyGame
from arena.kernel.boards import scores
from arena.kernel.boards.layout import FIRST_CELL
from arena.kernel.boards.samples import DIFFERS, GIVES_UP, sample_states
from arena.kernel.jit.division import strict_division
from arena.kernel.jit.intrinsics import (
    address_of,
    as_board,
    board_at,
    call_kernel,
    lent,
    new_board,
    number_from,
    words_at,
)
from arena.kernel.rules import SEAT

if TYPE_CHECKING:
    from arena.kernel.jit.program import Program

_ENTRIES = {"score_of_board": 0, "score_of_state": 0}


class _Scorer:
    """The methods that are compiled. They take addresses, and also run as Python."""

    def __init__(self, evaluator: Any, game: AnyGame) -> None:
        self.evaluator, self.game = evaluator, game
        self.settings = as_board([1, False])
        """The player, and whether scores are narrow. Compiled code reads an array in place."""
        self._is_fixed = getattr(game, "_has_one_shape", False)
        writer = getattr(game, "_cell_writer", None)
        shape = writer and getattr(game, "grid_shape", None)
        self.shape: Any = tuple(shape or as_board(game.cells(game.start())).shape)
        self.reads_words, self.write_cells = writer is not None, writer or None

    @property
    def SHAPE(self) -> tuple[int, int] | None:  # noqa: N802
        """The shape if no option changes it. Named in capitals, it is built into the code."""
        return self.shape if self._is_fixed else None

    def score_of_board(self, cells: int, player: int) -> int:
        board = lent(board_at(cells, self.shape if self.SHAPE is None else self.SHAPE))
        return scores.wide(number_from(self.evaluator.evaluate_board, board, player))

    def score_of_state(self, state: int) -> int:
        """A kernel's `evaluate`. The score is worked out for `player`, and given for the mover."""
        cells = state + 8 * FIRST_CELL
        if self.write_cells is not None:  # A test for None is settled before compiling.
            board = new_board(self.shape if self.SHAPE is None else self.SHAPE)
            cells = address_of(board)
            call_kernel(self.write_cells, state, cells)
        player = int(self.settings[0])
        score = self.score_of_board(cells, player)
        score = scores.narrow(score) if self.settings[1] else score
        return score if 1 - 2 * words_at(state, 1)[SEAT] == player else -score


_scorers = WeakValueDictionary[tuple[int, int], _Scorer]()
"""One for each evaluator and game. A program rereads all its data when it gets another."""


def warn_of_evaluate(agent: Any, reason: str) -> None:
    """Give the warning of code that runs in Python, for an agent's own `evaluate`."""
    from arena.kernel.jit.program import warn_of
    from arena.kernel.jit.source import NotCompilable

    code = agent.evaluate.__code__
    problem = NotCompilable(reason).at(code.co_filename, code.co_firstlineno)
    warn_of(problem, f"{type(agent).__name__}.evaluate", of_game=False)


class BoardEvaluation:
    """Calls an agent's or a game's `evaluate_board`. Values are rounded to twelve digits.

    :param evaluator: the object that has the method.
    :param game: the game whose states are to be evaluated.
    :param compiled: whether to compile the method, or find it in the cache.
    :param early: whether the object may yet get attributes that the method reads.
    :raises UsageError: if the game has no `cells`.
    """

    _scores = scores
    """The conversions between a value and a compiled search's whole numbers."""

    def __init__(
        self, evaluator: Any, game: AnyGame, *, compiled: bool = True, early: bool = False
    ) -> None:
        from arena.kernel.jit.program import program_for

        key = id(evaluator), id(game)
        self._game, self._scorer = game, _scorers.get(key) or _Scorer(evaluator, game)
        _scorers[key] = self._scorer
        self.program: Program | None = None
        """The compiled code, if there is any."""
        if compiled:
            label = f"{type(evaluator).__name__}.evaluate_board"
            self.program = program_for(
                self._scorer, _ENTRIES, label, self._test, of_game=evaluator is game, early=early
            )
        self._compiled = self.program and self.program.function("score_of_board")

    def __call__(self, state: Any, seat: int) -> float:
        board, player = as_board(self._game.cells(state)), 1 if seat == 0 else -1
        scorer = self._scorer
        if self._compiled and board.shape == scorer.shape and self._is_bound():
            return scores.wide_value(self._compiled(address_of(board), player))
        return scores.wide_value(self._in_python(board, player))

    @property
    def _reads_words(self) -> bool:
        """Whether compiled code can go from a kernel's state to a score, with no Python."""
        return self.program is not None and self._scorer.reads_words

    def _kernel_function(self, seat: int, *, narrow: bool) -> int:
        """Get ready for a compiled search.

        :param seat: the seat that the evaluation is for.
        :param narrow: whether the scores are narrow or wide.
        :returns: the address of a function that can be a kernel's `evaluate`.
        """
        assert self.program
        self._scorer.settings[:] = 1 - 2 * seat, narrow
        if self.program.owner is not self._scorer:
            self.program.serve(self._scorer)
        return self.program.addresses["score_of_state"]

    def _is_bound(self) -> bool:
        assert self.program
        return self.program.owner is self._scorer or self.program.bind(self._scorer)

    def _in_python(self, board: Any, player: int) -> int:
        with strict_division():
            method = self._scorer.evaluator.evaluate_board
            return scores.wide(number_from(method, board.copy(), player))

    def _test(self, program: "Program") -> None:
        from arena.kernel.jit.source import NotCompilable

        game, pairs, unanswered = self._game, [], []
        states = [state for state in sample_states(game) if not game.is_over(state)]
        for turn, state in enumerate(states):
            board, player = as_board(game.cells(state)), (-1) ** turn
            if (score := program.attempt("score_of_board", address_of(board), player)) is None:
                unanswered.append((board, player))
                continue
            try:
                pairs.append([*map(scores.wide_value, (score, self._in_python(board, player)))])
            except Exception:
                raise NotCompilable(DIFFERS) from None
        noise = 1e-9 * max((min(abs(value), 1e6) for _, value in pairs), default=0)
        if not all(math.isclose(*pair, rel_tol=1e-6, abs_tol=noise) for pair in pairs):
            raise NotCompilable(DIFFERS)
        if len(unanswered) > len(pairs) and _runs(self._in_python, *unanswered[-1]):
            raise NotCompilable(GIVES_UP)


def _runs(function: Any, *arguments: Any) -> bool:
    with suppress(Exception):
        function(*arguments)
        return True
    return False
