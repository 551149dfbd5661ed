"""Kills runs of every format at random moments, and holds what they store to an unbroken run's.

python -m tests.benchmarks.durability [KILLS]
"""

import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from itertools import cycle
from pathlib import Path
from random import Random

import psutil

from tests.submissions import agent

SEED = 1
MARK = "DURABILITY_FOLDER"
GRACE_SECONDS = 5

FIELD = "tictactoe --plugins class --all --seed 7"
JOBS = {
    "round robin": [f"run {FIELD} --rounds 6"],
    "gauntlet": [f"run {FIELD} --gauntlet student0 --rounds 18"],
    "sample": [f"run {FIELD} --sample 6 --rounds 15"],
    "swiss": [f"run {FIELD} --pairing swiss --rounds 5"],
    "knockout": [f"run {FIELD} --pairing knockout --rounds 12"],
    "sprt": ["sprt connect4 student0 student1 --plugins class --max-pairs 60 --seed 7"],
    "ladder": [
        "ladder tictactoe --plugins class --name league --rounds 3 --seed 7",
        "ladder tictactoe greedy --plugins class --name league --rounds 4",
    ],
    "tuning": ["tune connect4 mcts --param exploration=0..5 --pairs 120 --nodes 200 --seed 7"],
    "grading": ["grade rubric.toml --plugins class --format json"],
}
RUBRIC = """
game = "tictactoe"
seed = 7
criteria = [
    { kind = "beats", opponent = "greedy", rounds = 15, points = 40 },
    { kind = "solves", positions = "wins.txt", points = 20 },
    { kind = "implements", algorithm = "alphabeta", points = 20 },
]
"""
MATCHES = """
SELECT tournament_id, number,
    (SELECT group_concat(move) FROM (SELECT move FROM moves WHERE match_id = id ORDER BY ply)),
    (SELECT group_concat(agent || payoff)
        FROM (SELECT * FROM results WHERE match_id = id ORDER BY seat))
FROM matches
"""


def set_up(folder):
    (folder / "class").mkdir()
    for name in (f"student{number}" for number in range(6)):
        body = "time.sleep(0.002); return random.choice(turn.moves)"
        (folder / "class" / f"{name}.py").write_text(agent(name, body))
    (folder / "rubric.toml").write_text(RUBRIC)
    (folder / "wins.txt").write_text("xx.oo....\n...xx.oo.\n")
    return folder


def query(folder, sql):
    """A run that was killed early has no database yet, or an empty one."""
    if not (folder / "arena.db").exists():
        return []
    with closing(sqlite3.connect(folder / "arena.db")) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        has_tables = connection.execute("SELECT * FROM sqlite_master").fetchall()
        return connection.execute(sql).fetchall() if has_tables else []


def start(command, folder):
    """A ladder and a grading go on by their own command, and the others by `resume`."""
    if not command.startswith(("ladder", "grade")) and query(folder, "SELECT * FROM tournaments"):
        command = "resume"
    with (folder / "out").open("w") as out, (folder / "errors").open("w") as errors:
        return subprocess.Popen(
            [sys.executable, "-m", "arena", *command.split()],
            cwd=folder,
            env=os.environ | {MARK: str(folder)},
            stdout=out,
            stderr=errors,
            start_new_session=True,
        )


def marked(folder):
    every = psutil.process_iter(["environ"], ad_value={})
    return [each for each in every if (each.info["environ"] or {}).get(MARK) == str(folder)]


def kill(host, way):
    """Returns the processes that the host had just then."""
    family = psutil.Process(host.pid).children(recursive=True)
    with suppress(ProcessLookupError):
        send, number = way
        send(host.pid, number)
    host.wait(60)
    return family


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def left_behind(folder, family):
    deadline = time.monotonic() + GRACE_SECONDS
    while (left := set(filter(is_alive, family + marked(folder)))) and time.monotonic() < deadline:
        time.sleep(0.05)
    return len(left)


def unbroken(commands, folder):
    """The matches, the grades, and how long each command took."""
    lengths = []
    for command in commands:
        began = time.monotonic()
        assert start(command, folder).wait() == 0, (folder / "errors").read_text()
        lengths.append(time.monotonic() - began)
    return Counter(query(folder, MATCHES)), (folder / "out").read_text(), lengths


def broken(commands, folder, reference, rng):
    """Kill each command until it ends first. Returns the counts of kills and of each fault."""
    (matches, printed, lengths), counts, stored = reference, Counter(), Counter()
    ways = [(os.kill, signal.SIGKILL), (os.killpg, signal.SIGKILL)]
    ways += [(os.kill, signal.SIGTERM), (os.killpg, signal.SIGINT), (os.killpg, signal.SIGHUP)]
    for command, seconds in zip(commands, lengths, strict=True):
        while True:
            host = start(command, folder)
            with suppress(subprocess.TimeoutExpired):
                counts["failed"] += host.wait(rng.uniform(0, 1.1 * seconds)) != 0
                break
            family = kill(host, rng.choice(ways))
            before, stored = stored, Counter(query(folder, MATCHES))
            counts["kills"] += 1
            counts["processes left"] += left_behind(folder, family)
            counts["lost"] += (before - stored).total()
            counts["doubled or changed"] += (stored - matches).total()
    stored = Counter(query(folder, MATCHES))
    counts["lost"] += (matches - stored).total()
    counts["doubled or changed"] += (stored - matches).total()
    if commands[0].startswith("grade"):
        counts["failed"] += (folder / "out").read_text() != printed
    if counts["failed"]:
        print((folder / "errors").read_text(), file=sys.stderr)
    return counts


def main(kills=200):
    rng, totals = Random(SEED), {name: Counter() for name in JOBS}
    with tempfile.TemporaryDirectory() as top:

        def new_folder():
            return set_up(Path(tempfile.mkdtemp(dir=top)))

        for commands in JOBS.values():
            unbroken(commands, new_folder())  # It fills the cache.
        references = {name: unbroken(commands, new_folder()) for name, commands in JOBS.items()}
        for name in cycle(JOBS):
            if sum(each["kills"] for each in totals.values()) >= kills:
                break
            totals[name].update(broken(JOBS[name], new_folder(), references[name], rng))
    for name, counts in totals.items():
        print(f"{name}, {references[name][0].total()} matches: {dict(counts)}")
    return any(count for each in totals.values() for key, count in each.items() if key != "kills")


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
