import importlib
import re
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

import arena
from arena.checks.rules import check_rules
from arena.kernel import ChanceKernelGame
from arena_agents.expectiminimax import Expectiminimax
from arena_agents.mcts import MCTS
from tests.searches import after, search


@pytest.fixture(scope="module")
def bust(tmp_path_factory):
    """The example in the manual."""
    manual = (Path(__file__).parents[2] / "docs" / "kernels.md").read_text("utf-8")
    folder = tmp_path_factory.mktemp("example")
    (folder / "bust.py").write_text(re.search(r"```python\n(# bust.py.*?)```", manual, re.S)[1])
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        game = importlib.import_module("bust").Bust
        game().prepare()
    return game


def best_mean(limit):
    """The payoff of best play, by dynamic programming."""

    @cache
    def mean(total):
        if total > limit:
            return Fraction(0)
        return max(Fraction(total), sum(mean(total + face) for face in (1, 2, 3, 4, 5, 6, 6)) / 7)

    return float(mean(0))


def test_the_manuals_example_plays_by_its_kernel(bust):
    game = bust(8)
    assert game.to_move(after(game, "roll")) == arena.CHANCE
    assert game.weights(after(game, "roll")) == [1, 1, 1, 1, 1, 2]
    assert game.payoffs(after(game, "roll 5 roll 2 stop")) == [7]
    assert game.payoffs(after(game, "roll 5 roll 4")) == [0]
    assert [each.problem for each in check_rules(game, "bust", 5, 0) if each.problem] == []


@pytest.mark.parametrize("limit", [1, 6, 21])
def test_expectiminimax_finds_the_exact_value_in_both_forms(bust, limit):
    compiled, plain = (search(Expectiminimax(compiled=each), bust(limit)) for each in (True, False))
    assert compiled == plain
    assert compiled[1].value == pytest.approx(best_mean(limit))


@pytest.mark.parametrize("limit", [1, 3, 21])
def test_mcts_is_equal_in_both_forms_and_proves_a_small_game(bust, limit):
    game = bust(limit)
    compiled, plain = (search(MCTS(compiled=each), game, nodes=2_000) for each in (True, False))
    assert compiled == plain
    assert limit > 1 or compiled[1].value == pytest.approx(best_mean(limit))


def test_a_chance_kernel_that_lacks_a_function_is_told_which():
    class Lawless(ChanceKernelGame):
        kernel = "arena_games.connect4.kernel"

        def start(self):
            return self.pack([])

    with pytest.raises(arena.ArenaError, match="must define is_over, payoff"):
        Lawless().prepare()
