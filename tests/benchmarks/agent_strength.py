"""The strength of the agents for chance and hidden games, at default budgets and options.

Name the figures to measure, or none for all: backgammon, 2048, battleship, poker.
"""

import sys
from statistics import mean, stdev

from arena_agents.baselines import Random
from arena_agents.expectiminimax import Expectiminimax
from arena_agents.game_specific import Density, Equity
from arena_agents.mcts import ISMCTS
from arena_games.backgammon.game import Backgammon
from arena_games.battleship.game import Battleship
from arena_games.poker.holdem import Holdem
from arena_games.poker.kuhn import Kuhn
from arena_games.poker.leduc import Leduc
from arena_games.twenty48 import Twenty48
from tests.self_play import final_state, match_states, payoffs_in_every_seat


def report(title, samples, target):
    margin = 1.96 * stdev(samples) / len(samples) ** 0.5
    print(f"{title}: {mean(samples):.3f} +- {margin:.3f} over {len(samples)} (target {target})")


def backgammon():
    game, wins = Backgammon(), []
    for seed in range(1_000):
        agents = [Random(), Random()]
        agents[seed % 2] = Expectiminimax()
        wins.append(game.payoffs(final_state(game, agents, seed))[seed % 2] > 0)
    report("expectiminimax beats random at backgammon", wins, "0.97")


def twenty48():
    games = (match_states(Twenty48(), [Expectiminimax()], seed) for seed in range(50))
    reached = [any(2048 in state.tiles for state in states) for states in games]
    report("expectiminimax reaches the 2048 tile", reached, "0.80")


def battleship():
    shots = []
    for seed in range(500):
        end = final_state(Battleship(), [Density(), Random()], seed)
        # Where random got there first, count the worst.
        shots.append(len(end[1].shots) if Battleship().payoffs(end)[0] > 0 else 100)
    report("shots for density to sink a random fleet", shots, "at most 48")


def poker():
    for game, agent, deals in (
        (Kuhn(), ISMCTS(), 150),
        (Leduc(), ISMCTS(), 60),
        (Holdem(), ISMCTS(), 60),
        (Holdem(), Equity(), 300),
    ):
        chips = payoffs_in_every_seat(game, agent, Random(), range(deals))
        report(f"chips a hand, {agent.name} against random at {game.name}", chips, "above 0")


FIGURES = {"backgammon": backgammon, "2048": twenty48, "battleship": battleship, "poker": poker}

if __name__ == "__main__":
    for name in sys.argv[1:] or FIGURES:
        FIGURES[name]()
