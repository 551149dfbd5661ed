"""Decides which evaluation a search uses: the agent's own, or else the game's."""

from collections.abc import Callable
from typing import Any, NamedTuple

import arena
from arena import BoardGame
from arena.kernel import BoardEvaluation, KernelGame, _reject_result, _warn_of_evaluate

_ERRORS_OF_A_WRONG_TYPE = (AttributeError, TypeError, IndexError, ValueError)
_MEANT_THE_BOARD = (
    "evaluate gets the game's own state and a seat from 0; for an array and a player of 1 or -1,"
    " name the method evaluate_board(self, board, player)"
)


def has_kernel(game: arena.Game[Any, Any]) -> bool:
    """Whether machine code plays this game, with none of its methods overridden in Python."""
    return isinstance(game, KernelGame | BoardGame) and game._is_compiled


class EvaluatingAgent(arena.Agent):
    """A search whose evaluation a subclass may replace, in one of two ways.

    `evaluate_board(board, player)` takes the array of `game.cells` and a player of 1 or -1, and is
    compiled. `evaluate` takes any game's state, and runs in Python. With both, `evaluate` is used.
    """

    game: arena.Game[Any, Any]
    """The game being played. It is set before an evaluation is called."""

    def evaluate(self, state: Any, seat: int) -> float:
        """The static evaluation. It is the game's own unless a subclass overrides it.

        :param state: A state of `self.game` that is not over.
        :param seat: The seat that the value is for, which need not be the seat to move.
        :returns: A finite number on any scale, higher being better for `seat`. The search ranks
            every win above it and every loss below it.
        :raises Exception: Whatever an override raises ends the search and comes out of `choose`.
            If it seems to be a misnamed `evaluate_board`, the error says so.
        """
        return self.game.evaluate(state, seat)

    def prepare(self, game: arena.Game[Any, Any]) -> None:
        find_evaluation(self, game, early=True)

    def _has_started(self, game: arena.Game[Any, Any]) -> None:
        if hasattr(self, "evaluate_board"):  # It may read what `start` has set.
            find_evaluation(self, game, early=True)

    def _may_compile(self) -> bool:
        """The option `compiled`."""
        return bool(getattr(self, "compiled", True))


class Evaluation(NamedTuple):
    """The evaluation that one agent uses in one game."""

    function: Callable[[Any, int], float]
    """Takes a state and a seat."""
    in_kernel: bool
    """Whether the game's kernel has this evaluation and all the rules, so no Python need run."""
    is_own: bool = False
    """Whether it is the agent's own, which may have any scale."""
    board: BoardEvaluation | None = None
    """The `evaluate_board` behind the function, the agent's or the game's."""

    @property
    def program(self) -> object:
        """The machine code of `board`, if there is any."""
        return self.board and self.board.program


def find_evaluation(
    agent: arena.Agent, game: arena.Game[Any, Any], *, early: bool = False
) -> Evaluation:
    """The agent's `evaluate` or `evaluate_board`, or else the game's.

    :param early: Whether the agent may yet get attributes that its evaluation reads.
    """
    if not isinstance(agent, EvaluatingAgent):
        return Evaluation(game.evaluate, in_kernel=has_kernel(game))

    def checked(state: Any, seat: int) -> float:
        try:
            value = agent.evaluate(state, seat)
        except _ERRORS_OF_A_WRONG_TYPE as error:
            if not (is_own and _expects_a_board(agent.evaluate, game)):
                raise
            kind = next(each for each in _ERRORS_OF_A_WRONG_TYPE if isinstance(error, each))
            explained = kind(f"{error}; {_MEANT_THE_BOARD}")
            raise explained.with_traceback(error.__traceback__) from None
        # Without this check, a forgotten `return` could go unnoticed.
        if not hasattr(value, "__float__") or value != value:
            method = agent.evaluate if is_own else game.evaluate
            _reject_result(method, f"{value!r:.40}", hint="return a number", name="evaluate")
        return value

    if is_own := getattr(agent.evaluate, "__func__", None) is not EvaluatingAgent.evaluate:
        # A kernel's state is bytes. Compared with a player, it gives a wrong value and no error.
        may_be_misnamed = early and has_kernel(game) and _expects_a_board(agent.evaluate, game)
        if may_be_misnamed and "game" not in agent.evaluate.__code__.co_names:
            _warn_of_evaluate(agent, _MEANT_THE_BOARD)
        return Evaluation(checked, in_kernel=False, is_own=True)
    if hasattr(agent, "evaluate_board"):
        agent.game = game
        board = BoardEvaluation(agent, game, compiled=agent._may_compile(), early=early)
        return Evaluation(board, in_kernel=False, is_own=True, board=board)
    if isinstance(game, BoardGame) and game._evaluates_board:
        board = BoardEvaluation(game, game, compiled=agent._may_compile() and game.compiled)
        return Evaluation(lambda *where: game.worth(board(*where)), in_kernel=False, board=board)
    return Evaluation(checked, in_kernel=has_kernel(game))


def _expects_a_board(evaluate: Any, game: arena.Game[Any, Any]) -> bool:
    """Whether the parameters are named as `evaluate_board`'s are, in a game where that works."""
    code = getattr(evaluate, "__code__", None)
    names = set(code.co_varnames[: code.co_argcount] if code else ())
    has_cells = type(game).cells is not arena.Game.cells
    return has_cells and "state" not in names and bool(names & {"board", "grid", "player"})


def is_all_compiled(game: arena.Game[Any, Any], evaluation: Evaluation) -> bool:
    """Whether a compiled search can run with no Python."""
    board = evaluation.board
    return evaluation.in_kernel or (board is not None and board._reads_words and has_kernel(game))
