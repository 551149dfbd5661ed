"""Runs the example that learns, and then measures the memory of exporting its games.

    python -m tests.benchmarks.learning

It exits with 1 unless the SPRT accepts a gain within five minutes, and an export of all the
matches needs at most a tenth more memory than one of the first tournament's.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.terminal import Terminal

EXAMPLE = Path(__file__).parents[2] / "plugins" / "examples" / "learning" / "learn.py"


def peak_of_export(terminal, *which):
    """In megabytes, on Linux."""
    process = terminal.start("export", *which, "--db", "learning.db", "--output", "games.npz")
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, process.stderr.read()
    return usage.ru_maxrss / 1024


def main(terminal):
    began = time.perf_counter()
    said = subprocess.check_output([sys.executable, EXAMPLE], cwd=terminal.folder, text=True)
    print(f"{said}{(seconds := time.perf_counter() - began):.0f} s", flush=True)
    counts = "SELECT sum(tournament_id = 1), count(*) FROM matches"
    ((few, many),) = terminal.sql(counts, "learning.db")
    small, large = peak_of_export(terminal, 1), peak_of_export(terminal)
    print(f"export: {small:.0f} MB for {few:,} matches, and {large:.0f} MB for {many:,}")
    return ": H1 " not in said or seconds > 300 or large > 1.1 * small


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Terminal(Path(folder))))
