import re
from random import Random

import pytest

import arena
from arena_agents.baselines import Random as RandomAgent
from arena_agents.expectiminimax import Expectiminimax
from arena_games.backgammon.game import Backgammon
from arena_games.pig import Pig, Race
from arena_games.tictactoe import TicTacToe
from arena_games.twenty48 import Twenty48
from tests.self_play import match_states, payoffs_in_every_seat, random_states


def search(game, state, budget=None, **options):
    turn = arena.Turn.at(game, state, budget)
    return Expectiminimax(**options).choose(turn), turn.stats


def decisions(game, seed):
    return [state for state in list(random_states(game, seed))[:-1] if game.to_move(state) >= 0]


class PigByScore(Pig):
    def evaluate(self, state, seat):
        return (state.scores[seat] - state.scores[1 - seat]) / 100


def race_of(peer):
    first, second, stake = map(int, re.findall(r"\d+", str(peer))[:3])
    return Race((first, second), peer.current_player(), stake)


def test_values_in_pig_are_those_of_openspiels_expectiminimax():
    pyspiel = pytest.importorskip("pyspiel")
    from open_spiel.python.algorithms.minimax import expectiminimax

    game, rng = PigByScore(goal=15), Random(0)
    peer = pyspiel.load_game("pig", {"winscore": 15}).new_initial_state()
    while not peer.is_terminal():
        if (seat := peer.current_player()) >= 0:
            state = race_of(peer)
            expected, _ = expectiminimax(
                peer, 4, lambda at, seat=seat: game.evaluate(race_of(at), seat), seat
            )
            assert search(game, state, depth=4)[1].value == pytest.approx(expected)
        peer.apply_action(rng.choice(peer.legal_actions()))


@pytest.mark.parametrize(
    ("game", "depth", "step"),
    [(Pig(goal=25), 4, 2), (Backgammon(), 2, 25)],
    ids=["pig", "backgammon"],
)
def test_star1_returns_the_unpruned_move_and_value_with_fewer_nodes(game, depth, step):
    saved = 0
    for state in decisions(game, 2)[::step]:
        move, pruned = search(game, state, depth=depth)
        same, full = search(game, state, depth=depth, star1=False)
        assert (move, pruned.value) == (same, pytest.approx(full.value))
        assert pruned.nodes <= full.nodes
        assert full.cutoffs == 0
        saved += full.nodes - pruned.nodes
    assert saved > 0


def test_the_table_saves_nodes_and_changes_no_value():
    game = Pig(goal=25)
    for state in decisions(game, 3)[:8]:
        _, recalled = search(game, state, depth=5)
        _, plain = search(game, state, depth=5, star1=False, table=False)
        assert recalled.value == pytest.approx(plain.value)
        assert recalled.table_hits > 0
        assert plain.table_hits is None


def test_without_chance_or_pruning_it_counts_the_whole_tree():
    # Tic-tac-toe has 1, 9, 72, 504 and 3,024 nodes at the first five depths.
    _, stats = search(TicTacToe(), "." * 9, depth=4, star1=False)
    assert (stats.nodes, stats.leaves, stats.depth, len(stats.pv)) == (3_610, 3_024, 4, 4)


def test_a_race_of_one_roll_is_worth_its_odds():
    # Of the 36 rolls, 17 bear off two checkers from the 4 point and the 3 point.
    game = Backgammon()
    _, stats = search(game, game.read_position("1:3 4:1,3:1 x 2-1"), arena.Budget(nodes=10**6))
    assert stats.value == pytest.approx(1 - 2 * 17 / 36)
    assert stats.depth == 3


def test_a_win_at_once_comes_before_a_later_one():
    assert search(TicTacToe(), "xo.ox....", depth=5)[0] == 9


def test_depth_comes_from_the_budget_and_the_option_ignores_the_nodes():
    game = Pig()
    assert search(game, game.start(), arena.Budget(depth=3))[1].depth == 3
    assert search(game, game.start(), arena.Budget(nodes=1), depth=4)[1].depth == 4


def test_an_unfinished_iteration_changes_nothing():
    game = Pig()
    state = game.read_position("10,30 0 17")
    move, cut = search(game, state, arena.Budget(nodes=700))
    same, whole = search(game, state, arena.Budget(depth=cut.depth))
    assert (move, cut.value, cut.nodes) == (same, whole.value, 700)


def test_it_beats_random_at_backgammon():
    means = payoffs_in_every_seat(Backgammon(), Expectiminimax(), RandomAgent(), range(5))
    assert min(means) >= 1


def test_it_builds_a_512_tile():
    states = match_states(Twenty48(), [Expectiminimax()])
    assert any(512 in state.tiles for state in states)
