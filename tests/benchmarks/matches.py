"""Tournaments' speed and memory: `python -m tests.benchmarks.matches [PART...]`.

With FIRST_RELEASE set to the first release's `arena` command, `course` times that too.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from tests.submissions import hand_in
from tests.terminal import Terminal

MEGABYTE = 2**20
ARENA = [sys.executable, "-P", "-m", "arena"]


def measure(terminal, *words, period=1.0, command=ARENA):
    """A whole command's seconds, and megabytes: the host's peak, the peak of all its processes
    with shared pages counted once, and the host's peak while there are workers."""
    began, quiet = time.perf_counter(), subprocess.DEVNULL
    words = [*command, *map(str, words)]
    run = subprocess.Popen(words, cwd=terminal.folder, stdout=quiet, stderr=quiet)
    host, peaks = psutil.Process(run.pid), (0, 0, 0)
    while True:
        with suppress(subprocess.TimeoutExpired):
            assert run.wait(period) == 0
            return time.perf_counter() - began, *(peak / MEGABYTE for peak in peaks)
        with suppress(psutil.Error):
            own, others = host.memory_info().rss, host.children(recursive=True)
            total = sum(map(proportional_size, [host, *others]))
            playing = own if len(others) > 1 else 0  # The first is the reaper.
            peaks = tuple(map(max, peaks, (own, total, playing)))


def proportional_size(process):
    with suppress(psutil.Error):
        return process.memory_full_info().pss
    return 0


def enrol(terminal, students):
    for number in range(students):
        hand_in(terminal, f"student{number}", "return turn.rng.choice(turn.moves)")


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
    for level in ("none", "process"):
        pairs = []
        for turn in range(5):
            words = ["run", "connect4", "random", "random", "--rounds", 10_000]
            words += ["--isolation", level, "--db", f"{level}{turn}.db"]
            pairs.append((20_000 / measure(terminal, *words, period=600)[0], pettingzoo_rate()))
        ours, peer = map(median, zip(*pairs, strict=True))
        ratios = ", ".join(f"{each:.2f}x" for each in sorted(a / b for a, b in pairs))
        print(f"--isolation {level}: {ours:,.0f} matches/s, PettingZoo {peer:,.0f}: {ratios}")


def growth(terminal):
    for matches in (10_000, 100_000):
        words = ["--rounds", matches // 2, "--isolation", "none", "--db", f"{matches}.db"]
        seconds, host, _, playing = measure(
            terminal, "run", "tictactoe", "random", "random", *words, period=0.05
        )
        print(f"{matches:,} matches: {seconds:.1f} s, host {playing:.0f} MB, {host:.0f} MB to rate")


def course(terminal):
    enrol(terminal, 200)
    runs = {level: (ARENA, level) for level in ("process", "sandbox")}
    if release := os.environ.get("FIRST_RELEASE"):
        runs["first release"] = [release], "process"
    for name, (command, level) in runs.items():
        words = ["run", "tictactoe", "--all", "--plugins", "class", "--isolation", level]
        seconds, _, total, _ = measure(terminal, *words, "--db", name, period=10, command=command)
        [(matches,)] = terminal.sql("SELECT count(*) FROM matches WHERE ending = 'played'", name)
        print(f"200 drop-ins, {name}: {matches:,} matches in {seconds:.0f} s, {total:,.0f} MB")


def field(terminal):
    """The cost of a match, in runs of 10,620 matches of tic-tac-toe."""
    enrol(terminal, 60)
    two = ["student0", "student1", "--rounds", 5_310]
    two += ["--plugins", "class/student0.py", "--plugins", "class/student1.py"]
    sixty = ["--all", "--plugins", "class"]
    runs = {
        "two entrants": two,
        "60, round robin": [*sixty, "--rounds", 3],
        "60, --sample": [*sixty, "--sample", 90, "--rounds", 59],
    }
    turns = [
        [measure(terminal, "run", "tictactoe", *words, period=600)[0] for words in runs.values()]
        for _ in range(5)
    ]
    for place, name in enumerate(runs):
        seconds = median(turn[place] for turn in turns)
        ratio = median(turn[place] / turn[0] for turn in turns)
        print(f"{name}: {seconds / 10.62:.2f} ms a match, {ratio:.2f}x")


def punctuality(terminal):
    """Bundled agents against the clock, beside 16 busy loops."""
    agents = ["minimax", "alphabeta", "pvs", "mcts", "alphabeta:compiled=false"]
    terminal("run", "connect4", *agents, "--nodes", 10, "--db", "warm.db")
    loops = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(16)]
    try:
        words = ["--rounds", 25, "--move-time", 0.05, "--jobs", 16]
        measure(terminal, "run", "connect4", *agents, *words, period=600)
    finally:
        for loop in loops:
            loop.kill()
    [(matches, late)] = terminal.sql("SELECT count(DISTINCT match_id), count(forfeit) FROM results")
    [(slowest,)] = terminal.sql("SELECT max(seconds) FROM moves")
    print(f"{matches:,} matches at 0.05 s a move: {late} forfeits, slowest move {slowest:.3f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rate, growth, course, field, punctuality)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Terminal(Path(folder)))
