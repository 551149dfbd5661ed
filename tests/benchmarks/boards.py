"""The deep cases of Othello, checkers and chess: `python -m tests.benchmarks.boards [PART...]`.

`perft_chess` and `wac` need `stockfish`. `wac` takes a minute.
"""

import shutil
import subprocess
import sys
from time import perf_counter

import arena
from arena_agents import PVS
from arena_agents.minimax import Solver
from arena_games import Checkers, Chess, Othello
from tests.benchmarks.search import report, search
from tests.games import perft_figures
from tests.reference import lines_of


def stockfish():
    program = shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games")
    return program or sys.exit("this part needs stockfish on the PATH")


def perft():
    """Every published count, to its full depth."""
    chess = Chess()
    cases = [
        (game, game.start(), depth, count)
        for game, counts in (
            (Othello(), perft_figures.OTHELLO),
            (Checkers(), perft_figures.CHECKERS),
        )
        for depth, count in enumerate(counts, 1)
    ]
    for fen, counts in perft_figures.CHESS.items():
        cases += [(chess, chess.read_position(fen), *case) for case in enumerate(counts, 1)]
    cases += [(chess, *case) for case in perft_figures.standard_suite(chess)]
    for game, state, depth, count in cases:
        assert game.perft(state, depth) == count, (game.position_text(state), depth)
    print(f"perft: all {len(cases)} counts match, {sum(case[-1] for case in cases):,} leaves")


def perft_chess():
    """Perft 6 from the start: the best of three by the wall clock, start-up left out."""
    game, leaves = Chess(), 119_060_324
    state, ours, theirs = game.start(), [], []
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(stockfish(), **pipes) as engine:

        def ask(command, answer):
            print(command, file=engine.stdin, flush=True)
            return next(line for line in engine.stdout if line.startswith(answer))

        ask("isready", "readyok")
        for _ in range(3):
            began = perf_counter()
            assert game.perft(state, 6) == leaves
            between = perf_counter()
            assert str(leaves) in ask("go perft 6", "Nodes searched")
            ours.append(between - began)
            theirs.append(perf_counter() - between)
        engine.communicate("quit\n")
    report("perft 6 chess", min(ours), "Stockfish", min(theirs), 3, "s", at_most=True)


def fforum():
    """FForum 1 to 29, each with a new table: the exact score, and a move that gets it."""
    game, spent = Othello(scoring="discs"), 0
    lines = (lines_of("fforum-1-19.obf") + lines_of("fforum-20-39.obf"))[:29]
    Solver().prepare(game)
    for line in lines:
        scores = dict(scored.strip().lower().split(":") for scored in line.split(";")[1:-1])
        stats, took = search(game, Solver(), game.read_position(line), arena.Budget())
        assert stats.value == max(map(int, scores.values())), line
        assert stats.value == int(scores[game.move_text(stats.pv[0])]), line
        spent += took
    print(f"solve FForum 1-29: all {len(lines)} scores are exact, in {spent:.1f} s")


def wac():
    """Win At Chess: each side starts each position with an empty table."""
    import chess
    import chess.engine

    game, ours, theirs = Chess(), 0, 0
    PVS().prepare(game)
    with chess.engine.SimpleEngine.popen_uci(stockfish()) as engine:
        for line in lines_of("wac.epd"):
            board, operations = chess.Board.from_epd(line)
            best = [move.uci() for move in operations["bm"]]
            stats, _ = search(game, PVS(), game.read_position(line), arena.Budget(seconds=0.1))
            ours += game.move_text(stats.pv[0]) in best
            theirs += engine.play(board, chess.engine.Limit(time=0.1), game=line).move.uci() in best
    report("pvs wac.epd", ours, "Stockfish", theirs, 1, "solved")


PARTS = {"perft": perft, "perft_chess": perft_chess, "fforum": fforum, "wac": wac}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
