import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.kernel import MAX_SCORE, compiled, ending
from arena_agents import PVS, AlphaBeta
from arena_agents.compiled.transposition import new_table
from arena_games.checkers import Checkers
from arena_games.chess import Chess
from arena_games.connect4 import ConnectFour
from arena_games.tictactoe import TicTacToe
from tests.kernel.functions import kept
from tests.searches import RandomGraphGame, after, brute_force, random_position, search

SAFE_SWITCHES = ["scout", "table", "table_ordering", "ordering", "killers", "history"]
switches = st.fixed_dictionaries({name: st.booleans() for name in SAFE_SWITCHES})


@given(st.integers(), st.integers(0, 30), switches, st.booleans())
def test_no_switch_changes_alphabetas_value_on_connect4(seed, plies, options, quiescence):
    game = ConnectFour()
    state = random_position(game, seed, plies)
    move, stats = search(PVS(depth=6, quiescence=quiescence, **options), game, state)
    _, plain = search(AlphaBeta(quiescence=quiescence), game, state, depth=6)
    assert stats.value == plain.value or quiescence
    assert move == stats.pv[0]
    end, seat = after(game, stats.pv, state), game.to_move(state)
    assert stats.value == (
        game.payoffs(end)[seat] if game.is_over(end) else game.evaluate(end, seat)
    )


@given(st.integers(), switches)
def test_a_plain_game_gets_its_true_value_and_distance_through_transpositions(seed, options):
    game = RandomGraphGame(seed, length=12)
    payoff, plies = brute_force(game)(game.start())
    _, stats = search(PVS(**options), game)
    assert game.payoffs(after(game, stats.pv))[0] == payoff
    assert stats.value == (-payoff if game.to_move(game.start()) else payoff)
    assert payoff == 0 or stats.ends_in == plies


@pytest.mark.parametrize("switch", [*SAFE_SWITCHES, "null_move", "reductions", "futility"])
def test_each_switch_saves_nodes(switch):
    # Killers and history do one job, which chess's own hints do too; so try each alone in checkers.
    rival = {"killers": {"history": False}, "history": {"killers": False}}.get(switch, {})
    game = Checkers() if rival else Chess()
    states = [random_position(game, seed, 10) for seed in range(6)]

    def nodes(**options):
        return sum(search(PVS(7, **rival, **options), game, s)[1].nodes for s in states)

    assert nodes() < nodes(**{switch: False})


def test_it_reports_its_further_figures():
    _, stats = search(PVS(depth=6), Chess())
    assert stats.selective_depth > stats.depth == 6
    assert 0 < stats.quiescence_nodes < stats.nodes
    assert 0 < stats.table_hits < stats.nodes
    assert stats.cutoffs <= stats.nodes - stats.leaves
    _, bare = search(PVS(depth=4, table=False, quiescence=False, extensions=False), Chess())
    assert (bare.table_hits, bare.quiescence_nodes, bare.selective_depth) == (0, 0, 4)


def test_a_kept_table_counts_a_win_down_ply_by_ply():
    game, agents = Chess(), (PVS(), PVS())
    state = game.read_position("8/8/8/8/8/2k5/8/K2Q4 w - - 0 1")
    promised = []
    while not game.is_over(state):
        move, stats = search(agents[game.to_move(state)], game, state, nodes=150_000)
        promised.append(stats.ends_in)
        state = game.play(state, move)
    assert game.payoffs(state) == (1, -1)
    assert promised[-7:] == [7, 6, 5, 4, 3, 2, 1]


def test_it_sees_repetitions_from_the_match_and_does_not_keep_them_as_values():
    game, agent = Chess(), PVS(depth=5)
    lost = game.read_position("k7/8/8/8/8/q7/8/6K1 b - - 0 1")
    twice = after(game, "Kb8 Kh1 Ka8 Kg1 Kb8 Kh1 Ka8", lost)
    move, stats = search(agent, game, twice)
    assert (game.move_text(move), stats.value) == ("h1g1", 0)
    assert search(agent, game, game.read_position(game.position_text(twice)))[1].value < -0.5


def test_a_full_table_still_gives_legal_paths_and_repeats_exactly():
    game = Chess()
    first, second = (search(PVS(table_mb=1), game, nodes=600_000)[1] for _ in range(2))
    assert first == second
    after(game, " ".join(map(game.move_text, first.pv)))


def test_the_table_grows_to_its_bound_and_adjusts_a_wins_distance():
    win = ending(1, 100)
    assert win > MAX_SCORE
    assert compiled(kept)(new_table(1), 10_000, win) > 9_500
    assert 60_000 < compiled(kept)(new_table(1), 500_000, win) <= 2**20 // 16


def test_an_overriding_evaluation_is_used_and_its_errors_come_through():
    class Cornered(PVS):
        def evaluate(self, state, seat):
            return 20 * (state[8] == "xo"[seat]) / state.count("x")

    assert search(Cornered(depth=2), TicTacToe())[:1] == (9,)
    assert search(Cornered(depth=1), TicTacToe(), "xx.oo....")[0] == 3

    class Broken(PVS):
        def evaluate(self, state, seat):
            raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        search(Broken(), ConnectFour())


@pytest.mark.parametrize("options", [{"deepening": False}, {"table_mb": 0}, {"table_mb": 10**9}])
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        PVS(**options)


@pytest.mark.parametrize(
    "position",
    [
        "4NK1k/6p1/7n/8/8/8/7R/8 w - - 0 1",
        "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1",
        "kb3Q2/2p5/3K4/8/8/8/8/8 w - - 0 1",
        "k1n5/2K5/8/8/N2N4/8/8/8 w - - 0 1",
        "k1K5/bp6/8/8/8/1B6/8/3R4 w - - 0 1",
        "2k5/8/n2K4/1Q6/8/8/8/8 w - - 0 1",
    ],
)
def test_it_finds_a_mate_in_two_by_zugzwang_within_its_default_budget(position):
    game = Chess()
    state = game.read_position(position)
    assert search(AlphaBeta(depth=3), game, state)[1].ends_in == 3
    _, stats = search(PVS(), game, state, nodes=game.default_nodes)
    assert (stats.value, stats.ends_in) == (1, 3)
