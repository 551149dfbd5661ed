import pytest

import arena

WORDY = """
from arena_agents import PVS

class Wordy(PVS):
    games = ["tictactoe"]

    def __init__(self, size: int = 1):
        self.size = size

    def evaluate_board(self, board, player):
        return len(str(board)) * self.size
"""
WORDY_GAME = """
import arena

class Row(arena.BoardGame):
    def initial_board(self):
        return [[0, 0, 0]]

    def legal_moves(self, board, player):
        return [c for c in range(3) if str(board[0, c]) == "0"]

    def make_move(self, board, player, move):
        board[0, move] = player
"""


@pytest.mark.workers
@pytest.mark.parametrize(
    ("source", "line", "command"),
    [
        (WORDY, 10, "run tictactoe wordy:depth=1 wordy:size=2 --nodes 20 --isolation process"),
        (WORDY, 10, "run tictactoe wordy random --nodes 20 --isolation none"),
        (WORDY, 10, "analyse tictactoe wordy --nodes 20"),
        (WORDY, 10, "check mine.py --nodes 20"),
        (WORDY_GAME, 8, "run row alphabeta mcts --nodes 20"),
    ],
    ids=["run", "unisolated", "analyse", "check", "game"],
)
def test_the_warning_reaches_the_user_once(terminal, source, line, command):
    terminal.write("mine.py", source)
    errors = " ".join(terminal(*command.split(), "--plugins", "mine.py").stderr.split())
    assert errors.count("runs in Python") == 1
    assert f"(mine.py, line {line}): str() does not compile" in errors


@pytest.mark.parametrize(
    ("base", "method", "problem"),
    [
        ("minimax import PVS", "evalute", "did you mean evaluate?"),
        ("minimax import PVS", "evaluate_bord", "did you mean evaluate_board?"),
        ("mcts import MCTS", "evaluate", "MCTS never calls evaluate;"),
        ("mcts import MCTS", "evaluate_board", "MCTS never calls evaluate_board;"),
    ],
)
def test_check_names_a_method_that_nothing_calls(tmp_path, base, method, problem):
    path = tmp_path / "mine.py"
    path.write_text(
        f"from arena_agents.{base} as Base\n"
        f"class Mine(Base):\n    def {method}(self, one, other): return 0\n"
    )
    results = arena.check(path, game="tictactoe", limits=arena.Limits(nodes=9), isolation="none")
    (found,) = [each.problem for each in results if each.problem]
    assert problem in found


@pytest.mark.parametrize(("term", "passes"), [("0", True), ("self.compiled", False)])
def test_check_holds_the_two_forms_equal(tmp_path, term, passes):
    path = tmp_path / "mine.py"
    path.write_text(
        "from arena_agents import PVS\nclass Mine(PVS):\n"
        f"    def evaluate_board(self, board, player): return board[1, 1] * player + {term}\n"
    )
    results = arena.check(path, game="tictactoe", limits=arena.Limits(nodes=9), isolation="none")
    (result,) = [each for each in results if each.check == "compiled"]
    assert (result.problem is None) == passes


def test_perft_follows_a_rule_that_python_overrides(tmp_path):
    path = tmp_path / "narrow.py"
    path.write_text(
        "from arena_games.connect4 import ConnectFour\nclass Narrow(ConnectFour):\n"
        "    def moves(self, state): return super().moves(state)[:2]\n"
    )
    assert arena.perft("narrow", 2, plugins=[path])["nodes"] == 4


@pytest.mark.parametrize(
    ("board", "warnings"), [("board", 1), ("self.game.cells(board)", 0)], ids=["state", "cells"]
)
def test_an_evaluate_that_takes_the_state_for_an_array_is_warned_of(terminal, board, warnings):
    lines = ["import numpy as np, arena_agents", "class Mine(arena_agents.PVS):"]
    lines += ["  def evaluate(self, board, player):", f"    return np.sum({board} == player)"]
    terminal.write("mine.py", "\n".join(lines))
    words = "run", "connect4", "mine:depth=1", "random", "--plugins", "mine.py"
    errors = terminal(*words).stderr
    assert errors.count("(mine.py, line 3): evaluate gets the game's own state") == warnings
