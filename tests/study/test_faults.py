"""A faulty game is named as the cause, by the commands that run it with no referee."""

import pytest

import arena

GAME = """
    import arena, numpy
    class Pile:
        def __init__(self, left): self.left = left
    class Heap(Pile):
        def __eq__(self, other): return self.left == other.left
        def __hash__(self): return 0
    class Take(arena.Game):
        def start(self): return Heap(5)
        def to_move(self, state): return state.left % 2
        def moves(self, state): return [1, 2][: max(state.left, 0)]
        def play(self, state, move): return Heap(state.left - move)
        def is_over(self, state): return state.left <= 0
        def payoffs(self, state): return (1, -1)
        {}
"""


@pytest.mark.parametrize("command", [["perft", "--depth", 3], ["solve"]])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("def play(self, state, move): 1 / 0", "by zero (take.py, line 14)"),
        ("def start(self): 1 / 0", "by zero (take.py, line 14)"),
        ("def moves(self, state): pass", "what it returned caused TypeError"),
        ("def play(self, s, move): s.left -= move; return Heap(s.left)", "changed the state"),
    ],
)
def test_a_faulty_game_is_blamed(terminal, command, fault, cause):
    terminal.write("take.py", GAME.format(fault))
    error = terminal.error(*command, "take", "--plugins", "take.py", status=1)
    assert error.startswith("error: the game take failed: ") and "`arena check`" in error
    assert cause in error


def test_perft_does_not_count_a_dead_end_as_an_ending(terminal):
    file = terminal.write("take.py", GAME.format("def is_over(self, state): return False"))
    with pytest.raises(arena.ArenaError, match="moves gave none"):
        arena.perft("take", 4, plugins=[file])


@pytest.mark.parametrize(
    ("state", "way_out"),
    [
        ("Pile(5)", "define __eq__"),
        ("(Pile(5), 0)", "define __eq__"),
        ("numpy.zeros(3)", "use tuples for arrays"),
    ],
)
def test_a_state_with_no_equality_is_not_taken_for_luck(terminal, state, way_out):
    terminal.write("take.py", GAME.format(f"def start(self): return {state}"))
    printed = " ".join(terminal("check", "take.py", status=1).stdout.split())
    assert way_out in printed and "luck" not in printed
