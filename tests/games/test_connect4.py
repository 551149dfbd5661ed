import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena_games.connect4 import ConnectFour
from tests.searches import random_position

SIZES = [(6, 7), (4, 4), (7, 8), (6, 9), (12, 4), (4, 12), (2, 5)]


def test_perft_matches_the_published_counts():
    # github:WoojtekP/RGcompiler, scripts/test.py
    counts = [1, 7, 49, 343, 2401, 16807, 117649, 823536, 5673234, 39394572]
    game = ConnectFour()
    assert [game.perft(game.start(), depth) for depth in range(10)] == counts


def has_four(stones):
    steps = ((0, 1), (1, 0), (1, 1), (1, -1))
    return any(
        all((x + i * dx, y + i * dy) in stones for i in range(4))
        for x, y in stones
        for dx, dy in steps
    )


@pytest.mark.parametrize(("rows", "columns"), SIZES)
def test_random_games_follow_the_rules_on_a_plain_grid(rows, columns):
    game, rng = ConnectFour(rows, columns), random.Random(1)
    for _ in range(100):
        state, heights, stones, seat = game.start(), [0] * columns, (set(), set()), 0
        while not has_four(stones[1 - seat]) and min(heights) < rows:
            assert not game.is_over(state)
            assert game.to_move(state) == seat
            assert game.moves(state) == [x for x in range(columns) if heights[x] < rows]
            assert -1 < game.evaluate(state, 0) == -game.evaluate(state, 1) < 1
            column = rng.choice(game.moves(state))
            stones[seat].add((column, heights[column]))
            heights[column] += 1
            state, seat = game.play(state, column), 1 - seat
        assert game.is_over(state)
        assert game.payoffs(state)[0] == has_four(stones[0]) - has_four(stones[1])
        board = game.board(state)
        assert all(board[rows - 1 - y][x] == "xo"[s] for s in (0, 1) for x, y in stones[s])


@given(st.sampled_from(SIZES), st.integers(), st.integers(0, 50))
def test_a_positions_text_reads_back(size, seed, plies):
    game = ConnectFour(*size)
    state = random_position(game, seed, plies)
    assert game.read_position(game.position_text(state)) == state


@pytest.mark.parametrize(
    ("text", "reason"), [("48", "no column"), ("1111111", "is full"), ("12121213", "ended before")]
)
def test_an_impossible_position_is_refused_with_its_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        ConnectFour().read_position(text)


@given(st.text() | st.text("12345678 "))
def test_any_text_is_a_position_or_a_value_error(text):
    game = ConnectFour()
    try:
        state = game.read_position(text)
    except ValueError:
        return
    assert sum(cell != "." for row in game.board(state) for cell in row) == len(text.strip())


@pytest.mark.parametrize("size", [(8, 8), (1, 7), (6, 0), (13, 4)])
def test_a_board_that_does_not_fit_a_word_is_refused(size):
    with pytest.raises(ValueError, match="at most 64"):
        ConnectFour(*size)


def test_the_evaluation_prefers_the_centre_and_a_threat():
    game = ConnectFour()
    edge, centre, threat = (game.evaluate(game.read_position(t), 0) for t in ("1", "4", "37475"))
    assert edge < centre < threat
