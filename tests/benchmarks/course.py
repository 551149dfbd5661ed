"""Collecting and grading 200 quick agents against two references, beside those matches alone.

    python -m tests.benchmarks.course

It exits with 1 if that takes more than twice as long.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.course.test_course import agent, zipped
from tests.terminal import Terminal

RUBRIC = """
game = "tictactoe"
criteria = [
    { kind = "no_forfeit", points = 20 },
    { kind = "beats", opponent = "random", rounds = 2, points = 40 },
    { kind = "beats", opponent = "greedy", rounds = 2, points = 40 },
]
"""
ALONE = "run tictactoe random greedy --all --plugins class --gauntlet random --gauntlet greedy"


def seconds(terminal, command):
    began = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    assert terminal.start(*command.split(), **quiet).wait() == 0
    return time.perf_counter() - began


def main(terminal):
    bodies = (f"return turn.rng.choice(turn.moves[:{number + 1}])" for number in range(200))
    files = {f"student{n}_{n}_{n}_agent.py": agent(body) for n, body in enumerate(bodies)}
    (terminal.folder / "in.zip").write_bytes(zipped(files))
    terminal.write("rubric.toml", RUBRIC)
    collect = seconds(terminal, "collect in.zip --into class")
    grade = seconds(terminal, "grade rubric.toml --plugins class")
    alone = seconds(terminal, f"{ALONE} --rounds 2 --db alone.db")
    ratio = (collect + grade) / alone
    print(f"collect {collect:.1f} s, grade {grade:.1f} s, alone {alone:.1f} s: {ratio:.2f} times")
    return ratio > 2


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Terminal(Path(folder))))
