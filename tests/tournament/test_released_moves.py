"""A seeded tournament has the moves and results that it had in the first release.

The digests come from that release, and not from this code. Install it in an environment of its own,
and `python -m tests.tournament.test_released_moves THAT_ENVIRONMENT/bin/arena` prints them: it runs
each command there, and hashes the stored rows as the test does.
"""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.submissions import played
from tests.terminal import Terminal

TERMS = "--seed 12 --nodes 60 --isolation none"
COMMANDS = {
    "deterministic": "run tictactoe random greedy minimax alphabeta mcts --rounds 2",
    "compiled": "run connect4 random alphabeta pvs mcts --rounds 2",
    "chance": "run pig:goal=20 random expectiminimax mcts --rounds 2",
    "hidden": "run leduc random ismcts --rounds 4",
    "simultaneous": "run rps:rounds=5 random best_response ismcts --rounds 2",
    "continuous": "run cournot:rounds=3 random best_response --rounds 2",
    "general-sum": "run dilemma:rounds=8,noise=0.1 random tit_for_tat pavlov --rounds 2",
    "solo": "run 2048 random expectiminimax --max-plies 40 --rounds 2",
    "three seats": "run pig:players=3,goal=10 random greedy maxn mcts --rounds 1",
    "gauntlet": "run tictactoe random greedy mcts --gauntlet greedy --opening-plies 2 --rounds 3",
    "sample": "run tictactoe random random greedy mcts minimax --sample 4 --rounds 3",
    "sprt": "sprt tictactoe greedy random --elo1 100",
}
DIGESTS = {
    "deterministic": "c788ca49d330ffd2",
    "compiled": "dbf83738058a86ed",
    "chance": "5b4f45308267f74e",
    "hidden": "a8784543c92f37c3",
    "simultaneous": "cbf3f283d9683e37",
    "continuous": "ce7f681e5b212ed3",
    "general-sum": "13b9a3f127ed4867",
    "solo": "6367471b5e8f20d9",
    "three seats": "02d41302d473f99c",
    "gauntlet": "f441a69a94f41e33",
    "sample": "53a912add98a52ed",
    "sprt": "3ee2ec6e1da14476",
}


def words_of(kind):
    return f"{COMMANDS[kind]} {TERMS}".split()


def digest(terminal):
    """Of each move with its node count, and each result, in the order of the schedule."""
    return hashlib.sha256(repr(played(terminal, 1)).encode()).hexdigest()[:16]


@pytest.mark.parametrize("kind", COMMANDS)
def test_a_seeded_tournament_has_the_first_releases_moves(terminal, kind):
    terminal(*words_of(kind))
    assert terminal.sql("SELECT count(forfeit) FROM results") == [(0,)]
    assert digest(terminal) == DIGESTS[kind]


if __name__ == "__main__":
    for kind in COMMANDS:
        with tempfile.TemporaryDirectory() as folder:
            command = [Path(sys.argv[1]).absolute(), *words_of(kind), "--db", "arena.db"]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            print(f'    "{kind}": "{digest(Terminal(Path(folder)))}",')
