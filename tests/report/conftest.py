import pytest

from tests.terminal import Terminal

CLUMSY = """
    import arena

    class Clumsy(arena.Agent):
        def choose(self, turn):
            print("looking for my weights")
            open(__file__ + ".weights")

    class Chatty(arena.Agent):
        def choose(self, turn):
            print("my secret plan")
            return turn.moves[0]
"""


@pytest.fixture(scope="session")
def cup(tmp_path_factory):
    """A terminal whose folder holds a small class's tournament, and its page as `cup.html`."""
    terminal = Terminal(tmp_path_factory.mktemp("cup"))
    terminal.write("the class/clumsy.py", CLUMSY)
    agents = "random", "alphabeta:compiled=false", "clumsy", "chatty"
    how = "--db", "arena.db", "--plugins", "the class"
    terminal("run", "tictactoe", *agents, "--rounds", 2, "--seed", 1, "--isolation", "none", *how)
    terminal("report", "--output", "cup.html", "--db", "arena.db")
    return terminal
