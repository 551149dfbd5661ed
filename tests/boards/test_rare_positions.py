"""Compiled code equals Python also on boards that the trial of new code never meets."""

import math

import numpy as np
import pytest

from arena.kernel.boards.scores import wide_value
from tests.boards.test_habits import evaluation


def rare(k):
    """A board with a number in its corner, where a match has only -1, 0 or 1."""
    board = np.zeros((6, 7), np.int64)
    board[0, 0], board[5] = k, [1, -1, 0, 1, 0, 0, -1]
    return board


def compiled_value(program, board):
    score = program.attempt("score_of_board", board.ctypes.data, 1)
    return None if score is None else wide_value(score)


def passes_a_limit(self, board, player):
    k = int(board[0, 0])
    if k == 2:
        return 2 ** (60 + k) + 2 ** (60 + k)
    if k == 3:
        return sum([10**18] * 10)
    if k == 4:
        return math.floor(3e18 * k)
    if k == 5:
        return round(3e18 * k)
    if k == 6:
        return round(2.675 + (k - 6), 2)
    if k == 7:
        return math.acos(k) > 0
    if k == 8:
        return len(board[0][board[0, 1:] == 0])
    if k == 9:
        return len(board[board[1:] == 0])
    if k == 10:
        board[:, board[0, 1:] == 0] = 1
    if k == 11:
        return np.argsort(board[5])[0]
    board[board == -1] = 3
    return round(k + 0.125, 2) + round(k + 0.5) + math.ceil(-1.5) + 10**-3 + board[board > 0].sum()


def test_it_gives_up_where_python_raises_or_has_a_value_of_its_own():
    program = evaluation(passes_a_limit).program
    assert [compiled_value(program, rare(k)) for k in range(2, 12)] == [None] * 10
    assert compiled_value(program, rare(12)) == pytest.approx(passes_a_limit(None, rare(12), 1))


def first_stone(cells):
    for cell in cells:
        if cell:
            return cell
    return None


def floods_and_transposes(self, board, player):
    seen = set()

    def reaches(column):
        if column in seen or not 0 <= column < 7:
            return False
        seen.add(column)
        return column == board[0, 0] or any(reaches(column + step) for step in (-1, 1))

    stones = [first_stone(column) or 5 for column in zip(*board)]  # noqa: B905
    return any(reaches(start) for start in range(2)) + sum(stones) + 100 * len(seen)


def compares_with_what_may_be_none(self, board, player):
    top, second = first_stone(board[0]), first_stone(board[1])
    return int(top == 3) + 2 * (top != 6) + 4 * (top == second) + 8 * (top != first_stone(board[0]))


@pytest.mark.parametrize("function", [floods_and_transposes, compares_with_what_may_be_none])
def test_it_compiles_to_pythons_value(function):
    program = evaluation(function).program
    for k in (0, 3, 6, 9):
        assert compiled_value(program, rare(k)) == function(None, rare(k), 1)
