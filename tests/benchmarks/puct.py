"""Simulations a second of `puct` and of OpenSpiel's Python MCTS, with the same trivial network.

    python -m tests.benchmarks.puct

The network gives equal priors and a value of 0. OpenSpiel's evaluator calls it once for a position,
on its observation, and keeps the priors until they are asked for. It exits with 1 under 3 times.
"""

import sys
import time

import numpy as np
import pyspiel
from open_spiel.python.algorithms import mcts

import arena
from arena_agents import PUCT

GAMES = {"connect4": "connect_four", "othello": "othello", "tictactoe": "tic_tac_toe"}
SIMULATIONS, REPEATS = 800, 15


def network(observations, actions):
    return np.full((len(observations), actions), 1 / actions), np.zeros(len(observations))


class Ours(PUCT):
    def predict(self, observations):
        return network(observations, self.actions)


class Evaluator(mcts.Evaluator):
    def __init__(self, game):
        self.shape, self.actions = game.observation_tensor_shape(), game.num_distinct_actions()
        self.priors = {}

    def evaluate(self, state):
        observations = np.array(state.observation_tensor(), np.float32).reshape(1, *self.shape)
        priors, values = network(observations, self.actions)
        self.priors[state.history_str()], value = priors[0], values.item()
        return [-value, value] if state.current_player() else [value, -value]

    def prior(self, state):
        if (key := state.history_str()) not in self.priors:
            self.evaluate(state)
        priors, legal = self.priors.pop(key).tolist(), state.legal_actions()
        total = sum(priors[action] for action in legal)
        return [(action, priors[action] / total) for action in legal]


def rates(name):
    game, peer, agent = arena.load_game(name), pyspiel.load_game(GAMES[name]), Ours()
    agent.actions, best = game.actions, [0, 0]
    for _ in range(REPEATS):
        selection = {"child_selection_fn": mcts.SearchNode.puct_value, "solve": False}
        bot = mcts.MCTSBot(peer, 1.5, SIMULATIONS, Evaluator(peer), **selection)
        turn = arena.Turn.at(game, game.start(), arena.Budget(nodes=SIMULATIONS))
        began = time.process_time()
        agent.choose(turn)
        between = time.process_time()
        root = bot.mcts_search(peer.new_initial_state())
        best[1] = max(best[1], root.explore_count / (time.process_time() - between))
        best[0] = max(best[0], turn.stats.nodes / (between - began))
    return best


if __name__ == "__main__":
    ratios = []
    for name in GAMES:
        ours, theirs = rates(name)
        ratios.append(ours / theirs)
        print(f"{name:12}{ours:9,.0f}{theirs:9,.0f}{ratios[-1]:6.1f} times")
    sys.exit(min(ratios) < 3)
