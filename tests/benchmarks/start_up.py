"""How long small commands take, here and in another installation, run by turns.

python -m tests.benchmarks.start_up OTHER_ENVIRONMENT/bin/arena
"""

import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path
from statistics import median
from time import perf_counter

PAIRS = 21
TOURNAMENTS = (
    "run kuhn random ismcts --rounds 60 --name by-payoff",
    "run connect4 random greedy minimax alphabeta --rounds 10 --name by-elo",
)


def seconds(program, command, folder):
    began = perf_counter()
    subprocess.run([program, *command.split()], cwd=folder, check=True, capture_output=True)
    return perf_counter() - began


if __name__ == "__main__":
    programs = Path(sys.executable).with_name("arena"), Path(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as here, tempfile.TemporaryDirectory() as there:
        sides = list(zip(programs, (here, there), strict=True))
        for (program, folder), command in product(sides, TOURNAMENTS):
            seconds(program, command, folder)
        for command in ("--help", "standings by-elo", "standings by-payoff"):
            pairs = [[seconds(each, command, at) for each, at in sides] for _ in range(PAIRS)]
            own, other = map(median, zip(*pairs, strict=True))
            print(f"arena {command}: {own:.3f} s, against {other:.3f} s: {own / other:.2f}")
