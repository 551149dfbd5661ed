"""Both searches take the quickest win and the slowest loss, with and without chance."""

import math

import numpy as np
import pytest

import arena
from arena_agents.expectiminimax import Expectiminimax, Maxn
from arena_games.tictactoe import TicTacToe
from tests.searches import RandomGraphGame, brute_force, random_position, search

SEARCHES = {
    "expectiminimax": Expectiminimax,
    "maxn": Maxn,
    "paranoid": lambda depth: Maxn(depth, paranoid=True),
}


class WithIdleCoin(arena.Game):
    """Another game, with a toss after each move that changes nothing."""

    chance = True

    def __init__(self, game):
        self.game = game

    def start(self):
        return self.game.start(), False

    def to_move(self, state):
        return arena.CHANCE if state[1] else self.game.to_move(state[0])

    def moves(self, state):
        return ["heads"] if state[1] else self.game.moves(state[0])

    def play(self, state, move):
        return (state[0], False) if state[1] else (self.game.play(state[0], move), True)

    def is_over(self, state):
        return self.game.is_over(state[0])

    def payoffs(self, state):
        return self.game.payoffs(state[0])


@pytest.mark.parametrize("agent", SEARCHES.values(), ids=SEARCHES)
@pytest.mark.parametrize("depth", [None, 5])
def test_a_lost_search_still_blocks_a_win_in_one(agent, depth):
    game, board = TicTacToe(), "xo..x...."
    for move, stats in (
        search(agent(depth), game, board),
        search(agent(depth), WithIdleCoin(game), (board, False)),
    ):
        assert (move, stats.value) == (9, -1)


@pytest.mark.parametrize("agent", SEARCHES.values(), ids=SEARCHES)
@pytest.mark.parametrize("has_coin", [False, True])
def test_a_decided_game_ends_when_brute_force_ends_it(agent, has_coin):
    cases = [(RandomGraphGame(seed), (0, 0)) for seed in range(40)]
    cases += [(TicTacToe(), random_position(TicTacToe(), seed, 4)) for seed in range(20)]
    for game, state in cases:
        solve = brute_force(game)
        payoff, plies = solve(state)
        if has_coin:
            move, stats = search(agent(12), WithIdleCoin(game), (state, False))
        else:
            move, stats = search(agent(12), game, state)
        assert stats.value == (-payoff if game.to_move(state) else payoff)
        assert payoff == 0 or solve(game.play(state, move)) == (payoff, plies - 1)


@pytest.mark.parametrize("agent", SEARCHES.values(), ids=SEARCHES)
def test_coarse_payoffs_and_an_endless_range_change_nothing(agent):
    class Coarse(TicTacToe):
        def payoffs(self, state):
            return np.array(super().payoffs(state), np.float32)

    class Endless(TicTacToe):
        payoff_range = (-math.inf, math.inf)

    assert search(agent(5), Coarse(), "xo..x....")[0] == 9
    move, stats = search(agent(5), Endless(), "xo..x....")
    assert (move, stats.value) == (9, -1)
