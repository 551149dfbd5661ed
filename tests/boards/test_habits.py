"""What a newcomer writes either compiles to Python's result, or gets a message at its own line."""

import copy
import os
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.kernel import BoardEvaluation, native
from arena.kernel.jit.source import definition_of
from arena.text.tracebacks import describe_error
from arena_agents import PVS, AlphaBeta, Expectiminimax, Greedy
from arena_games.connect4 import ConnectFour
from tests.boards.searching import after, found

W = np.arange(42).reshape(6, 7)


def evaluation(function, **options):
    agent = type("Mine", (AlphaBeta,), {"evaluate_board": function, "w": W.copy()})()
    return BoardEvaluation(agent, ConnectFour(), **options)


def place(function, offset=0):
    code = function.__code__
    return f"({Path(code.co_filename).name}, line {code.co_firstlineno + offset})"


def assert_refused(function, line, advice, caplog):
    assert evaluation(function).program is None
    (warning,) = caplog.messages
    assert place(function, line) in warning
    assert advice in warning


def is_filled(cell):
    return cell != 0


def adds_through_a_helper(self, board, player):
    return is_filled(board[0, 0]) + is_filled(board[1, 0])


def adds_products_in_a_loop(self, board, player):
    pairs = False
    for cell in board[0]:
        pairs += (cell != 0) * (cell == player)
    return pairs


def doubles_a_table(self, board, player):
    w = W
    w *= 2
    return 0


def changes_an_attribute(self, board, player):
    self.w[0, 0] = 0
    return 0


def misspells(self, board, player):
    return self.wieghts[0]


@pytest.mark.parametrize(
    ("function", "line", "advice"),
    [
        (adds_through_a_helper, 1, "put int() around one"),
        (adds_products_in_a_loop, 3, "put int() around one"),
        (doubles_a_table, 2, "change a copy"),
        (changes_an_attribute, 1, ": compiled code can't change self.w;"),
        (misspells, 1, ": self.wieghts has no value"),
    ],
)
def test_a_warning_has_the_authors_line_and_words(function, line, advice, caplog):
    assert_refused(function, line, advice, caplog)


def habits(self, board, player):
    before = copy.deepcopy(board)
    board *= player
    score = (before * W).sum() + (np.diff(board, axis=0) * W[1:]).sum()
    score += (np.diff(board, 2) * W[:, 2:]).sum()
    for column in range(7):
        score += (column > 0) + (column < len(board)) + int(board[5, column] == 1)
    score += min(board[5, 0] + board[5, 1] - board[5, 2], 10_000_000_000_000_000)
    kernel = W[1, :4]
    score += np.convolve(board[5], kernel, "valid") @ kernel
    score += np.convolve(kernel, board[5], mode="same") @ W[0]
    return score + np.convolve(board[5], kernel)[8]


def test_common_habits_compile_to_numpys_results(caplog):
    game, program = ConnectFour(), evaluation(habits)
    assert caplog.messages == []
    for plies in range(1, 30, 3):
        state = after(game, plies, seed=plies)
        assert program(state, 1) == habits(None, game.cells(state), -1)


def columns(board):
    for column in range(9):
        yield board[0, column]


def catches_what_python_never_raises(self, board, player):
    try:
        for cell in columns(board):
            if cell == 0:
                return 1
    except IndexError:
        return 2


def catches_an_overflow_that_python_has_not(self, board, player):
    try:
        return (2 + player * player) ** 50 % 2
    except Exception:
        return 2


@pytest.mark.parametrize(
    "function", [catches_what_python_never_raises, catches_an_overflow_that_python_has_not]
)
def test_except_catches_only_pythons_own_errors(function, caplog):
    assert evaluation(function)(ConnectFour().start(), 0) == 1
    assert "it keeps giving up" in caplog.text


@pytest.mark.parametrize("result", [None, float("nan"), (None, 5), W])
def test_a_result_that_is_no_number_is_reported_at_the_method(result):
    def evaluate_board(self, board, player):
        return result

    with pytest.raises(arena.ArenaError, match="evaluate_board returned") as raised:
        evaluation(evaluate_board, compiled=False)(ConnectFour().start(), 0)
    assert describe_error(raised.value).endswith(place(evaluate_board))


def test_a_bad_result_of_evaluate_is_reported_at_the_method():
    class Mine(AlphaBeta):
        def evaluate(self, state, seat):
            pass

    with pytest.raises(arena.ArenaError, match="evaluate returned None") as raised:
        found(Mine(), ConnectFour(), ConnectFour().start(), depth=1)
    assert describe_error(raised.value).endswith(place(Mine.evaluate))


def sums_a_board(self, board, player):
    return board.sum()


def indexes_a_board(self, board, player):
    return board[0][0]


def weighs_a_board(self, board, player):
    return np.sum(W * board)


@pytest.mark.parametrize("search", [AlphaBeta, PVS, Greedy, Expectiminimax])
@pytest.mark.parametrize(
    ("function", "error"),
    [(sums_a_board, AttributeError), (indexes_a_board, TypeError), (weighs_a_board, TypeError)],
)
def test_an_evaluate_that_wants_a_board_is_told_the_right_name(search, function, error):
    agent = type("Mine", (search,), {"evaluate": function})()
    with pytest.raises(error, match="name the method evaluate_board") as raised:
        found(agent, ConnectFour(), ConnectFour().start(), depth=1)
    assert describe_error(raised.value).endswith(place(function, 1))


def test_any_other_evaluate_keeps_its_value_and_its_error():
    class Works(AlphaBeta):
        def evaluate(self, board, player):
            return self.game.cells(board)[5, 2]

    class Fails(AlphaBeta):
        def evaluate(self, state, player):
            raise TypeError("mine")

    game = ConnectFour()
    assert found(Works(), game, game.start(), depth=1)[:2] == (2, 1)
    with pytest.raises(TypeError, match=r"^mine$"):
        found(Fails(), game, game.start(), depth=1)


class Row(arena.BoardGame):
    def initial_board(self):
        return [[0, 0, 0]]

    def legal_moves(self, board, player):
        if board[0, 0]:
            return []
        return [0] if board[0, 1] else np.flatnonzero(board[0] == 0)

    def make_move(self, board, player, move):
        board[0, move] = player
        return board


def test_lists_and_arrays_of_moves_compile_and_a_returned_board_is_reported(caplog):
    game = Row()
    assert game._is_compiled
    for position in ("... x", ".x. o", "x.. o"):
        assert game._rules.agrees(game.read_position(position))
    with pytest.raises(arena.ArenaError, match="make_move returned ndarray") as raised:
        found(AlphaBeta(), game, game.start(), depth=2)
    assert describe_error(raised.value).endswith(place(Row.make_move))
    assert caplog.messages == []


def test_check_does_not_pass_an_agent_in_python_as_compiled(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(
        "from arena_agents import AlphaBeta\nclass Mine(AlphaBeta):\n"
        "    def evaluate_board(self, board, player): return len(str(player))\n"
    )
    results = arena.check(path, game="tictactoe", limits=arena.Limits(nodes=9), isolation="none")
    assert {"runs", "compiled"} & {each.check for each in results} == {"runs"}


def test_reading_the_source_does_not_repeat_a_syntax_warning(tmp_path, recwarn):
    path = tmp_path / "mine.py"
    path.write_text("def is_empty(cell): return cell is 0\n")
    definition_of(compile(path.read_text(), str(path), "exec").co_consts[0])
    assert [each.filename for each in recwarn] == [str(path)]


def test_a_cache_that_cannot_be_written_promises_nothing(monkeypatch, capsys):
    monkeypatch.setattr(native, "cache_dir", lambda: Path(os.devnull))
    assert native.cached("digest", "Mine", lambda machine: b"code") == b"code"
    assert capsys.readouterr().err == "Compiling Mine; the cache is read-only here.\n"
