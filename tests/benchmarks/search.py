"""Every search's speed beside its peer's: `python -m tests.benchmarks.search [PART...]`.

Both sides run in this process, on one core, and are timed by its CPU clock.
"""

import random
import sys
from functools import partial
from time import process_time

import arena
from arena_agents import AlphaBeta
from arena_agents.mcts import MCTS
from arena_agents.minimax import Solver
from arena_games.checkers import Checkers
from arena_games.chess import Chess
from arena_games.connect4 import ConnectFour
from arena_games.othello import Othello
from tests.reference import lines_of

# Our game, OpenSpiel's name for it, OpenSpiel's depth, and the targets for alphabeta and mcts.
GAMES = [
    (ConnectFour, "connect_four", 8, 50, 8),
    (Othello, "othello", 6, 50, 20),
    (Checkers, "checkers", 9, 50, 20),
    (Chess, "chess", 4, 25, 20),
]
OPENING_PLIES = (0, 6, 12)


def report(work, ours, peer, theirs, target, unit, *, at_most=False):
    ratio = ours / theirs
    holds = ratio <= target if at_most else ratio >= target
    verdict = f"target {'<=' if at_most else '>='} {target}: {'ok' if holds else 'MISSED'}"
    print(
        f"{work:<26}{ours:>13,.{2 * at_most}f} {unit:<7} {peer:<10}{theirs:>9,.{2 * at_most}f}"
        f"{ratio:>8.2f}x  {verdict}",
        flush=True,
    )


def search(game, agent, state, budget):
    """One search's figures, and its CPU seconds."""
    turn = arena.Turn.at(game, state, budget)
    began = process_time()
    agent.choose(turn)
    return turn.stats, process_time() - began


def our_rate(game, agent, seconds=0.2):
    """Nodes a second, from the start and after seeded random openings."""
    agent.prepare(game)
    nodes = spent = 0
    for plies in OPENING_PLIES:
        rng, state = random.Random(plies), game.start()
        for _ in range(plies):
            children = [game.play(state, move) for move in game.moves(state)]
            state = rng.choice([child for child in children if not game.is_over(child)])
        stats, took = search(game, agent, state, arena.Budget(seconds=seconds))
        nodes, spent = nodes + stats.nodes, spent + took
    return nodes / spent


def spiel_states(name):
    import pyspiel

    game = pyspiel.load_game(name)
    for plies in OPENING_PLIES:
        rng, state = random.Random(plies), game.new_initial_state()
        for _ in range(plies):
            children = [state.child(action) for action in state.legal_actions()]
            state = rng.choice([child for child in children if not child.is_terminal()])
        yield game, state


def spiel_alphabeta_rate(name, depth):
    """Timed with the cheapest evaluation there is; the nodes are counted in a second run."""
    from unittest.mock import patch

    from open_spiel.python.algorithms import minimax

    def run():
        began = process_time()
        for game, state in spiel_states(name):
            minimax.alpha_beta_search(game, state, lambda _: 0.0, maximum_depth=depth)
        return process_time() - began

    def counted(*arguments, real=minimax._alpha_beta, **named):
        nonlocal nodes
        nodes += 1
        return real(*arguments, **named)

    nodes, seconds = 0, run()
    with patch.object(minimax, "_alpha_beta", counted):
        run()
    return nodes / seconds


def spiel_mcts_rate(name):
    import pyspiel

    simulations = {"connect_four": 20_000, "chess": 200}.get(name, 1_000)
    done = spent = 0
    for game, state in spiel_states(name):
        evaluator = pyspiel.RandomRolloutEvaluator(1, 0)
        bot = pyspiel.MCTSBot(game, evaluator, 1.4, simulations, 1_000, True, 0, False)
        began = process_time()
        done += bot.mcts_search(state).explore_count
        spent += process_time() - began
    return done / spent


def median_pair(ours, theirs):
    """Of three measurements side by side, the middle one: a shared machine's speed drifts."""
    return sorted([(ours(), theirs()) for _ in range(3)], key=lambda pair: pair[0] / pair[1])[1]


def alphabeta():
    for game, name, depth, target, _ in GAMES:
        ours, theirs = median_pair(
            partial(our_rate, game(), AlphaBeta()), partial(spiel_alphabeta_rate, name, depth)
        )
        report(f"alphabeta {game.name}", ours, "OpenSpiel", theirs, target, "nodes/s")


def mcts():
    for game, name, _, _, target in GAMES:
        ours, theirs = median_pair(
            partial(our_rate, game(), MCTS()), partial(spiel_mcts_rate, name)
        )
        report(f"mcts {game.name}", ours, "OpenSpiel", theirs, target, "sims/s")


def python():
    from easyAI import AI_Player, Negamax
    from easyAI.games import ConnectFour as EasyConnectFour

    class Counted(EasyConnectFour):
        nodes = 1

        def make_move(self, column):
            Counted.nodes += 1
            super().make_move(column)

    began = process_time()
    Negamax(6)(Counted([AI_Player(None), AI_Player(None)]))
    theirs = Counted.nodes / (process_time() - began)
    ours = our_rate(ConnectFour(), AlphaBeta(compiled=False))
    report("alphabeta:compiled=false", ours, "easyAI", theirs, 40, "nodes/s")


def pons_score(plies_played, stats):
    """22 less the stones that the winner plays: the scale of Pascal Pons's test sets."""
    return round(stats.value) * (22 - (plies_played + stats.ends_in + 1) // 2)


def solve_connect4(name):
    """Check every score of one set, each with a new table. Return the mean seconds."""
    game, spent, lines = ConnectFour(), 0, lines_of(name)
    Solver().prepare(game)
    for columns, score in map(str.split, lines):
        stats, took = search(game, Solver(), game.read_position(columns), arena.Budget())
        assert pons_score(len(columns), stats) == int(score), columns
        spent += took
    return spent / len(lines)


def solve():
    """The peer keeps its table from one position to the next, as it is slow to clear."""
    import bitbully

    for name in ("Test_L2_R2", "Test_L1_R1"):
        peer, spent, lines = bitbully.BitBully(opening_book=None), 0, lines_of(name)
        for columns, _ in map(str.split, lines):
            board = bitbully.Board([int(column) - 1 for column in columns])
            began = process_time()
            peer.mtdf(board)
            spent += process_time() - began
        ours, theirs = 1000 * solve_connect4(name), 1000 * spent / len(lines)
        report(f"solve {name}", ours, "bitbully", theirs, 3, "ms", at_most=True)


def exact():
    for name in ("Test_L3_R1", "Test_L2_R1", "Test_L2_R2", "Test_L1_R1"):
        print(f"{name}: every score is exact, at {1000 * solve_connect4(name):.2f} ms a position")


PARTS = {"alphabeta": alphabeta, "mcts": mcts, "python": python, "solve": solve, "exact": exact}

if __name__ == "__main__":
    from tests.benchmarks import boards

    parts = PARTS | boards.PARTS
    for part in sys.argv[1:] or [*PARTS, "perft_chess", "wac"]:
        parts[part]()
