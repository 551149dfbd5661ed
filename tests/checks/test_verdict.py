"""`arena check` gives the verdict that a tournament would."""

import pytest

from tests.submissions import agent, hand_in

FOLDERS = {
    "two copies": ({"agent.py": agent("mine"), "agent (1).py": agent("mine")}, False),
    "a script beside it": ({"agent.py": agent("mine"), "train.py": "import arena; 1 / 0"}, True),
    "a helper named as a library": (
        {"agent.py": agent("mine", before="from click import WORD"), "click.py": "WORD = 1"},
        True,
    ),
}


@pytest.mark.parametrize(("files", "plays"), FOLDERS.values(), ids=FOLDERS)
def test_a_students_folder_is_loaded_as_a_tournament_loads_it(terminal, files, plays):
    for name, text in files.items():
        terminal.write(f"class/eve/{name}", text)
    terminal("check", "class/eve", "--game", "tictactoe", status=0 if plays else 1)
    terminal("run", "tictactoe", "random", "greedy", "--all", "--plugins", "class")
    assert terminal.sql("SELECT count(*) FROM entrants WHERE name = 'mine'") == [(plays,)]


def test_an_agent_that_fails_after_an_opening_fails_the_check(terminal):
    body = "assert self.moved or len(turn.history) < 2; self.moved = True; return turn.moves[0]"
    hand_in(terminal, "fresh", body, extra="moved = False")
    rows = terminal.rows("check", "class/fresh.py", "--game", "othello", status=1)
    assert "AssertionError" in rows[-1]["problem"]
