"""Tunes four level weights of an Othello evaluation, with start-up and the final test.

    python -m tests.benchmarks.tuning

It exits with 1 unless the gain is 200 Elo, at the low end of its interval, within two minutes.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.terminal import Terminal

AGENT = Path(__file__).parents[2] / "plugins" / "examples" / "weighted.py"
RANGES = ["corner=-10..30", "near_corner=-10..10", "edge=-10..10", "inner=-10..10"]
COMMAND = ["tune", "othello", "weighted", "--plugins", AGENT, *(f"--param={r}" for r in RANGES)]
COMMAND += ["--pairs", 400, "--nodes", 1_000, "--seed", 1, "--jobs", 2, "--format", "json"]


def main(terminal):
    began = time.perf_counter()
    (row,) = json.loads(terminal.start(*COMMAND, stderr=subprocess.DEVNULL).communicate()[0])
    seconds = time.perf_counter() - began
    print("{agent}: {elo:+.0f} Elo ({elo_low:+.0f} to {elo_high:+.0f})".format(**row))
    print(f"{row['pairs'] + row['test_pairs']} pairs in {seconds:.0f} s")
    return row["elo_low"] < 200 or seconds > 120


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Terminal(Path(folder))))
