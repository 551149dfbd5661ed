"""A ladder of 200 submissions: the first call, a call with no change, and one after five change.

    python -m tests.benchmarks.ladder

It exits with 1 unless they play 39,800 matches, none, and 1,970.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.submissions import hand_in
from tests.terminal import Terminal

CALLS = {"first": (200, 39_800), "no change": (0, 0), "five changed": (5, 1_970)}
"""How many submissions are handed in before each call, and how many matches it must play."""
COMMAND = ["ladder", "tictactoe", "--plugins", "class", "--name", "league", "--seed", 1]
COMMAND += ["--isolation", "none"]


def main(terminal):
    stored, seconds, is_met = 0, {}, True
    for call, (handed_in, expected) in CALLS.items():
        for student in range(handed_in):
            body = f"return turn.rng.choice(turn.moves[:{len(call)}])"
            hand_in(terminal, f"student{student}", body)
        began = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        is_met &= terminal.start(*COMMAND, **quiet).wait() == 0
        seconds[call] = time.perf_counter() - began
        played = terminal.sql("SELECT count(*) FROM matches")[0][0] - stored
        stored, is_met = stored + played, is_met and played == expected
        share = seconds[call] / seconds["first"]
        print(f"{call:14}{played:7,} matches{seconds[call]:7.1f} s{share:7.1%}", flush=True)
    return not is_met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Terminal(Path(folder))))
