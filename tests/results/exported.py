"""A database with awkward names, a forfeit and a set position, for the tests of export."""

import arena
from arena.executors.local import in_process
from tests.terminal import Terminal

NAMES = ['=HYPERLINK("x")', "-2+3", "@é \\ {a}"]
FEN = "4k3/P7/8/8/8/8/8/R3K2R b KQ - 0 30"
CRASH = "import arena\nclass Crash(arena.Agent):\n    def choose(self, turn): 1 / 0"


def play_three_tournaments(folder):
    """Tic-tac-toe, chess with a forfeit, and chess from a position."""
    terminal = Terminal(folder)
    agents = [arena.Entrant("greedy", name=name) for name in NAMES]
    terms = {"seed": 1, "isolation": "none", "limits": arena.Limits(nodes=200)}
    terms |= {"plugins": [terminal.write("crash.py", CRASH)]}
    for plan in (
        arena.Plan("tictactoe", [arena.Entrant("random", name=n) for n in NAMES], **terms),
        arena.Plan("chess", [*agents[::2], "alphabeta", "crash"], name='the "open"', **terms),
        arena.Plan("chess", agents[:2], openings=[FEN], max_plies=9, **terms),
    ):
        with in_process():
            arena.run(plan, db=terminal.folder / "arena.db")
    return terminal


def export(terminal, *words):
    return terminal("export", *words, "--db", "arena.db").stdout
