"""The bundled searches' node rates, here and in another installation.

python -m tests.benchmarks.bundled_rates OTHER_ENVIRONMENT/bin/python
"""

import subprocess
import sys
import tempfile

ROWS = [
    (game, agent) for game in ("connect4", "othello", "chess") for agent in ("alphabeta", "pvs")
]
SCRIPT = f"""
import arena
for game, agent in {ROWS}:
    runs = [arena.analyse(game, agent, limits=arena.Limits(nodes=400_000)) for _ in range(3)]
    print(max(run["nodes"] / run["seconds"] for run in runs))
"""


def rates(python):
    with tempfile.TemporaryDirectory() as folder:
        output = subprocess.check_output([python, "-c", SCRIPT], cwd=folder)
    return map(float, output.split())


if __name__ == "__main__":
    for row, own, other in zip(ROWS, rates(sys.executable), rates(sys.argv[1]), strict=True):
        print(f"{' '.join(row):<20}{own:>12,.0f}{other:>12,.0f}{own / other:>7.2f}")
