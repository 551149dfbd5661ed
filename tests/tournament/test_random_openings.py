from itertools import islice
from random import Random

import pytest

from arena.match.steps import reach
from arena.tournament.random_openings import random_openings
from arena_games.tictactoe import TicTacToe


# Distinct tic-tac-toe positions after so many plies: 9, 9 * 8, and C(9, 2) * 7.
@pytest.mark.parametrize(("plies", "positions"), [(1, 9), (2, 72), (3, 252)])
@pytest.mark.parametrize("seed", range(2))
def test_no_opening_comes_again_while_a_fresh_one_remains(plies, positions, seed):
    game = TicTacToe()
    openings = islice(random_openings(game, plies, Random(seed)), 2 * positions)
    states = [reach(game, opening)[0] for opening in openings]
    assert len(set(states[:positions])) == len(set(states[positions:])) == positions


def test_an_opening_never_ends_the_game():
    game = TicTacToe()
    for opening in islice(random_openings(game, 8, Random(0)), 300):
        assert not game.is_over(reach(game, opening)[0])
