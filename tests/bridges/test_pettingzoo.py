import importlib
import sys
from pathlib import Path

import numpy as np
import pytest

import arena
from arena_games import RockPaperScissors

pytest.importorskip("pettingzoo")

from pettingzoo.test import api_test, seed_test

from arena_bridges.pettingzoo import env

GOMOKU = Path(__file__).parents[2] / "plugins" / "examples" / "gomoku.py"
GAMES = "tictactoe connect4 othello checkers chess 2048 battleship kuhn kuhn:players=3 leduc holdem"


class Blind(RockPaperScissors):
    actions = 3

    def observe(self, view, seat):
        return np.array([seat], np.float32)

    def action_index(self, move):
        return list(self.moves_for(self.start(), 0)).index(move)


@pytest.mark.filterwarnings("ignore::UserWarning")  # Its advice is against any action mask.
@pytest.mark.parametrize("name", [*GAMES.split(), "gomoku:size=5", Blind])
def test_pettingzoos_own_tests_pass(name):
    plugins = [GOMOKU] if "gomoku" in str(name) else []
    game = name() if name is Blind else arena.load_game(name, plugins=plugins)
    api_test(env(game), num_cycles=60)
    seed_test(lambda: env(game), num_cycles=30)


def rewards(played, actions):
    played.reset(seed=0)
    for action in actions:
        played.step(action)
    totals = {}
    for agent in played.agent_iter():
        totals[agent] = played.last()[1]
        played.step(None)
    return totals


def test_the_payoffs_are_the_rewards_and_an_illegal_action_loses():
    played = env("connect4", rows=4, columns=4, render_mode="ansi")
    assert rewards(played, [0, 1, 0, 1, 0, 1, 0]) == {"player_0": 1, "player_1": -1}
    assert played.render().startswith("x . . .\nx o")
    assert rewards(played, [2] * 5) == {"player_0": -1, "player_1": 1}


def test_a_game_with_no_arrays_and_a_missing_extra_are_named(monkeypatch):
    with pytest.raises(arena.UsageError, match="pig can't be given as arrays"):
        env("pig")
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    monkeypatch.delitem(sys.modules, "arena_bridges.pettingzoo")
    with pytest.raises(arena.UsageError, match=r"\[pettingzoo\]"):
        importlib.import_module("arena_bridges.pettingzoo")


def test_max_plies_truncates_a_match():
    played = env("tictactoe", max_plies=2)
    played.reset()
    played.step(0)
    played.step(np.array(1))
    assert all(played.truncations.values()) and not any(played.terminations.values())
    with pytest.raises(arena.UsageError, match="max_plies can't be 0"):
        env("tictactoe", max_plies=0)


@pytest.mark.parametrize("action", [1.5, None, "1", np.array([1, 2])])
def test_an_action_that_is_no_whole_number_is_refused(action):
    with pytest.raises(arena.UsageError, match="give one whole number"):
        rewards(env("tictactoe"), [action])
