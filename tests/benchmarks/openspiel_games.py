"""Puts every OpenSpiel game that loads with default parameters through `arena check`.

Each runs in a process of its own, which a native crash may end. Name games to check only those.
"""

import multiprocessing
import sys
from collections import defaultdict
from time import monotonic

import open_spiel.python.games  # noqa: F401  (It registers the games that are written in Python.)
import pyspiel

from arena import UsageError, check

PATIENCE = 140
# OpenSpiel takes seconds over each match of these, so they get two matches and not twenty.
SLOW = ("bridge", "yacht", "python_liars_poker", "python_pokerkit", "python_repeated_pokerkit")


def judge(name, pipe):
    terms = {"matches": 2} if name.startswith(SLOW) else {}
    try:
        faults = [each for each in check(f"openspiel:game={name}", **terms) if each.problem]
    except UsageError as error:
        pipe.send("refused: " + str(error).split(": ", 1)[1].rpartition(";")[0])
    else:
        problems = "; ".join(f"{each.check}: {each.problem}" for each in faults)
        pipe.send(f"FAILS {problems}" if faults else "passes")


def verdict(name):
    here, there = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=judge, args=(name, there))
    process.start()
    process.join(PATIENCE)
    process.kill()
    return here.recv() if here.poll() else f"FAILS to end (status {process.exitcode})"


if __name__ == "__main__":
    names = sorted(kind.short_name for kind in pyspiel.registered_games() if kind.default_loadable)
    groups = defaultdict(list)
    for name in sys.argv[1:] or names:
        began = monotonic()
        groups[found := verdict(name)].append(name)
        print(f"{name} ({monotonic() - began:.1f} s) {found}", file=sys.stderr, flush=True)
    for found, games in sorted(groups.items()):
        print(f"\n{len(games)} {found}\n  {' '.join(games)}")
