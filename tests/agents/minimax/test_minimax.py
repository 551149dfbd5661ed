"""Minimax and alpha-beta in their Python form."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena_agents import AlphaBeta, Minimax
from arena_games.connect4 import ConnectFour
from arena_games.tictactoe import TicTacToe
from arena_games.tree import Tree
from tests.searches import RandomGraphGame, after, brute_force, search

TICTACTOE = TicTacToe()


def tictactoe_positions():
    found, waiting = set(), [TICTACTOE.start()]
    while waiting:
        if (state := waiting.pop()) not in found:
            found.add(state)
            if not TICTACTOE.is_over(state):
                waiting += [TICTACTOE.play(state, move) for move in TICTACTOE.moves(state)]
    assert len(found) == 5_478
    return sorted(state for state in found if not TICTACTOE.is_over(state))


def test_alphabeta_carries_alpha_between_root_moves():
    # Counted with OpenSpiel's minimax.py.
    _, stats = search(AlphaBeta(depth=9, mate_distance=False), TICTACTOE, nodes=10)
    assert (stats.nodes, stats.leaves, stats.value, stats.depth) == (18_297, 7_330, 0, 9)


class RememberingMinimax(Minimax):
    """Searches a subtree once for each distance from the root, which fixes all that it finds."""

    def __init__(self):
        self.depth, self.found = 9, {}

    def search(self, state, depth, path):
        if (state, depth) not in self.found:
            value, line = super().search(state, depth, path)
            self.found[state, depth] = value, line[len(path) :]
        value, rest = self.found[state, depth]
        return value, (*path, *rest)


@pytest.mark.slow
def test_both_play_every_tictactoe_position_perfectly_and_take_the_quickest_win():
    solve, remembering = brute_force(TICTACTOE), RememberingMinimax()
    for state in tictactoe_positions():
        minimax = Minimax(depth=9) if state == TICTACTOE.start() else remembering
        move, stats = search(minimax, TICTACTOE, state)
        same_move, pruned = search(AlphaBeta(depth=9), TICTACTOE, state)
        payoff, plies = solve(state)
        assert stats.value == (-payoff if TICTACTOE.to_move(state) else payoff)
        assert solve(TICTACTOE.play(state, move)) == (payoff, plies - 1)
        assert (same_move, pruned.value, pruned.pv) == (move, stats.value, stats.pv)
        assert pruned.ends_in == stats.ends_in == plies
        if state == TICTACTOE.start():
            assert (stats.nodes, stats.leaves) == (549_946, 255_168)  # OpenSpiel's counts


def test_without_mate_distance_a_later_win_is_as_good():
    state = "xo..x..o."  # 9 wins at once, and 3 a turn later.
    assert search(AlphaBeta(depth=9), TICTACTOE, state)[0] == 9
    assert search(AlphaBeta(depth=9, mate_distance=False), TICTACTOE, state)[0] == 3


@pytest.mark.parametrize(("b", "d"), [(2, 6), (3, 5), (4, 4), (5, 3), (10, 2), (7, 1)])
def test_leaves_run_from_knuth_and_moores_minimum_to_all(b, d):
    def leaves(agent, order):
        return search(agent, Tree(b, d, order))[1].leaves

    fewest = b ** math.ceil(d / 2) + b ** (d // 2) - 1
    assert leaves(AlphaBeta(d), "best") == leaves(AlphaBeta(d, ordering=True), "worst") == fewest
    assert leaves(Minimax(d), "best") == leaves(AlphaBeta(d), "worst") == b**d


@given(st.integers(), st.sampled_from([Minimax, AlphaBeta]), st.booleans(), st.booleans())
def test_with_passes_and_extra_turns_the_path_reaches_the_true_value(seed, agent, order, quiesce):
    game = RandomGraphGame(seed)
    payoff, plies = brute_force(game)(game.start())
    move, stats = search(agent(ordering=order, quiescence=quiesce), game)
    end, seat = after(game, stats.pv), game.to_move(game.start())
    assert stats.value == game.payoffs(end)[seat] == (-payoff if seat else payoff)
    assert game.is_over(end)
    assert move == stats.pv[0]
    assert payoff == 0 or stats.ends_in == plies


@pytest.mark.parametrize("agent", [Minimax, AlphaBeta])
def test_the_evaluation_is_the_movers_in_either_seat(agent):
    for state in (".........", "x........"):
        move, stats = search(agent(depth=1), TICTACTOE, state)
        assert move == 5
        assert stats.value == TICTACTOE.evaluate(TICTACTOE.play(state, 5), state.count("x"))


def test_an_overriding_evaluation_is_used_and_ranks_below_a_win():
    class Leftist(AlphaBeta):
        def __init__(self):
            self.depth = 1

        def evaluate(self, state, seat):
            return 1e12 * sum(row[0] == "xo"[seat] for row in self.game.board(state))

    game = ConnectFour()
    assert game.move_text(search(Leftist(), game)[0]) == "1"
    move, stats = search(Leftist(), game, game.read_position("767676"))
    assert (game.move_text(move), stats.value, stats.ends_in) == ("7", 1, 1)


def test_the_trace_shows_the_textbook_exercises_cutoff():
    game = Tree(leaves="3/12/8/2/4/6/14/5/2")
    turn = arena.Turn.at(game, game.start())
    turn.trace = arena.Trace()
    assert AlphaBeta(depth=2).choose(turn) == 1
    assert (turn.stats.value, turn.stats.leaves, turn.stats.cutoffs) == (3, 7, 1)
    assert ("enter", "2", False, 3, math.inf) in turn.trace.events
    assert ("leave", 2, ("2", "3")) in turn.trace.events
    assert len(turn.trace.events) == 2 * turn.stats.nodes
