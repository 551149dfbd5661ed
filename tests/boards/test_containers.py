"""What is laid out as a list, but is not one in Python, gives Python's value or is refused."""

from collections import deque
from itertools import product

import numpy as np
import pytest

from tests.boards.test_habits import assert_refused, evaluation
from tests.boards.test_rare_positions import compiled_value, rare

# Each of the first two keeps the order in which it was filled, since 0 and 8 share a hash.
SETS = [set([8, 0]), set([0, 8]), {0}, {0, 1}, {-1, 0, 1}]  # noqa: C405
WORTHS = {frozenset({0, 1}): 3, frozenset({1}): 5}
SPANS, RAGGED, MIXED = [range(2), range(1, 3)], [(0, 0), (0, 1, 0)], [(0, 0), [0, 1]]


def relations(one, other):
    return (one == other) + 2 * (one != other) + 4 * (one < other) + 8 * (one >= other)


def compares_sets_and_views(self, board, player):
    a, b, c = board[0, :3]
    one, other = {a: 1, b: 2}, {b: 2, c: 1}
    keys = one.keys()
    score = relations(SETS[a + 1], SETS[b + 2]) + 16 * (keys <= other.keys())
    score += 32 * (one.items() == other.items()) + 64 * ({a, b} in SETS) + 128 * (keys > SETS[2])
    one[c] = 3
    score += 256 * len(keys) + 1_024 * sum(worth for own, worth in WORTHS.items() if a in own)
    return score + (0.5 if SETS[c] else 0) + next(iter(reversed(one.values()))) / 10


def compares_like_with_like(self, board, player):
    a, b, c = board[0, :3]
    waiting = deque()
    waiting.append(a)
    waiting += [b]
    score = (waiting.copy() == deque([b, c])) + 2 * (list(waiting) == [0, 1])
    score += 4 * (tuple(waiting) in RAGGED) + 8 * (SPANS[a] == SPANS[b])
    return score + 16 * (RAGGED[a] < RAGGED[b]) + 32 * (list(MIXED[a]) == [0, c])


def keeps_fractions(self, board, player):
    a, b, c = board[0, :3]
    cells, signs = [b, c], [b > 0, c > 0]
    halves, small = [0], board[0].astype(np.int8).tolist()
    small[0] = 200 * b
    halves[0] = {a: a / 2}.get(a)
    return (
        small[0]
        + 8 * halves[0]
        + (a / 2 in cells)
        + 2 * (a / 2 in set(cells))
        + 4 * (2 * a not in signs)
    )


@pytest.mark.parametrize(
    "function", [compares_sets_and_views, compares_like_with_like, keeps_fractions]
)
def test_a_comparison_compiles_to_pythons_value(function, caplog):
    program = evaluation(function).program
    assert caplog.messages == []
    board = rare(0)
    for board[0, :3] in product((-1, 0, 1), repeat=3):
        assert compiled_value(program, board) == pytest.approx(function(None, board.copy(), 1))


def resizes_in_a_loop(self, board, player):
    k, counts, waiting = board[0, 0], {0: 1, 1: 2}, deque([0, 1])
    for key in counts:
        if k == 2:
            del counts[key]
    for count in counts.values():
        if k == 3:
            counts[5] = count
    for _ in waiting:
        if k == 4:
            waiting.pop()
    seen = set(waiting)
    for cell in seen:
        if k == 5:
            seen.discard(cell)
    total = [len(counts) + len(waiting) + sum(seen)]
    for term in (key + total[0] for key in counts):  # A true generator, which keeps its iterator.
        total[0] += term
    return total[0]


def test_a_loop_gives_up_where_its_container_changes_size():
    program = evaluation(resizes_in_a_loop).program
    assert compiled_value(program, rare(1)) == resizes_in_a_loop(None, rare(1), 1)
    for k in range(2, 6):
        with pytest.raises(RuntimeError):
            resizes_in_a_loop(None, rare(k), 1)
        assert compiled_value(program, rare(k)) is None


def compares_values(self, board, player):
    return {0: player}.values() == {1: player}.values()


def compares_a_set_with_a_list(self, board, player):
    return [board[0, 0], 1] in SETS


def gives_numpy_a_set(self, board, player):
    return np.isin(board, SETS[0]).sum()


def compares_a_tuple_with_a_list(self, board, player):
    return list(zip(*[[player, 0], [0, 0]])) == [[1, 0], [0, 0]]  # noqa: B905


def compares_a_range_with_a_list(self, board, player):
    return SPANS[0] == [0, player]


def compares_a_deque_with_a_list(self, board, player):
    return deque([player]).copy() == [1]


def compares_a_list_or_a_tuple(self, board, player):
    return ([player] if board[0, 0] else tuple(board[0, :1])) == [0]


def compares_a_mixed_table(self, board, player):
    return MIXED[player] == tuple(board[0, :2])


def extends_a_tuple(self, board, player):
    one = other = tuple(board[0])
    other += one
    return len(one)


def compares_a_generator(self, board, player):
    return map(abs, board[0, :2]) == [0, 1]


def takes_a_generators_truth(self, board, player):
    return bool(filter(None, board[0]))


def adds_a_float_in_place(self, board, player):
    cells = [player]
    cells += [board[0, 0] / 2]
    return sum(cells)


def stores_a_float_in_a_pair(self, board, player):
    best = [(0, 0)]
    best[0] = board[0, 0] / 2, player
    return best[0][0]


def multiplies_two_masks(self, board, player):
    return np.dot(board[0] == player, board[1] == player)


def flips_planes(self, board, player):
    return np.flip(board.reshape(2, 3, 7))[0, 0, 0]


@pytest.mark.parametrize(
    ("function", "line", "advice"),
    [
        (compares_values, 1, "put set() or list() around"),
        (compares_a_set_with_a_list, 1, "put set() or list() around"),
        (gives_numpy_a_set, 1, "put set() or list() around"),
        (compares_a_tuple_with_a_list, 1, "put list() around it"),
        (compares_a_range_with_a_list, 1, "put list() around it"),
        (compares_a_deque_with_a_list, 1, "put list() around it"),
        (compares_a_list_or_a_tuple, 1, "put list() around it"),
        (compares_a_mixed_table, 1, "put list() around it"),
        (extends_a_tuple, 2, "put list() around it"),
        (compares_a_generator, 1, "make it a list"),
        (takes_a_generators_truth, 1, "make it a list"),
        (adds_a_float_in_place, 2, "start it with floats"),
        (stores_a_float_in_a_pair, 2, "start it with floats"),
        (multiplies_two_masks, 1, ".astype(int)"),
        (flips_planes, 1, "flip"),
    ],
)
def test_what_would_differ_from_python_is_refused(function, line, advice, caplog):
    assert_refused(function, line, advice, caplog)
