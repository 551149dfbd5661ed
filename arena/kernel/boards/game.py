"""A two-player game that is written as three methods over an array."""

import dis
import math
import operator
import struct
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from arena.api.errors import ArenaError
from arena.api.game import Game
from arena.api.picture import Picture
from arena.kernel.boards import notation
from arena.kernel.boards.actions import ActionSpace
from arena.kernel.boards.evaluation import BoardEvaluation
from arena.kernel.boards.layout import FIRST_CELL
from arena.kernel.boards.planes import piece_planes
from arena.kernel.jit.division import strict_division
from arena.kernel.jit.intrinsics import length, number_from, reject_result, win_from
from arena.kernel.rules import RULE_METHODS

if TYPE_CHECKING:
    from arena.kernel.boards.rules import BoardRules

MAX_CELLS = 4_096
_HEADER = struct.Struct(f"{FIRST_CELL}q")
_CLEAR_LEAD = 100
"""The order of size of an evaluation that is reported as a clear lead."""


class BoardGame(Game[bytes, Any]):
    """A two-player, zero-sum game on a grid. The searches compile it, with no help from its author.

    Define `initial_board`, `legal_moves` and `make_move`. A board is a 2-D array of `int64`, and a
    player is 1 or -1. An optional `evaluate_board(board, player)` gives a score on any scale.

    :param compiled: False keeps the rules in Python, for a debugger or to silence the warning.
    """

    _shares_options = True

    compiled: bool = True
    pass_move: Any = None
    """A move that `legal_moves` may list to pass. It is written `pass`, and changes nothing."""
    counter_rows: int = 0
    """How many of the board's last rows hold counters, and are not drawn as cells."""
    symbols: ClassVar[Mapping[int, str]] = {}
    """How to draw cells of these values. By default 1 is `x`, -1 is `o` and 2 is `x2`."""

    def __init__(self, compiled: bool = True) -> None:
        self.compiled = compiled

    @abstractmethod
    def initial_board(self) -> Any:
        """Set up the board. Player 1 moves first.

        :returns: a 2-D array of whole numbers, or a list of rows.
        """

    @abstractmethod
    def legal_moves(self, board: Any, player: int) -> Iterable[Any]:
        """List the moves. If there is none, the game ends with `final_payoff`.

        :param board: a copy of the board.
        :param player: the player to move, 1 or -1.
        :returns: whole numbers, or tuples of them, in a stable order.
        """

    @abstractmethod
    def make_move(self, board: Any, player: int, move: Any) -> Any:
        """Make a move, by changing the board.

        :param board: a copy of the board.
        :param player: the player who moves, 1 or -1.
        :param move: one of the legal moves.
        :returns: True if the move wins.
        """

    def final_payoff(self, board: Any, player: int) -> float:
        """Score a game in which the player to move has no move.

        :param board: a copy of the board.
        :param player: the player who can't move.
        :returns: that player's payoff, within `payoff_range`. By default 0, a draw.
        """
        return 0

    def next_player(self, board: Any, player: int, move: Any) -> int:
        """Tell who moves next. Override it for extra turns.

        :param board: the board after the move.
        :param player: the player who has moved.
        :param move: the move.
        :returns: 1 or -1. By default the other player.
        """
        return -player

    def mobility(self, board: Any, player: int) -> int:
        return length(self.legal_moves(board, player))

    # The rest is `Game`'s methods, made from those above. They always run in Python.

    def prepare(self) -> None:
        if self._is_compiled and self._evaluates_board:
            BoardEvaluation(self, self)

    def start(self) -> bytes:
        return self._start[0]

    def to_move(self, state: bytes) -> int:
        return _HEADER.unpack_from(state)[0]  # type: ignore[no-any-return]

    def moves(self, state: bytes) -> Sequence[Any]:
        known, moves = vars(self).get("_last_moves", (None, ()))
        if state is not known:  # `is_over` has usually just asked.
            seat, _, has_lost = _HEADER.unpack_from(state)
            with strict_division():
                listed = () if has_lost else self.legal_moves(self._array(state), 1 - 2 * seat)
                if not isinstance(listed, Iterable):
                    reject_result(
                        self.legal_moves, f"{listed!r:.40}", hint="return a list of moves"
                    )
                moves = _plain_moves(listed)
            vars(self)["_last_moves"] = state, moves
        return list(moves)

    def play(self, state: bytes, move: Any) -> bytes:
        board, player = self._array(state), 1 - 2 * self.to_move(state)
        with strict_division():
            wins = not self._is_pass(move) and win_from(self.make_move, board, player, move)
            following = -player if wins else self.next_player(board, player, move)
        if following not in (1, -1):
            reject_result(self.next_player, f"{following!r:.40}", hint="return 1 or -1")
        return _HEADER.pack(bool(following < 0), 0, bool(wins)) + board.tobytes()  # type: ignore[no-any-return]

    def is_over(self, state: bytes) -> bool:
        return not BoardGame.moves(self, state)

    def payoffs(self, state: bytes) -> tuple[float, float]:
        seat, _, has_lost = _HEADER.unpack_from(state)
        payoff = float(self.payoff_range[0])
        if not has_lost:
            with strict_division():
                payoff = number_from(self.final_payoff, self._array(state), 1 - 2 * seat)
        others = 0 - payoff  # `-payoff` would make a draw -0.0.
        return (others, payoff) if seat else (payoff, others)

    def evaluate(self, state: bytes, seat: int) -> float:
        if not hasattr(self, "evaluate_board"):
            return 0.0
        with strict_division():
            return self.worth(number_from(self.evaluate_board, self.cells(state), 1 - 2 * seat))

    def worth(self, value: float) -> float:
        """Convert a result of the game's `evaluate_board` to a payoff.

        :param value: a number on any scale.
        :returns: a number strictly inside the payoff range, which rises with the value.
        """
        size = math.log1p(min(abs(value), 1e300) / _CLEAR_LEAD)
        return math.copysign(self.payoff_range[1] * size / (1 + size), value)

    def cells(self, state: bytes) -> Any:
        return self._array(state)

    def observe(self, view: bytes, seat: int) -> Any:
        """Show the board to a network.

        :param view: a state of this game.
        :param seat: the seat that sees it.
        :returns: the four `piece_planes` of the cells that hold 1 or -1, and a fifth plane with
            the values of all other cells.
        """
        import numpy as np

        boards = self._array(view)[None]
        (planes,) = piece_planes(boards, 1, [seat], [self.to_move(view)])
        return np.concatenate([planes, boards * (abs(boards) > 1)], dtype=np.float32)

    @cached_property
    def actions(self) -> int:
        """The number of actions: all the moves of the forms that random matches show."""
        return self._action_space.size

    def action_index(self, move: Any) -> int:
        """Find a move's place among the actions.

        :param move: any move of this game.
        :returns: a number from 0. A square's is its place on the board, by rows.
        :raises UsageError: if random matches show no move of its form.
        """
        return self._action_space.index(move)

    def move_text(self, move: Any) -> str:
        return "pass" if move is None or self._is_pass(move) else notation.move_text(move)

    def read_move(self, state: bytes, text: str) -> Any:
        moves = self.moves(state)
        if (numbers := notation.numbers_in(text)) and text not in map(self.move_text, moves):
            for move in moves:
                if notation.numbers_in(self.move_text(move)) == numbers:
                    return move
        return super().read_move(state, text)

    def position_text(self, state: bytes) -> str:
        seat, _, has_lost = _HEADER.unpack_from(state)
        return notation.position_text(self._array(state).tolist(), seat, has_lost)

    def read_position(self, text: str) -> bytes:
        rows, seat, has_lost = notation.read_position(text, self._start[1])
        cells = [cell for row in rows for cell in row]
        return struct.pack(f"{FIRST_CELL + len(cells)}q", seat, 0, has_lost, *cells)

    def board(self, state: bytes) -> list[list[str]]:
        rows = self._array(state).tolist()
        return [
            [self.symbols.get(cell) or notation.cell_text(cell) for cell in row]
            for row in rows[: len(rows) - self.counter_rows]
        ]

    def draw(self, state: bytes) -> str:
        counters = self._array(state).tolist()[self._start[1][0] - self.counter_rows :]
        lines = [f"counters: {' '.join(map(str, row))}" for row in counters]
        return "\n".join([notation.drawing(self.board(state)), *lines])

    def picture(self, state: bytes) -> Picture:
        seat, _, has_lost = _HEADER.unpack_from(state)
        ending = f"seat {1 - seat} made the winning move." if has_lost else ""
        if not has_lost and BoardGame.is_over(self, state):
            ending = f"seat {seat} has no move."
        marks = [self.symbols.get(player) or notation.cell_text(player) for player in (1, -1)]
        return notation.picture(self.board(state), marks, ending)

    def __getstate__(self) -> dict[str, Any]:
        cached = ["_rules", "_last_moves", "_action_space"]
        if (space := vars(self).get("_action_space")) and vars(self).get("actions") is space.size:
            cached.append("actions")
        return {name: own for name, own in vars(self).items() if name not in cached}

    @cached_property
    def _action_space(self) -> ActionSpace:
        rows, columns = self._start[1]
        return ActionSpace(self, (rows - self.counter_rows or 1, columns), self.pass_move)

    @property
    def _is_compiled(self) -> bool:
        return self._rules.program is not None

    @property
    def _evaluates_board(self) -> bool:
        return hasattr(self, "evaluate_board") and type(self).evaluate is BoardGame.evaluate

    @cached_property
    def _rules(self) -> "BoardRules":
        from arena.kernel.boards.rules import BoardRules

        own = [
            name
            for name in RULE_METHODS
            if getattr(type(self), name) is not getattr(BoardGame, name)
        ]
        return BoardRules(self, own)

    @cached_property
    def _start(self) -> tuple[bytes, tuple[int, int]]:
        """The first state, and the board's shape."""
        import numpy as np

        board = np.asarray(self.initial_board())
        is_whole = board.dtype.kind in "biuf" and np.all(board % 1 == 0)
        if board.ndim != 2 or not is_whole or not 0 < board.size <= MAX_CELLS:
            contents = "text" if board.dtype.kind == "U" else board.dtype
            raise ArenaError(
                f"initial_board gave {contents} in the shape {board.shape}",
                hint=f"return rows of whole numbers, with at most {MAX_CELLS:,} cells in all",
            )
        return bytes(_HEADER.size) + board.astype(np.int64).tobytes(), board.shape

    @property
    def _has_one_shape(self) -> bool:
        """Whether no option can change the shape, which compiled code may then assume."""
        code = getattr(self.initial_board, "__code__", None)
        if code is None or not code.co_argcount or code.co_cellvars or code.co_freevars:
            return False
        return not any(
            code.co_varnames[0] in str(each.argval) for each in dis.get_instructions(code)
        )

    @property
    def _cell_writer(self) -> int | None:
        """0, since a state's words hold the cells; or None if `cells` is overridden."""
        return 0 if type(self).cells is BoardGame.cells else None

    def _array(self, state: bytes) -> Any:
        import numpy as np

        return np.ndarray(self._start[1], np.int64, bytearray(state), _HEADER.size)

    def _is_pass(self, move: Any) -> bool:
        return self.pass_move is not None and bool(move == self.pass_move)


def _plain_moves(moves: Any) -> list[Any]:
    """The moves as Python's own whole numbers and tuples, which can be hashed and stored."""
    moves = list(moves)
    kinds = set(map(type, moves))
    if kinds == {tuple}:
        kinds = {type(number) for move in moves for number in move}
    return moves if kinds <= {int} else [_plain(move) for move in moves]


def _plain(move: Any) -> Any:
    if move is None or isinstance(move, str):
        return move
    if isinstance(move, Iterable):
        return tuple(map(_plain, move))
    try:
        return operator.index(move)
    except TypeError:
        raise ArenaError(
            f"legal_moves gave {move!r:.40}", hint="a move is a whole number, or a tuple of them"
        ) from None
