"""Generators and views see a change when Python's do, or else the code runs in Python."""

# ruff: noqa: B905, SIM108
import itertools

import numpy as np
import pytest

from tests.boards.test_habits import evaluation
from tests.boards.test_rare_positions import compiled_value, rare


def row_of(board, row):
    return board[row]


def both_ends(board):
    return board[0], np.flip(board, 0)[0]


def empty_cells(row):
    return (column for column in range(6) if row[column] == 0)


def tried_moves(board):
    for column in range(3):
        board[2, column] = 5
        yield column
        board[2, column] = 0


def ray(board, row, column):
    while row < 6:
        yield board[row, column]
        row += 1


def added(cells):
    total = 0
    for cell in cells:
        total += cell
    return total


def prefixes(cells):
    prefix = []
    for cell in cells:
        prefix.append(cell)
        yield prefix


def open_columns(row, reach):
    for column in range(reach):
        if row[column] == 0:
            yield column


def block(board, column):
    board[1, column + 1] = 1


def changes_what_a_generator_reads(self, board, player):
    reach, total = min(board[0, 0], 6), 0
    for column in open_columns(board[1], reach):
        block(board, column)
        total += 1
    seen = [-1]
    for at, half in enumerate(c // 2 for c in open_columns(board[2], reach) if c // 2 not in seen):
        seen.append(half)
        total += 10 * at
    cells = (cell for cell in board[5])
    return total + sum(cells)


def changes_through_views(self, board, player):
    total, row = 0, row_of(board, 1)
    for column in (column for column in range(6) if row[column] == 0):
        board[1, column + 1] = 1
        total += 1
    _, bottom = both_ends(board)
    for cell in (cell for cell in board[5]):
        bottom[6] += 2
        bottom[5] = 7
        total += 10 * cell
    for column in tried_moves(board):
        total += 1_000 * board[2, column]
    return total + sum(100_000 * len(prefix) for prefix in prefixes(board[0]))


def reads_views_after_a_change(self, board, player):
    slant, same, middle = board.diagonal(1), np.asarray(board, int), board[2:4, :].ravel()
    column, copy = board[:, 3].ravel(), np.array(board, int)
    board[2, 3] = 4
    return slant[2] + 10 * same[2, 3] + 100 * middle[3] + 1_000 * (column[2] + copy[2, 3])


def changes_what_a_built_in_iterator_reads(self, board, player):
    total, cells, worths = 0, [1, 2, 3], {1: 1, 2: 2}
    for cell in reversed(cells):
        cells[0] += cell
        total += cell
    for _, worth in worths.items():
        worths[2] = 30
        total += worth
    for cell in board[:2, :2].flat:
        board[1, 1] = 400
        total += cell
    return total


def passes_generators_on(self, board, player):
    if player > 0:
        cells = (cell for cell in board[5])
    else:
        cells = (cell for cell in board[4])
    total = added(cells) + added(ray(board, board[5, 0], 0)) + added(empty_cells(board[5]))
    for row in board:
        found = empty_cells(row)
        total += added(found)
    return total


@pytest.mark.parametrize(
    "function",
    [
        changes_what_a_generator_reads,
        changes_through_views,
        reads_views_after_a_change,
        changes_what_a_built_in_iterator_reads,
        passes_generators_on,
    ],
)
def test_it_compiles_to_pythons_value(function, caplog):
    program = evaluation(function).program
    assert caplog.messages == []
    for k in (0, 3, 6, 9):
        assert compiled_value(program, rare(k)) == function(None, rare(k), 1)


def blocks_each(columns, board):
    count = 0
    for column in columns:
        board[1, column + 1] = board[0, 0] > 1
        count += 1
    return count


def spread(cells):
    return max(cells) + sum(cells)


def handed_on(columns):
    yield from columns


def uses_a_generator_twice(self, board, player):
    cells = (cell for cell in board[0])
    return max(cells) + sum(cells)


def sets_a_generators_variable_later(self, board, player):
    cells = (cell * player for cell in board[0])
    player = 2
    return sum(cells)


def sets_a_generators_variable_in_its_loop(self, board, player):
    for cell in (cell for cell in board[0] if cell > player):
        player = cell
    return player


def a_helper_changes_what_it_reads(self, board, player):
    return blocks_each((column for column in range(6) if board[1, column] == 0), board)


def a_helper_uses_it_twice(self, board, player):
    return spread(cell for cell in board[0, :1] if cell > 1 or board[0, 0] <= 1)


def another_generator_hands_it_on(self, board, player):
    return blocks_each(handed_on(column for column in range(6) if not board[1, column]), board)


def a_helper_returns_it(self, board, player):
    columns = empty_cells(row_of(board, 1))
    board[1, 0] = board[0, 0] > 1
    return sum(columns)


def it_outlives_its_branch(self, board, player):
    if player:
        cells = (cell for cell in board[1])
    board[1, 0] = board[0, 0] > 1
    return sum(cells)


def it_is_kept_in_a_list(self, board, player):
    lines = [(cell for cell in board[1])]
    board[1, 0] = board[0, 0] > 1
    return sum(lines[0])


def an_array_is_added_to_in_place(self, board, player):
    row, total = row_of(board, 1), 0
    for cell in (cell for cell in board[1]):
        row += int(board[0, 0] > 1)
        total += cell
    return total


def it_is_left_with_a_move_made(self, board, player):
    return any(tried_moves(board)) + board[2, 1]


def a_product_is_used_twice(self, board, player):
    pairs = itertools.product(range(2), range(board[0, 0] - 1))
    return len(list(pairs)) + len(list(pairs))


def columns_are_read_after_a_change(self, board, player):
    total = 0
    for column in zip(*board):
        board[0, 6] = board[0, 0] > 1
        total += column[0]
    return total


@pytest.mark.parametrize(
    "function",
    [
        uses_a_generator_twice,
        sets_a_generators_variable_later,
        sets_a_generators_variable_in_its_loop,
        a_helper_changes_what_it_reads,
        a_helper_uses_it_twice,
        another_generator_hands_it_on,
        a_helper_returns_it,
        it_outlives_its_branch,
        it_is_kept_in_a_list,
        an_array_is_added_to_in_place,
        it_is_left_with_a_move_made,
        a_product_is_used_twice,
        columns_are_read_after_a_change,
    ],
)
def test_what_a_list_cannot_stand_for_runs_in_python(function, caplog):
    assert evaluation(function).program is None
    (warning,) = caplog.messages
    assert "make it a list" in warning


def test_the_warning_names_the_line_that_makes_the_generator(caplog):
    def evaluate_board(self, board, player):
        player = -player
        cells = (cell * player for cell in board[1])
        return min(cells) + sum(cells)

    assert evaluation(evaluate_board).program is None
    line = evaluate_board.__code__.co_firstlineno + 2
    assert f"line {line}): a generator is used twice" in caplog.text
