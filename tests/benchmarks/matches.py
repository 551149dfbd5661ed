"""Tournaments' speed and memory: `python -m tests.benchmarks.matches [PART...]`."""

import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.submissions import hand_in
from tests.terminal import Terminal

MEGABYTE = 2**20


def measure(terminal, *words, period=0.2):
    """A whole command's seconds, and resident megabytes: the host's peak, the peak of all its
    processes together, and the host's peak while there are workers."""
    began = time.perf_counter()
    run = terminal.start(*words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    host, peaks = psutil.Process(run.pid), (0, 0, 0)
    while True:
        with suppress(psutil.Error):
            sizes = [each.memory_info().rss for each in (host, *host.children(recursive=True))]
            playing = sizes[0] if len(sizes) > 2 else 0  # The second is the reaper.
            peaks = tuple(map(max, peaks, (sizes[0], sum(sizes), playing)))
        with suppress(subprocess.TimeoutExpired):
            assert run.wait(period) == 0
            return time.perf_counter() - began, *(peak / MEGABYTE for peak in peaks)


def pettingzoo_rate(games=1_500):
    from pettingzoo.classic import connect_four_v3

    env, rng, began = connect_four_v3.env(), random.Random(0), time.perf_counter()
    for _ in range(games):
        env.reset()
        for _ in env.agent_iter():
            observation, _, ended, cut, _ = env.last()
            legal = observation["action_mask"].nonzero()[0]
            env.step(None if ended or cut else int(rng.choice(legal)))
    return games / (time.perf_counter() - began)


def rate(terminal):
    """Random against random in Connect Four, start-up and summary included, every move stored."""
    terminal("run", "connect4", "random", "random")
    peer = pettingzoo_rate()
    print(f"PettingZoo: {peer:,.0f} games/s")
    for level, matches, target in (("none", 20_000, 2), ("process", 6_000, 0.5)):
        words = ["--rounds", matches // 2, "--isolation", level, "--db", f"{level}.db"]
        ours = matches / measure(terminal, "run", "connect4", "random", "random", *words)[0]
        print(f"--isolation {level}: {ours:,.0f} matches/s, {ours / peer:.2f}x (target {target})")


def growth(terminal):
    for matches in (10_000, 100_000):
        words = ["--rounds", matches // 2, "--isolation", "none", "--db", f"{matches}.db"]
        seconds, host, _, playing = measure(
            terminal, "run", "tictactoe", "random", "random", *words
        )
        print(f"{matches:,} matches: {seconds:.1f} s, host {playing:.0f} MB, {host:.0f} MB to rate")


def course(terminal):
    for number in range(200):
        hand_in(terminal, f"student{number}", "return turn.rng.choice(turn.moves)")
    seconds, host, total, _ = measure(terminal, "run", "tictactoe", "--all", "--plugins", "class")
    [(matches,)] = terminal.sql("SELECT count(*) FROM matches WHERE ending = 'played'")
    print(f"200 drop-ins: {matches:,} matches in {seconds:.0f} s, host {host:.0f} MB, ", end="")
    print(f"all processes {total:,.0f} MB (target 2,048)")


def punctuality(terminal):
    """Twice as many workers as cores, so that agents do wait for one."""
    agents = ["minimax", "alphabeta", "pvs", "mcts", "alphabeta:compiled=false"]
    words = ["--rounds", 100, "--move-time", 0.02, "--jobs", 2 * os.cpu_count()]
    measure(terminal, "run", "connect4", *agents, *words)
    [(matches, late)] = terminal.sql("SELECT count(DISTINCT match_id), count(forfeit) FROM results")
    [(slowest,)] = terminal.sql("SELECT max(seconds) FROM moves")
    print(f"{matches:,} matches at 0.02 s a move: {late} forfeits, slowest move {slowest:.3f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rate, growth, course, punctuality)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Terminal(Path(folder)))
