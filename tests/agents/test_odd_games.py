"""Every general agent plays games whose moves are lists and whose numbers are NumPy's."""

import numpy as np
import pytest

import arena
from arena_agents import arena_agents
from tests.searches import search


class Nim(arena.Game):
    """Take one to three from the heap. Whoever takes the last wins."""

    def start(self):
        return 6, 0, False

    def to_move(self, state):
        return arena.CHANCE if state[2] else state[1]

    def moves(self, state):
        return [[0], [-1]] if state[2] else [[count] for count in (1, 2, 3) if count <= state[0]]

    def weights(self, state):
        return np.array([0.25, 0.75])

    def play(self, state, move):
        heap, seat, is_tossing = state
        return (heap, seat, False) if is_tossing else (heap - move[0], 1 - seat, self.chance)

    def is_over(self, state):
        return np.bool_(state[0] == 0)

    def payoffs(self, state):
        return np.array([1, -1] if state[1] else [-1, 1])


class NimWithCoin(Nim):
    chance = True


class HiddenNim(NimWithCoin):
    hidden = True

    def sample(self, view, rng):
        return view


PAIRS = [
    pytest.param(game, agent, id=f"{agent.name}-{game.name}")
    for game in (Nim(), NimWithCoin(), HiddenNim())
    for agent in arena_agents()
    if not agent.games and game.traits in agent.plays and not agent.objection(game)
]


@pytest.mark.parametrize(("game", "agent"), PAIRS)
def test_it_leaves_a_multiple_of_four(game, agent):
    move, _ = search(player := agent(), game, nodes=2_000)
    assert move in ([[1], [2], [3]] if player.name in ("random", "greedy") else [[2]])
