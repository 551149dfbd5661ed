"""What Othello, checkers and chess all promise."""

import pickle
import subprocess
import sys
from functools import cache
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena_agents import AlphaBeta
from arena_games import Checkers, Chess, Othello
from tests.games.boards import random_game, texts
from tests.strategies import damaged

every_game = pytest.mark.parametrize(
    "game",
    [Othello(), Othello(scoring="discs"), Checkers(), Chess()],
    ids=["othello", "othello-discs", "checkers", "chess"],
)
MATERIAL = {
    "othello": {"X": 1, "O": -1},
    "checkers": {"b": 2, "B": 3, "w": -2, "W": -3},
    "chess": dict(zip("PNBRQpnbrq", (1, 3, 3, 5, 9, -1, -3, -3, -5, -9), strict=True)),
}


@cache
def some_states(game, games=3):
    return [state for seed in range(games) for state, _ in random_game(game, seed)]


def test_constructing_the_games_loads_no_compiler():
    script = (
        "import sys, arena_games as g; g.Othello(), g.Checkers(), g.Chess();"
        "assert not {'numba', 'numpy', 'llvmlite'} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@every_game
def test_a_position_survives_its_text(game):
    for state in some_states(game):
        text = game.position_text(state)
        read = game.read_position(text)
        assert game.position_text(read) == text
        assert (game.board(read), game.moves(read)) == (game.board(state), game.moves(state))
        assert game.evaluate(read, 0) == game.evaluate(state, 0)


@every_game
def test_a_move_survives_its_text(game):
    for state in some_states(game, 1):
        for move in game.moves(state):
            assert game.read_move(state, game.move_text(move)) == move


@every_game
def test_states_can_be_pickled_and_hashed(game):
    states = some_states(game, 1)
    assert set(pickle.loads(pickle.dumps(states))) == set(states)


@every_game
def test_the_evaluation_is_zero_sum_and_inside_the_payoff_range(game):
    low, high = game.payoff_range
    for state in some_states(game, 10):
        assert low < game.evaluate(state, 0) == -game.evaluate(state, 1) < high


@every_game
@pytest.mark.slow
def test_the_evaluation_beats_the_same_search_counting_only_material(game):
    class Materialist(AlphaBeta):
        def evaluate(self, state, seat):
            cells = "".join(self.game.board(state))
            lead = sum(MATERIAL[game.name].get(cell, 0) for cell in cells)
            return -lead if seat else lead

    depth = 2 if game.name == "checkers" else 1  # One ply can't corner the last king.
    total, options = 0, {"depth": depth, "ordering": True, "quiescence": True}
    games = 6 if game.name == "chess" else 20
    for seed in range(games):
        seat, (state, _) = seed % 2, list(islice(random_game(game, seed), 5))[-1]
        while not game.is_over(state):
            agent = (AlphaBeta if game.to_move(state) == seat else Materialist)(**options)
            state = game.play(state, agent.choose(arena.Turn.at(game, state)))
        total += (game.payoffs(state)[seat] > 0) - (game.payoffs(state)[seat] < 0)
    assert total >= games / 4


@every_game
def test_the_picture_changes_with_the_board_and_stays_on_its_canvas(game):
    states = some_states(game, 1)[:30]
    pictures = [game.picture(state) for state in states]
    assert len(set(pictures)) == len({tuple(game.board(state)) for state in states})
    for shape in pictures[-1].shapes:
        assert 0 <= shape.x <= pictures[-1].width - shape.width
        assert 0 <= shape.y <= pictures[-1].height - shape.height


@every_game
@settings(max_examples=150)
@given(st.data())
def test_any_text_is_a_playable_position_or_a_one_line_refusal(game, data):
    samples = [game.position_text(state) for state in some_states(game, 1)[::10]]
    text = data.draw(damaged(samples, "".join(samples) + "²é") | st.text())
    try:
        state = game.read_position(text)
    except ValueError as error:
        is_deliberate = type(error) in (ValueError, arena.UsageError)  # As for a transcript's move.
        assert is_deliberate and len(str(error).splitlines()) == 1
        return
    for now, _ in islice(random_game(game, 0, state), 20):
        assert game.board(game.read_position(game.position_text(now))) == game.board(now)


@every_game
@settings(max_examples=100)
@given(st.data())
def test_any_text_is_a_legal_move_or_a_usage_error(game, data):
    state = data.draw(st.sampled_from(some_states(game, 1)))
    text = data.draw(damaged(texts(game, state), "abgh01489xNQO-=+(.²") | st.text())
    try:
        assert game.read_move(state, text) in game.moves(state)
    except arena.UsageError as error:
        assert len(str(error).splitlines()) == 1
