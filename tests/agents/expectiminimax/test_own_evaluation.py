"""An agent's own `evaluate` is called, and may have any scale."""

import math

import pytest

import arena
from arena_agents.expectiminimax import Expectiminimax, Maxn
from arena_games.backgammon.game import Backgammon
from arena_games.pig import Pig
from arena_games.tictactoe import TicTacToe
from arena_games.twenty48 import Twenty48
from tests.searches import search

pytestmark = pytest.mark.parametrize("base", [Expectiminimax, Maxn])


def lead(state, seat):
    banked = state.scores[seat] - state.scores[1 - seat]
    return 50 * (banked + (state.stake if state.mover == seat else -state.stake))


def expected_lead(game, state, depth):
    """Seat 0's lead by the definition of expectiminimax."""
    if depth == 0:
        return lead(state, 0)
    children = [game.play(state, move) for move in game.moves(state)]
    if state.rolling:
        return sum(expected_lead(game, child, depth) for child in children) / 6
    choose = min if state.mover else max
    return choose(expected_lead(game, child, depth - 1) for child in children)


def with_evaluation(agent, evaluate):
    agent.evaluate = evaluate
    return agent


@pytest.mark.parametrize("position", ["0,0 0 0", "30,10 0 15", "10,40 0 25"])
def test_an_evaluation_far_outside_the_payoff_range_is_averaged_as_it_is(base, position):
    class Leader(base):
        def __init__(self):
            pass

        def evaluate(self, state, seat):
            assert self.game.name == "pig"
            return lead(state, seat)

    game = Pig()
    state = game.read_position(position)
    for agent in (Leader(), with_evaluation(base(), lead)):
        _, stats = search(agent, game, state, depth=4)
        assert (stats.depth, stats.value) == (4, pytest.approx(expected_lead(game, state, 4)))


@pytest.mark.parametrize("size", [1e-9, 1, 1e6, math.inf])
@pytest.mark.parametrize("depth", [None, 3])
def test_a_win_outranks_every_evaluation_and_a_loss_none(base, size, depth):
    game, hopeful = TicTacToe(), with_evaluation(base(depth), lambda state, seat: size)
    move, stats = search(hopeful, game, "xo..x...o", depth=3)
    assert (move, stats.value) == (4, 1)  # A fork.
    gloomy = with_evaluation(base(depth), lambda state, seat: -size)
    assert search(gloomy, game, "x...o.x..", depth=2)[0] == 4  # A block.


def test_an_evaluation_on_a_small_scale_does_not_end_2048_for_its_score(base):
    game = Twenty48()
    state = game.read_position("8,2,32,64/16,32,64,128/32,64,128,256/.,8,16,32 2000")
    agent = with_evaluation(base(2), lambda state, seat: state.tiles.count(0))
    assert search(agent, game, state)[0] == "down"  # After left, no new tile could merge.


def test_a_value_that_needs_no_evaluation_is_a_mean_of_payoffs(base):
    # Of the 36 rolls, 17 bear off two checkers from the 4 point and the 3 point.
    game, agent = Backgammon(), with_evaluation(base(), lambda state, seat: 100)
    _, stats = search(agent, game, game.read_position("1:3 4:1,3:1 x 2-1"))
    assert stats.value == pytest.approx(1 - 2 * 17 / 36)


def test_a_forgotten_return_is_an_error(base):
    with pytest.raises(arena.ArenaError, match="evaluate returned None"):
        search(with_evaluation(base(1), lambda state, seat: None), Pig())
