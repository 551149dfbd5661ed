"""The first `arena analyse chess pvs` on an empty cache, here and in another installation.

python -m tests.benchmarks.first_use OTHER_ENVIRONMENT/bin/arena
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

PAIRS = 3


def seconds(program):
    with tempfile.TemporaryDirectory() as cache:
        began = perf_counter()
        subprocess.run(
            [program, "analyse", "chess", "pvs"],
            env={**os.environ, "ARENA_CACHE": cache},
            cwd=cache,
            check=True,
            capture_output=True,
        )
        return perf_counter() - began


if __name__ == "__main__":
    programs = Path(sys.executable).with_name("arena"), Path(sys.argv[1]).absolute()
    pairs = [[seconds(program) for program in programs] for _ in range(PAIRS)]
    own, other = map(median, zip(*pairs, strict=True))
    print(f"first analyse chess pvs: {own:.1f} s, against {other:.1f} s: {own / other:.2f}")
