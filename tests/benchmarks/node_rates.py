"""The node rates of the bundled searches, here and in another installation, such as a release.

python -m tests.benchmarks.node_rates OTHER_ENVIRONMENT/bin/python [chance] [boards]

Each installation runs this file in a process of its own, and they take turns at each job. A
rate is the best of the turns, and a ratio is the median of the pairs of turns.
"""

import subprocess
import sys
from random import Random
from statistics import median
from time import process_time

PAIRS, POSITIONS, SECONDS = 21, 6, 0.015
JOBS = {
    "chance": [
        "2048 expectiminimax depth=3",
        "2048 expectiminimax depth=2",
        "2048 expectiminimax nodes=300",
        "2048 expectiminimax nodes=20000",
        "pig expectiminimax depth=8",
        "pig expectiminimax depth=5",
        "backgammon expectiminimax depth=2",
        "2048 mcts nodes=50",
        "pig mcts nodes=200",
        "backgammon mcts nodes=50",
        "pig expectiminimax depth=5 python",
        "pig maxn depth=4",
        "pig mcts nodes=50 python",
    ],
    "boards": [
        f"{game} {agent}"
        for game in ("connect4", "othello", "checkers", "chess")
        for agent in ("alphabeta nodes=100000", "pvs nodes=30000", "mcts nodes=300")
    ],
}


def positions(game):
    """The first decisions of random games, after some plies."""
    for seed in range(POSITIONS):
        rng, state, plies = Random(seed), game.start(), seed * (20 if game.chance else 2)
        while plies > 0 or game.to_move(state) < 0:
            child = game.play(state, rng.choice(game.moves(state)))
            state, plies = game.start() if game.is_over(child) else child, plies - 1
        yield state


def rate(job):
    """Nodes a second of the processor's time, with all that `choose` does counted in."""
    import arena
    import arena_agents
    import arena_games

    game_name, agent_name, limit, *in_python = job.split()
    (game,) = (each() for each in arena_games.arena_games() if each.name == game_name)
    (kind,) = (each for each in arena_agents.arena_agents() if each.name == agent_name)
    name, size = limit.split("=")
    agent = kind(depth=int(size)) if name == "depth" else kind()
    agent.compiled = not in_python
    game.prepare()
    agent.prepare(game)
    states, nodes, began = list(positions(game)), 0, process_time()
    while process_time() - began < SECONDS:
        for state in states:
            turn = arena.Turn.at(game, state, arena.Budget(**{name: int(size)}))
            agent.choose(turn)
            nodes += turn.stats.nodes
    return nodes / (process_time() - began)


def compare(other, parts):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    sides = [subprocess.Popen([each, "-I", __file__], **pipes) for each in (sys.executable, other)]

    def ask(side, job):
        print(job, file=side.stdin, flush=True)
        return float(side.stdout.readline())

    for job in (job for part in parts or JOBS for job in JOBS[part]):
        pairs = [[ask(side, job) for side in sides] for _ in range(PAIRS)]
        own, theirs = map(max, zip(*pairs, strict=True))
        ratio = median(one / other for one, other in pairs)
        print(f"{job:38} {own:12,.0f} a second, against {theirs:12,.0f}: {ratio:6.2f}")
    for side in sides:
        side.communicate()


if __name__ == "__main__":
    if len(sys.argv) > 1:
        compare(sys.argv[1], sys.argv[2:])
    else:
        for line in sys.stdin:
            print(rate(line), flush=True)
