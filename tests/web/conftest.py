from contextlib import ExitStack, closing

import pytest

from arena.web.app import create_app
from arena.web.site import Settings, Site
from tests.terminal import Terminal

STUDENTS = """
    import arena

    class Alice(arena.Agent):
        def choose(self, turn):
            print("alice's <b>plan</b>")
            return turn.moves[{}]

    class Bobby(arena.Agent):
        def choose(self, turn):
            raise KeyError("bobby <script>alert(1)</script>")
"""
QUICK = "--isolation", "none", "--seed", 1, "--nodes", 30, "--db", "arena.db"


@pytest.fixture(scope="session")
def school(tmp_path_factory):
    """A terminal whose database has a tournament of each format. Alice's code changes once."""
    terminal = Terminal(tmp_path_factory.mktemp("school"))
    terminal.write("class/students.py", STUDENTS.format(0))
    how, field = (*QUICK, "--plugins", "class"), ("random", "alice", "bobby", "random")
    terminal("run", "tictactoe", *field, "--rounds", 3, "--name", "<i>Week 1</i>", *how)
    terminal("run", "tictactoe", *field, "--pairing", "swiss", "--rounds", 2, *how)
    terminal("run", "tictactoe", *field, "--pairing", "knockout", "--name", "Alice's cup", *how)
    terminal("sprt", "tictactoe", "random", "bobby", *how)
    terminal("ladder", "tictactoe", "random", "--name", "league", *how)
    terminal.write("class/students.py", STUDENTS.format(-1))
    terminal("ladder", "tictactoe", "--name", "league", *how)
    tuning = "--param", "exploration=0..5", "--pairs", 2, "--test-pairs", 2
    terminal("tune", "tictactoe", "mcts:compiled=false", *tuning, *QUICK)
    return terminal


@pytest.fixture
def serve():
    """Gives a client of the app, with no socket."""
    with ExitStack() as stack:

        def client(db, **flags):
            site = stack.enter_context(closing(Site(Settings(db, **flags))))
            return create_app(site).test_client()

        yield client
