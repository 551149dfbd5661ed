import importlib
import pickle
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena_agents import PVS, AlphaBeta
from arena_agents.mcts import MCTS
from arena_agents.minimax import Solver
from arena_games.chess import Chess
from arena_games.connect4 import ConnectFour
from tests.levels import not_on_windows
from tests.searches import after, brute_force, search


@pytest.fixture(scope="module")
def matches(tmp_path_factory):
    """The example in the manual."""
    manual = (Path(__file__).parents[2] / "docs" / "kernels.md").read_text("utf-8")
    folder = tmp_path_factory.mktemp("example")
    (folder / "matches.py").write_text(re.search(r"```python\n(.*?)```", manual, re.S)[1])
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setenv("ARENA_CACHE", str(folder))
        game = importlib.import_module("matches").Matches
        game().prepare()
    return game


def test_the_manuals_example_gives_an_extra_turn(matches):
    game = matches(21)
    assert [game.to_move(after(game, move)) for move in "123"] == [0, 1, 1]
    assert game.draw(after(game, "3")) == "|" * 18
    assert game.payoffs(after(matches(3), "3")) == (1, -1)


@pytest.mark.parametrize("heap", range(1, 14))
def test_every_compiled_search_solves_the_example_despite_its_extra_turns(matches, heap):
    game = matches(heap)
    payoff, plies = brute_force(game)(game.start())
    for agent in (AlphaBeta(), PVS(), Solver()):
        _, stats = search(agent, game)
        assert (stats.value, stats.ends_in) == (payoff, plies)
    assert search(MCTS(), game, nodes=100_000)[1].value == payoff


def test_a_kernel_that_lacks_a_function_is_told_which():
    class Lawless(ConnectFour):
        kernel = "arena_games.tree"

    with pytest.raises(arena.ArenaError, match="must define WORDS, moves, play, outcome"):
        Lawless().prepare()


def test_a_game_and_its_states_survive_pickling():
    game = ConnectFour()
    state = after(game, "4 4")
    copy, same = pickle.loads(pickle.dumps((game, state)))
    assert {after(copy, "5", same)} == {after(game, "4 4 5")}


def test_a_game_that_overrides_its_kernel_is_searched_by_its_own_rules():
    class Misere(ConnectFour):
        def payoffs(self, state):
            return super().payoffs(state)[::-1]

    game = Misere()
    for agent in (AlphaBeta(depth=2), PVS(depth=2)):
        assert game.move_text(search(agent, game, game.read_position("121212"))[0]) != "1"


def test_constructing_a_game_and_the_agents_loads_nothing_heavy():
    program = (
        "import sys, arena_agents, arena_games\n"
        "arena_games.ConnectFour().traits, arena_agents.PVS(), arena_agents.AlphaBeta()\n"
        "print({'numba', 'numpy', 'llvmlite'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


@pytest.mark.parametrize(
    "endless",
    [
        lambda game: game.perft(game.start(), 20),
        lambda game: search(AlphaBeta(depth=30), game),
        lambda game: search(PVS(), game),
        lambda game: search(Solver(), game),
        lambda game: search(MCTS(), game, nodes=10**12),
    ],
    ids=["perft", "alphabeta", "pvs", "solver", "mcts"],
)
@not_on_windows("timer of processor time")
def test_a_signal_interrupts_compiled_code(endless):
    game = Chess()
    for each in (AlphaBeta(), PVS(), Solver(), MCTS()):
        each.prepare(game)
    game.prepare()
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
            endless(game)
    finally:
        signal.signal(signal.SIGVTALRM, previous)
