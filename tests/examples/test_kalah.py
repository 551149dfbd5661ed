"""Kalah against OpenSpiel's `mancala`, which has the same rules, and the searches on Kalah."""

import random
import sys
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena_agents import AlphaBeta, Minimax
from tests.searches import after, brute_force, random_position, search

PACKAGE = Path(__file__).parents[2] / "plugins" / "examples" / "kalah"


@pytest.fixture(scope="module")
def kalah():
    with patch.object(sys, "path", [str(PACKAGE), *sys.path]):
        yield import_module("arena_kalah")


def test_random_games_follow_openspiel_move_for_move(kalah):
    peer_game = pytest.importorskip("pyspiel").load_game("mancala")
    game, rng, results = kalah.Kalah(), random.Random(0), set()
    for _ in range(300):
        state, peer = game.start(), peer_game.new_initial_state()
        while True:
            # The peer's pits run from North's store, and its actions are their places.
            pits = [int(seeds) for seeds in peer.observation_tensor(0)[:14]]
            sides = [pits[1:8], pits[8:] + pits[:1]]
            if peer.is_terminal():
                break
            seat = peer.current_player()
            assert not game.is_over(state) and game.to_move(state) == seat
            assert [game.pits(state, 0), game.pits(state, 1)] == sides
            assert game.moves(state) == sorted(each - 7 * seat for each in peer.legal_actions())
            move = rng.choice(game.moves(state))
            state = game.play(state, move)
            peer.apply_action(move + 7 * seat)
        assert game.is_over(state) and list(game.payoffs(state)) == peer.returns()
        # The peer counts the seeds left over for their side, but leaves them in the houses.
        assert [game.pits(state, seat)[-1] for seat in (0, 1)] == [sum(side) for side in sides]
        results.add(game.payoffs(state)[0])
    assert results == {-1, 0, 1}


@pytest.mark.parametrize(
    ("before", "move", "expected"),
    [
        pytest.param("1,2,1,0/1,1,1,0 S", "2", "1,0,2,1/1,1,1,0 S", id="extra turn"),
        pytest.param("1,0,1,0/1,5,1,0 S", "1", "0,0,1,6/1,0,1,0 N", id="capture"),
        pytest.param("1,0,1,0/1,0,1,0 S", "1", "0,1,1,0/1,0,1,0 N", id="nothing opposite"),
        pytest.param("1,1,1,0/7,1,1,0 N", "1", "2,2,0,0/0,2,2,4 S", id="a lap skips a store"),
        pytest.param("0,0,1,2/1,2,3,0 S", "3", "0,0,0,3/0,0,0,6 S", id="the end"),
    ],
)
def test_each_rule_on_a_small_board(kalah, before, move, expected):
    game = kalah.Kalah(houses=3)
    assert game.position_text(after(game, move, game.read_position(before))) == expected


@pytest.mark.parametrize(
    ("agent", "options"),
    [
        (Minimax, {"depth": 3}),
        (AlphaBeta, {"depth": 5}),
        (AlphaBeta, {"depth": 3, "ordering": True, "quiescence": True}),
    ],
)
def test_compiled_search_matches_python_through_extra_turns(kalah, agent, options):
    game, extra_turns = kalah.Kalah(), 0
    assert agent(**options).runs_on_kernel(game)
    for seed in range(20):
        state = random_position(game, seed, plies=2 * seed)
        found = [search(agent(**options, compiled=form), game, state) for form in (True, False)]
        compiled, python = [(move, s.value, list(s.pv), s.nodes, s.cutoffs) for move, s in found]
        assert compiled == python
        extra_turns += game.to_move(game.play(state, compiled[0])) == game.to_move(state)
    assert extra_turns >= 3


@pytest.mark.parametrize(("houses", "seeds"), [(1, 1), (2, 2), (2, 5), (3, 2), (4, 1)])
def test_solve_agrees_with_brute_force(kalah, terminal, houses, seeds):
    game = kalah.Kalah(houses, seeds)
    [row] = terminal.rows("solve", f"kalah:houses={houses},seeds={seeds}", "--plugins", PACKAGE)
    assert (row["value"], row["plies"]) == brute_force(game)(game.start())


def test_sower_takes_the_extra_turn_nearest_its_store_and_else_the_capture(kalah):
    game = kalah.Kalah(houses=3)
    assert search(kalah.Sower(), game, game.read_position("3,2,4,0/1,1,1,0 S"))[0] == 2
    assert search(kalah.Sower(), game, game.read_position("1,0,2,0/1,5,1,0 S"))[0] == 1


@pytest.mark.parametrize("options", [{"houses": 0}, {"houses": 13}, {"seeds": 0}, {"seeds": 25}])
def test_an_option_past_its_limit_is_refused(kalah, options):
    with pytest.raises(ValueError, match="runs from 1 to"):
        kalah.Kalah(**options)


SIDE = st.lists(st.integers(0, 99) | st.integers(), min_size=2, max_size=4).map(
    lambda pits: ",".join(map(str, pits))
)


@given(st.text() | st.builds("{}/{} {}".format, SIDE, SIDE, st.sampled_from("SNsx")))
def test_any_text_is_a_playable_position_or_a_value_error(kalah, text):
    game = kalah.Kalah(houses=2)
    try:
        state = game.read_position(text)
    except ValueError:
        return
    assert game.read_position(game.position_text(state)) == state
    assert game.is_over(state) != bool(game.moves(state))
