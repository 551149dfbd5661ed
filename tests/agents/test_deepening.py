"""What holds for every search, and for the compiled forms against the Python ones."""

from dataclasses import replace

import pytest

import arena
from arena_agents import PVS, AlphaBeta, Minimax
from arena_agents.baselines import Greedy
from arena_agents.expectiminimax import Expectiminimax, Maxn
from arena_agents.mcts import MCTS
from arena_agents.minimax import Solver
from arena_games.checkers import Checkers
from arena_games.chess import Chess
from arena_games.connect4 import ConnectFour
from arena_games.othello import Othello
from arena_games.tictactoe import TicTacToe
from tests.searches import after, random_position, search

KERNEL_GAMES = {
    "connect4": (ConnectFour(), 40),
    "connect4 4x5": (ConnectFour(4, 5), 20),
    "othello": (Othello(), 64),
    "othello by discs": (Othello(scoring="discs"), 64),
    "checkers": (Checkers(), 120),
    "chess": (Chess(), 250),
}
SWITCHES = [
    {},
    {"ordering": True},
    {"quiescence": True},
    {"ordering": True, "quiescence": True, "mate_distance": False},
]


def both_forms(agent, options, game, state, nodes):
    results = [
        search(agent(**options, compiled=c), game, state, nodes=nodes) for c in (True, False)
    ]
    return [(move, replace(stats, pv=list(stats.pv or ()))) for move, stats in results]


@pytest.mark.parametrize("name", KERNEL_GAMES)
def test_compiled_and_python_searches_agree_in_every_figure(name):
    game, length = KERNEL_GAMES[name]
    assert AlphaBeta().runs_on_kernel(game)
    for seed in range(40):
        state = random_position(game, seed, length * seed // 36)
        agent = AlphaBeta if seed % 5 else Minimax
        fast, plain = both_forms(agent, SWITCHES[seed % 4], game, state, nodes=2_000)
        assert fast == plain


def test_compiled_and_python_searches_see_the_same_repetition():
    game = Chess()
    lost = game.read_position("k7/8/8/8/8/q7/8/6K1 b - - 0 1")
    state = after(game, "Kb8 Kh1 Ka8 Kg1 Kb8 Kh1 Ka8", lost)
    for depth in (1, 4):
        fast, plain = both_forms(AlphaBeta, {"depth": depth}, game, state, nodes=None)
        assert fast == plain
        assert fast[1].value == 0


@pytest.mark.parametrize("game", [ConnectFour(), TicTacToe()], ids=lambda game: game.name)
@pytest.mark.parametrize("agent", [Greedy, Minimax, AlphaBeta, PVS, Solver, MCTS])
@pytest.mark.parametrize("budget", [{"nodes": 1}, {"nodes": 2}, {"nodes": 50}, {"seconds": 0}])
def test_any_budget_gives_a_legal_move_and_is_kept(game, agent, budget):
    move, stats = search(agent(), game, **budget)
    assert move in game.moves(game.start())
    assert (stats.nodes or 0) <= budget.get("nodes", 1)


@pytest.mark.parametrize("agent", [Minimax, AlphaBeta, PVS])
def test_an_unfinished_iteration_is_not_trusted(agent):
    game = ConnectFour()
    for nodes in range(20, 3_000, 97):
        state = random_position(game, nodes, 8)
        move, stats = search(agent(), game, state, nodes=nodes)
        if stats.depth:
            same_move, finished = search(agent(), game, state, depth=stats.depth)
            assert (move, stats.value, stats.pv) == (same_move, finished.value, finished.pv)


@pytest.mark.parametrize("agent", [Minimax, AlphaBeta, PVS])
def test_with_no_finished_iteration_the_minimax_family_plays_by_priority(agent):
    move, stats = search(agent(), TicTacToe(), nodes=3)
    assert (move, stats.depth, stats.value, stats.pv) == (5, 0, None, None)  # The centre.


@pytest.mark.parametrize("agent", [Expectiminimax, Maxn])
def test_with_no_finished_iteration_the_expectiminimax_family_plays_the_best_so_far(agent):
    # Three nodes are the root and moves 1 and 2. The corner lies on three lines, the edge on two.
    move, stats = search(agent(), TicTacToe(), nodes=3)
    assert (move, stats.depth, stats.value, stats.pv) == (1, 0, 0.3, [1])


@pytest.mark.parametrize("agent", [Expectiminimax, Maxn])
def test_chance_that_may_never_stop_rolling_still_gives_a_move(agent):
    class Rerolls(TicTacToe):
        chance = True

        def to_move(self, state):
            return 0 if state == self.start() else arena.CHANCE

        def play(self, state, move):
            return "x........"

        def is_over(self, state):
            return False

    move, stats = search(agent(depth=2), Rerolls())
    assert (move, stats.depth) == (1, 0)


@pytest.mark.parametrize("game", [ConnectFour(), TicTacToe()], ids=lambda game: game.name)
def test_a_subclass_keeps_its_own_attributes_and_needs_no_super_init(game):
    names = ["evaluation", "_evaluation", "_evaluate", "_compiled_search", "_deepening", "deepen"]

    class Mine(AlphaBeta):
        def __init__(self):
            for name in names:
                setattr(self, name, "mine")

    mine = Mine()
    assert search(mine, game, nodes=500) == search(AlphaBeta(), game, nodes=500)
    assert {getattr(mine, name) for name in names} == {"mine"}


def test_an_overriding_search_is_called_even_in_a_game_with_a_kernel():
    paths = []

    class Mine(Minimax):
        def search(self, state, depth, path):
            paths.append(path)
            return super().search(state, depth, path)

    search(Mine(depth=2), ConnectFour())
    assert len(paths) == 1 + 7 + 7 * 7


@pytest.mark.parametrize("agent", [Minimax, AlphaBeta, PVS])
def test_a_fixed_depth_ignores_the_node_budget_but_not_the_clock(agent):
    game = ConnectFour()
    assert search(agent(depth=5), game, nodes=10)[1].depth == 5
    move, stats = search(agent(depth=40), game, seconds=0.01)
    assert move in game.moves(game.start())
    assert stats.depth < 40


@pytest.mark.parametrize("depth", [0, arena.MAX_DEPTH + 1])
def test_a_depth_out_of_range_is_refused(depth):
    with pytest.raises(ValueError, match="depth runs from 1 to 100"):
        AlphaBeta(depth=depth)


@pytest.mark.parametrize(
    ("game", "position", "blunder"),
    [
        (Chess(), "4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1", "d1d5"),
        (Checkers(), "B:W21,22,23,24,26,27,28,29,30,31,32:B1,2,3,5,6,7,9,11,12,14,16", "16-19"),
    ],
    ids=["chess", "checkers"],
)
def test_quiescence_sees_the_recapture_beyond_the_horizon(game, position, blunder):
    def captures(state):
        return [
            move for move in game.moves(state) if pieces(game.play(state, move)) < pieces(state)
        ]

    def pieces(state):
        return sum(cell.isalpha() for row in game.board(state) for cell in row)

    state = game.read_position(position)
    assert game.move_text(search(AlphaBeta(depth=1), game, state)[0]) == blunder
    assert captures(after(game, blunder, state))
    for agent in (AlphaBeta(depth=1, quiescence=True), PVS(depth=1)):
        assert not captures(game.play(state, search(agent, game, state)[0]))


def test_greedy_takes_a_win_and_otherwise_the_best_evaluation():
    game = TicTacToe()
    assert search(Greedy(), game, "x........")[0] == 5
    move, stats = search(Greedy(), game, "xx.o..o..")
    assert (move, stats.value, stats.nodes, stats.leaves) == (3, 1, 6, 5)
