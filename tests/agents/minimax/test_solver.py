import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena_agents.minimax import Solver
from arena_games.chess import Chess
from arena_games.connect4 import ConnectFour
from arena_games.othello import Othello
from tests.reference import lines_of
from tests.searches import RandomGraphGame, after, brute_force, random_position, search


def assert_solves(game, state):
    payoff, plies = brute_force(game)(state)
    move, stats = search(Solver(), game, state)
    assert stats.value == (-payoff if game.to_move(state) else payoff)
    assert payoff == 0 or stats.ends_in == plies
    end = after(game, stats.pv, state)
    assert game.is_over(end)
    assert (game.payoffs(end)[0], move, len(stats.pv)) == (payoff, stats.pv[0], stats.ends_in)


@given(st.integers())
def test_plain_games_match_brute_force(seed):
    game = RandomGraphGame(seed, length=14)
    assert_solves(game, game.start())


@pytest.mark.parametrize(
    ("game", "plies"),
    [(ConnectFour(4, 4), 6), (ConnectFour(3, 5), 4), (Othello(), 53), (Othello("discs"), 53)],
)
def test_kernel_games_match_brute_force(game, plies):
    for seed in range(15):
        assert_solves(game, random_position(game, seed, plies))


@pytest.mark.parametrize(
    ("name", "step"), [("Test_L3_R1", 1), ("Test_L2_R1", 1), ("Test_L1_R1", 1), ("Test_L2_R2", 5)]
)
def test_pascal_pons_positions_get_their_exact_scores(name, step):
    game = ConnectFour()
    for columns, score in map(str.split, lines_of(name)[::step]):
        _, stats = search(Solver(), game, game.read_position(columns))
        winners_stones = (len(columns) + stats.ends_in + 1) // 2
        assert stats.value * (22 - winners_stones) == int(score)


def test_it_finds_a_mate_in_a_game_that_could_go_on_for_ever():
    game = Chess()
    # Morphy's problem: 1. Ra6 bxa6 2. b7 mate.
    move, stats = search(Solver(), game, game.read_position("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"))
    assert (game.move_text(move), stats.value, stats.ends_in) == ("a1a6", 1, 3)


def test_a_game_with_no_end_is_given_up():
    class Treadmill(RandomGraphGame):
        def play(self, state, move):
            return state

        def moves(self, state):
            return ["on"]

    move, stats = search(Solver(), Treadmill(1))
    assert (move, stats.value) == ("on", None)


def test_out_of_budget_it_claims_nothing():
    game = ConnectFour()
    move, stats = search(Solver(), game, nodes=5_000)
    assert (game.move_text(move), stats.nodes) == ("4", 5_000)
    assert (stats.value, stats.ends_in) == (None, None)


def test_another_thread_can_watch_the_nodes_and_end_the_search():
    game = ConnectFour()
    turn = arena.Turn.at(game, game.start(), arena.Budget(nodes=10**8))

    def watch():
        while (turn.stats.nodes or 0) < 10_000:
            pass
        turn.deadline = 0

    threading.Thread(target=watch, daemon=True).start()
    Solver().choose(turn)
    assert 10_000 <= turn.stats.nodes < 10**8


class Leaves(arena.Game):
    """The first seat picks a row, and the second a payoff from it. The value is 2."""

    ROWS = (3, 12, 1), (2, 4, -6), (14, 5, 2)

    def start(self):
        return ()

    def to_move(self, state):
        return len(state) % 2

    def moves(self, state):
        return [0, 1, 2]

    def play(self, state, move):
        return (*state, move)

    def is_over(self, state):
        return len(state) == 2

    def payoffs(self, state):
        payoff = self.ROWS[state[0]][state[1]]
        return payoff, -payoff


@pytest.mark.parametrize(("bound", "cause"), [(1, "outside"), (float("inf"), "infinite")])
def test_a_wrong_payoff_range_is_named_and_gives_no_wrong_value(bound, cause):
    game = Leaves()
    game.payoff_range = -bound, bound
    with pytest.raises(arena.ArenaError, match=cause):
        search(Solver(), game, ())
    game.payoff_range = -14, 14
    assert search(Solver(), game, ())[1].value == 2
