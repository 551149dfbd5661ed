"""Backgammon move generation, and expectiminimax, against OpenSpiel driven from Python.

Both get the same positions, from random games. OpenSpiel is spared some work: it lists only half of
a double at a time, and its search calls an evaluation that returns a constant.
"""

import re
from random import Random
from statistics import median
from time import perf_counter

import pyspiel
from open_spiel.python.algorithms.minimax import expectiminimax

import arena
from arena_agents.expectiminimax import Expectiminimax
from arena_games.backgammon.game import Backgammon
from arena_games.pig import Pig, Race
from tests.games.backgammon_peer import peer_turns, position_of

REPEATS = 3


def seconds(job, items):
    start = perf_counter()
    for item in items:
        job(item)
    return perf_counter() - start


def compare(title, ours, states, theirs, peers):
    pairs = [(seconds(ours, states), seconds(theirs, peers)) for _ in range(REPEATS)]
    own, other = (median(each) / len(states) * 1e6 for each in zip(*pairs, strict=True))
    print(f"{title:40} {own:9.1f} us, OpenSpiel {other:9.1f} us: {other / own:5.1f} times as fast")


def compare_search(game, states, peers, depth):
    for switches in (True, False):
        agent = Expectiminimax(depth, star1=switches, table=switches)
        agent.prepare(game)
        compare(
            f"{game.name}, depth {depth}{'' if switches else ', no Star1 or table'}",
            lambda state, agent=agent: agent.choose(arena.Turn.at(game, state)),
            states,
            lambda peer: expectiminimax(peer, depth, lambda _: 0, peer.current_player()),
            peers,
        )


def pig_decisions(rng):
    peer = pyspiel.load_game("pig").new_initial_state()
    while not peer.is_terminal():
        if not peer.is_chance_node():
            first, second, stake, mover = map(int, re.findall(r"\d+", str(peer)))
            yield Race((first, second), mover, stake), peer.clone()
        peer.apply_action(rng.choice(peer.legal_actions()))


def main():
    rng, game = Random(0), Backgammon()
    game.prepare()
    starts = [pyspiel.load_game("backgammon").new_initial_state() for _ in range(20)]
    peers = [turn for start in starts for turn in peer_turns(start, rng)]
    states = list(map(position_of, peers))
    title = f"backgammon moves, {len(states)} positions"
    compare(title, game.moves, states, lambda peer: peer.legal_actions(), peers)
    compare_search(game, states[::60], peers[::60], depth=2)
    states, peers = zip(*list(pig_decisions(rng))[::5], strict=True)
    for depth in (3, 5):
        compare_search(Pig(), states, peers, depth)


if __name__ == "__main__":
    main()
