"""Monte Carlo tree search with chance, and with one seat or many."""

import pytest

import arena
from arena_agents.mcts import MCTS
from arena_games.backgammon.game import Backgammon
from arena_games.pig import Pig
from arena_games.twenty48 import Twenty48


def search(game, position, nodes):
    turn = arena.Turn.at(game, game.read_position(position), arena.Budget(nodes=nodes))
    return game.move_text(MCTS().choose(turn)), turn.stats


def test_a_chance_node_is_proven_at_its_exact_odds():
    # Of the 36 rolls, 17 bear off two checkers from the 4 point and the 3 point.
    _, stats = search(Backgammon(), "1:3 4:1,3:1 x 2-1", 50_000)
    assert stats.value == pytest.approx(1 - 2 * 17 / 36, abs=0.02)


@pytest.mark.parametrize(("position", "move"), [("0,0,0 2 38", "hold"), ("39,39,30 2 4", "roll")])
def test_the_third_seat_plays_for_itself(position, move):
    game = Pig(players=3, goal=40 if move == "roll" else 60)
    assert search(game, position, 600)[0] == move


def test_alone_it_plays_for_the_score():
    _, stats = search(Twenty48(), "512,512,4,8/2,4,8,16/8,16,32,64/2,4,8,64 100", 60)
    assert stats.value > 100 + 1024
    assert stats.nodes == 60
