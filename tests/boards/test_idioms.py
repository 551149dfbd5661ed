"""Idioms of tutorials compile to Python's value, or get advice that does."""

import math
import operator
from dataclasses import dataclass
from enum import IntEnum
from functools import reduce
from typing import NamedTuple

import numpy as np
import pytest

from tests.boards.test_habits import W, assert_refused, evaluation
from tests.boards.test_rare_positions import compiled_value, rare


class Stone(IntEnum):
    MINE = 1
    THEIRS = -1


def worths(cells):
    for cell in cells:
        match cell:
            case Stone.MINE:
                yield 3
            case Stone.THEIRS | 2:
                yield -5
            case _:
                continue


def matches(self, board, player):
    score = sum(worths(board.ravel()))
    for row in board:
        match (row == player).sum(), (row == 0).sum():
            case (3, 1) | (1, 3):
                score += 100
            case (2, _) if row[0] != 0:
                match row[0]:
                    case -1:
                        score += 1_000
            case _ if row[1]:
                score += 10_000
    return score


OPEN = {0, 1}


def counts_and_compares_sets(self, board, player):
    score = sum(at * cell for at, cell in enumerate(board[5], start=2))
    for one, other in zip(board[0], board[:, 0], strict=False):
        score += one * other
    for column in board.T:
        score += 10 * (set(column[:2]) == {1, 0}) + 100 * (set(column) <= {0, -1})
        score += 1_000 * (set(column[2:4]) == OPEN) + 10_000 * ({0, 1} > set(column[4:]))
    return score


def compares_keys(self, board, player):
    score = 0
    for row in board:
        one, other = {row[0]: 1, row[1]: 2}, {row[2]: 1, row[3]: 2}
        score += (one.keys() == {0, 1}) + 10 * (one.keys() == OPEN)
        score += 100 * (one.keys() == other.keys())
    return score


def reduces(self, board, player):
    heaps = [abs(cell) + at for at, cell in enumerate(board[0])]
    score = reduce(operator.xor, heaps) + reduce(operator.or_, board[1] + 1, 8) + len(heaps)
    score += sum(map(operator.mul, heaps, board[2]))
    _all, _item = 3, 5  # The compiler's own loops must not hide these.
    score += reduce(lambda total, cell: total + cell * _all * _item, board[3])
    return score + reduce(lambda total, cell: total / 2 - cell * player, board[5])


def joins(self, board, player):
    edges = np.concatenate([board[0], board[:, 0], board[5] / 2])
    score = edges @ np.arange(20) + (np.vstack([board[4:], board[:4]]) * W).sum()
    return score + (np.array([board[r, r : r + 2] for r in range(6)]) * W[:, :2]).sum()


def rolls(self, board, player):
    score = (np.roll(board, 8, axis=0) * W).sum() + 7 * (np.roll(board, -1, axis=-1) * W).sum()
    return score + (np.roll(board.T == 1, 2, 1) * W.T).sum()


def pads_and_counts_bits(self, board, player):
    score = (np.pad(board, 2, constant_values=3)[1:7, 3:10] * W).sum()
    score += np.pad(board.T > 0, 1, "constant")[2].sum()
    lines = np.concatenate([board.diagonal(at) for at in range(-1, 2)])
    score += lines @ np.arange(17) + np.concatenate([board[at:] for at in range(3)])[7, 1]
    mask = int(board[0] @ W[1])
    score += 100 * bin(mask).count("1") + 1_000 * (mask + 1).bit_count()
    return score + math.prod(cell + 2 for cell in board[0]) + math.prod(board[1], start=0.5)


class Weights(NamedTuple):
    corner: float
    edge: float


@dataclass
class Phase:
    corner: float


WEIGHTS, PHASES = {1: Weights(2.5, 1), -1: Weights(4, 3)}, {1: Phase(2.5), -1: Phase(4)}


def follows_the_advice(self, board, player):
    mine, theirs = [], []
    for column, cell in enumerate(board[5]):
        if cell == player:
            mine.append(column)
        else:
            theirs.append(column)
    return WEIGHTS[player].corner * len(mine) - len(theirs)


RUNS = {"single": 1, "double": 5}


def raises_in_place_and_looks_up_a_word(self, board, player):
    cells, power = board.astype("float64") + 2, 3
    row = cells[0]
    row **= 3
    power **= 2
    return cells.sum() + power + RUNS.get("double", 0)


@pytest.mark.parametrize(
    "function",
    [
        matches,
        counts_and_compares_sets,
        compares_keys,
        reduces,
        joins,
        rolls,
        pads_and_counts_bits,
        follows_the_advice,
        raises_in_place_and_looks_up_a_word,
    ],
)
def test_an_idiom_compiles_to_pythons_value(function, caplog):
    program = evaluation(function).program
    assert caplog.messages == []
    for board in np.random.default_rng(0).integers(-1, 2, (40, 6, 7)):
        expected = function(None, board.copy(), 1)
        assert compiled_value(program, board) == pytest.approx(expected, rel=1e-11)


def misuses(self, board, player):
    k = board[0, 0]
    try:
        if k == 2:
            return reduce(operator.add, board[0, :0])
        if k == 3:
            return np.array([board[0], board[1, :1]]).sum()
        if k == 4:
            return np.concatenate([board, board[:, :1]]).sum()
        if k == 6:
            return np.concatenate([board[:, at:] for at in range(2)]).sum()
        if k == 7:
            return np.pad(board, 6 - k).sum()
    except IndexError:
        return 1
    return np.roll(board, 1, axis=k // 2)[0, 0]


def test_an_idiom_gives_up_where_python_raises():
    program = evaluation(misuses).program
    for k in range(2, 8):
        with pytest.raises((TypeError, ValueError)):
            misuses(None, rare(k), 1)
        assert compiled_value(program, rare(k)) is None


def captures_in_a_pattern(self, board, player):
    match board[0, 0]:
        case cell:
            return cell


def zips_strictly(self, board, player):
    return sum(one * other for one, other in zip(board[0], board[1], strict=True))


def keeps_lists_in_a_dict(self, board, player):
    columns = {1: [], -1: []}
    columns[player].append(board[0, 0])
    return len(columns[1])


def keeps_objects_in_a_table(self, board, player):
    return PHASES[player].corner


@pytest.mark.parametrize(
    ("function", "line", "advice"),
    [
        (captures_in_a_pattern, 1, "use `if` and `elif`"),
        (zips_strictly, 1, "strict does not compile; leave it out"),
        (keeps_lists_in_a_dict, 2, "give it a variable of its own"),
        (keeps_objects_in_a_table, 1, "numbers and namedtuples"),
    ],
)
def test_what_stays_in_python_is_told_the_way_out(function, line, advice, caplog):
    assert_refused(function, line, advice, caplog)
