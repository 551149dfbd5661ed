"""Users' own evaluations and board games: compiled, against bundled and against interpreted.

python -m tests.benchmarks.own_code [rates|compiling]
"""

import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from operator import truediv
from pathlib import Path
from statistics import median
from time import process_time

import arena
from arena_agents import MCTS, PVS, AlphaBeta
from arena_games.connect4 import ConnectFour
from arena_games.othello import Othello
from tests.boards.evaluations import Corners, Frontier, Table, Tutorial
from tests.boards.games import Four
from tests.boards.searching import after

PASSES, COMPILING_PASSES, SECONDS = 3, 5, 0.1
EXAMPLES = Path(__file__).parents[2] / "plugins" / "examples"
Gomoku = runpy.run_path(str(EXAMPLES / "gomoku.py"))["Gomoku"]
Isolation = runpy.run_path(str(EXAMPLES / "isolation.py"))["Isolation"]


def rate(game, make):
    """Nodes a second of processor time, over three positions."""
    nodes = seconds = 0
    for plies in (4, 8, 12):
        agent, state = make(), after(game, plies, seed=plies)
        agent.prepare(game)
        turn = arena.Turn.at(game, state, arena.Budget(seconds=SECONDS))
        began = process_time()
        agent.choose(turn)
        nodes, seconds = nodes + turn.stats.nodes, seconds + process_time() - began
    return nodes / seconds


def compare(label, ours, theirs):
    pairs = [(rate(*ours), rate(*theirs)) for _ in range(PASSES)]
    own, other = map(median, zip(*pairs, strict=True))
    ratio = median(one / other for one, other in pairs)
    print(f"{label:<52}{own:>12,.0f}{other:>12,.0f}{ratio:>9.2f}", flush=True)


def under(search, cls):
    members = {
        name: vars(cls)[name] for name in ("__init__", "evaluate_board") if name in vars(cls)
    }
    return type(cls.__name__, (search,), members)


def interpreted(cls):
    return lambda: cls(compiled=False)


def rates():
    othello, four = Othello(), ConnectFour()
    for cls in (Corners, Table):
        for search in (AlphaBeta, PVS):
            label = f"Othello, {cls.__name__}, {search.name}: bundled"
            compare(label, (othello, under(search, cls)), (othello, search))
    for game, cls in ((othello, Frontier), (four, Tutorial)):
        compare(f"{cls.__name__}: interpreted", (game, cls), (game, interpreted(cls)))
    for search in (AlphaBeta, PVS, MCTS):
        compare(f"Connect Four, {search.name}: bitboards", (Four(), search), (four, search))
    for game in (Gomoku(), Isolation()):
        for search in (AlphaBeta, MCTS):
            label = f"{game.name}, {search.name}: interpreted"
            compare(label, (game, search), (game, interpreted(search)))


GAMES = "Four", "Gomoku", "Isolation"
COMPILATIONS = {
    "the Connect Four kernel": ("", "ConnectFour().prepare()"),
    **{
        cls: (
            f"{game}().prepare(); {game}().cells({game}().start())",
            f"BoardEvaluation({cls}(), {game}())",
        )
        for cls, game in (
            ("Table", "Othello"),
            ("Corners", "Othello"),
            ("Frontier", "Othello"),
            ("Tutorial", "ConnectFour"),
        )
    },
    **{game: (f"del {game}.evaluate_board", f"{game}().prepare()") for game in GAMES},
    **{f"{game} with its evaluation": ("", f"{game}().prepare()") for game in GAMES},
}
SCRIPT = """
from tests.benchmarks.own_code import *
from arena.kernel import BoardEvaluation
{}
began = process_time()
{}
print(process_time() - began)
"""


def compiling():
    """Seconds in a new process, importing Numba included, with the bundled game already cached."""
    with tempfile.TemporaryDirectory() as folder:
        bundled, cache = Path(folder, "bundled"), Path(folder, "cache")

        def seconds(cache, *steps):
            command = [sys.executable, "-c", SCRIPT.format(*steps)]
            environment = {**os.environ, "ARENA_CACHE": str(cache)}
            return float(subprocess.check_output(command, env=environment, stderr=subprocess.PIPE))

        seconds(bundled, ";".join({ready for ready, _ in COMPILATIONS.values() if ready}), "")
        times = {label: [] for label in COMPILATIONS}
        for _ in range(COMPILING_PASSES):
            for label, (ready, timed) in COMPILATIONS.items():
                if ready:
                    shutil.copytree(bundled, cache)
                times[label].append(seconds(cache, ready, timed))
                shutil.rmtree(cache)
    for label, each in times.items():
        ratio = median(map(truediv, each, times["the Connect Four kernel"]))
        print(f"{label:<32}{median(each):5.1f} s{ratio:6.2f}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("rates", "compiling"):
        {"rates": rates, "compiling": compiling}[part]()
