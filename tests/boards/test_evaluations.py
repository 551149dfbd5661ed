import subprocess
import sys

import numpy as np
import pytest

import arena
from arena.kernel import BoardEvaluation
from arena_agents import PVS, AlphaBeta, Minimax
from arena_agents.baselines import Greedy
from arena_agents.expectiminimax import Expectiminimax, Maxn
from arena_games import arena_games
from tests.boards import tutorials
from tests.boards.evaluations import STYLES, Corners, Frontier, Table
from tests.boards.searching import after, found

GAMES = {cls.name: cls for cls in arena_games()}
MARKS = {
    "tictactoe": {"x": 1, "o": -1},
    "connect4": {"x": 1, "o": -1},
    "othello": {"X": 1, "O": -1},
    "checkers": {"b": 1, "B": 2, "w": -1, "W": -2},
    "chess": {mark: at for at, mark in enumerate("kqrbnp.PNBRQK", -6)},
    "2048": {str(2**rank): 2**rank for rank in range(1, 12)},
}


def tilted(self, board, player):
    """It judges the seats differently, and no two cells alike."""
    rows, columns = board.shape
    total = sum(board[r, c] * (0.1 * r - c % 3) for r in range(rows) for c in range(columns))
    return player * total + self.game.mobility(board, player) * (player + 2)


def with_evaluation(search, function=tilted, **options):
    return type("Mine", (search,), {"evaluate_board": function})(**options)


@pytest.mark.parametrize("name", MARKS)
def test_cells_are_the_board_and_mobility_counts_the_moves(name):
    game = GAMES[name]()
    for plies in range(2, 70, 3):
        state = after(game, plies, seed=plies)
        cells = game.cells(state)
        assert cells.dtype == np.int64
        assert cells.tolist() == [[MARKS[name].get(c, 0) for c in row] for row in game.board(state)]
        if (seat := game.to_move(state)) != arena.CHANCE:
            texts = [game.move_text(move) for move in game.moves(state)]
            has_rights = name == "chess" and game.position_text(state).split()[2:4] != ["-", "-"]
            missing = len(texts) - texts.count("pass") - game.mobility(cells, 1 - 2 * seat)
            assert missing == 0 or (has_rights and 0 <= missing <= 2)


@pytest.mark.parametrize("cls", [*STYLES, *tutorials.EVALUATIONS])
@pytest.mark.slow
def test_a_style_compiles_and_equals_its_python_form(cls, caplog):
    game, agent = GAMES[cls.games[0]](), cls()
    agent.game = game
    compiled = BoardEvaluation(agent, game)
    assert caplog.messages == []
    for plies in (1, 4, 7, 12, 25, 53):
        state, seat = after(game, plies, seed=plies), plies % 2
        board = game.cells(state)
        assert compiled.program.attempt("score_of_board", board.ctypes.data, 1) is not None
        expected = min(max(agent.evaluate_board(game.cells(state), 1 - 2 * seat), -1e300), 1e300)
        assert compiled(state, seat) == pytest.approx(expected, rel=1e-11, abs=1e-20)
    state = after(game, 3)
    plain = cls(compiled=False)
    assert found(agent, game, state, nodes=60) == found(plain, game, state, nodes=60)


@pytest.mark.parametrize("name", MARKS)
def test_every_search_uses_it_in_every_game_with_a_grid(name, caplog):
    game = GAMES[name]()
    searches = [Greedy, Expectiminimax, Maxn] + [Minimax, AlphaBeta, PVS] * (name != "2048")
    for search in searches:
        for state in (after(game, 2), after(game, 4 if name == "2048" else 3)):
            agents = [with_evaluation(search, compiled=each) for each in (True, False)]

            class Reference(search):
                def evaluate(self, state, seat):
                    return round(tilted(self, self.game.cells(state), 1 - 2 * seat), 9)

            compiled, plain, reference = (
                found(agent, game, state, depth=2) for agent in (*agents, Reference())
            )
            assert compiled == plain
            assert compiled[1] == pytest.approx(reference[1])
    assert caplog.messages == []


def test_alphabeta_tells_apart_values_that_differ_in_the_twelfth_digit():
    game = GAMES["connect4"]()
    agent = with_evaluation(AlphaBeta, lambda _, board, player: 10**11 + board[5, 4], depth=1)
    assert found(agent, game, game.start())[:2] == (4, 10**11 + 1)


def test_a_win_outranks_an_infinite_evaluation():
    def function(self, board, player):
        return float("inf") if board[5, 6] else -float("inf")

    game = GAMES["connect4"]()
    for search in (Greedy, AlphaBeta, PVS):
        agent = with_evaluation(search, function)
        assert found(agent, game, game.read_position("121212"), depth=2)[:2] == (0, 1)


def test_new_options_and_changed_attributes_need_no_compiling_and_take_effect():
    game = GAMES["othello"]()
    state, agents = after(game, 9), [Frontier(place=1.0), Frontier(place=-2.5, frontier=0.25)]
    assert len({BoardEvaluation(agent, game).program for agent in agents}) == 1
    for agent in agents * 2:
        agent.frontier += 1
        agent.weights[2] *= 3
        plain = Frontier(agent.place, agent.frontier, compiled=False)
        plain.weights = agent.weights
        assert found(agent, game, state, depth=2) == found(plain, game, state, depth=2)


def test_the_searchs_options_stay_beside_the_subclasss_own():
    game = GAMES["othello"]()
    assert found(Corners(corner=5, depth=3, table=False), game, game.start())[3] == 3
    with pytest.raises(ValueError, match="depth runs from"):
        Corners(depth=0)


def test_evaluate_wins_where_a_class_has_both():
    class Both(Table):
        def evaluate(self, state, seat):
            return 7

    game = GAMES["othello"]()
    assert found(Both(depth=1), game, game.start())[1] == 7


def off_the_board(self, board, player):
    return board[2 * np.count_nonzero(board), 0]


def off_a_list(self, board, player):
    return [1, 2, 3][np.count_nonzero(board)]


def off_by_an_array(self, board, player):
    return board[np.array([0, 2 * np.count_nonzero(board)]), np.array([0, 0])].sum()


def off_the_flat_board(self, board, player):
    return board.flat[14 * np.count_nonzero(board)]


def off_by_a_built_tuple(self, board, player):
    return board[tuple([2 * np.count_nonzero(board), 0])]  # noqa: C409


def by_zero(self, board, player):
    return 1 / (3 - np.abs(board).sum())


def missing_key(self, board, player):
    return {0: 1, 1: 2, 2: 3}[np.count_nonzero(board)]


def unassigned(self, board, player):
    if np.count_nonzero(board) < 3:
        score = 1
    return score


def endless(self, board, player):
    return 1 + endless(self, board, player) if np.count_nonzero(board) > 2 else 0


@pytest.mark.parametrize(
    ("function", "error"),
    [
        (off_the_board, IndexError),
        (off_a_list, IndexError),
        (off_by_an_array, IndexError),
        (off_the_flat_board, IndexError),
        (off_by_a_built_tuple, IndexError),
        (by_zero, ZeroDivisionError),
        (missing_key, KeyError),
        (unassigned, UnboundLocalError),
        (endless, RecursionError),
    ],
)
def test_a_fault_is_the_usual_error_in_the_authors_function(function, error, caplog):
    game = GAMES["connect4"]()
    for search, compiled in ((AlphaBeta, True), (PVS, True), (AlphaBeta, False)):
        with pytest.raises(error) as raised:
            found(with_evaluation(search, function, depth=3, compiled=compiled), game, game.start())
        assert function.__name__ in [entry.name for entry in raised.traceback]
    assert caplog.messages == []


def test_a_number_that_outgrows_a_word_is_still_right():
    def function(self, board, player):
        return (1000 ** (7 * int(board[5, 0] == 1 and board[4, 0] == 0 and board.sum() == 1))) % 997

    game = GAMES["connect4"]()
    agent = with_evaluation(AlphaBeta, function, depth=1)
    assert found(agent, game, game.start())[:2] == (0, 1000**7 % 997)


def counting(self, board, player):
    self.calls = 1
    return 0


def wordy(self, board, player):
    return "".join(map(str, board[5])).count("11")


def adding_booleans(self, board, player):
    return int((board[0, 0] == 0) + (board[0, 1] == 0))


@pytest.mark.parametrize(
    ("function", "line", "advice"),
    [
        (counting, 1, "use a local variable"),
        (wordy, 1, "use numbers"),
        (adding_booleans, 1, "bool"),
    ],
)
def test_what_cannot_be_compiled_runs_in_python_with_one_warning(function, line, advice, caplog):
    game = GAMES["connect4"]()
    for search in (AlphaBeta, PVS):
        agents = [with_evaluation(search, function, compiled=each) for each in (True, False)]
        assert len({str(found(agent, game, game.start(), depth=2)) for agent in agents}) == 1
    (warning,) = caplog.messages
    assert f"(test_evaluations.py, line {function.__code__.co_firstlineno + line})" in warning
    assert advice in warning


def test_an_evaluation_in_python_keeps_forward_pruning_on_any_scale():
    game = GAMES["chess"]()
    bundled = found(PVS(), game, game.start(), nodes=5_000)[3]
    for scale in (1e-6, 1, 1e6):

        class Same(PVS):
            def evaluate(self, state, seat, scale=scale):
                return scale * self.game.evaluate(state, seat)

        assert abs(found(Same(), game, game.start(), nodes=5_000)[3] - bundled) <= 1


@pytest.mark.parametrize("search", [AlphaBeta, PVS])
@pytest.mark.parametrize("name", ["connect4", "tictactoe"])
def test_an_evaluate_set_on_an_instance_is_used(search, name):
    game, agent = GAMES[name](), search(depth=1)
    agent.evaluate = lambda state, seat: 0.125
    assert found(agent, game, game.start())[1] == 0.125


MAIN = """
import sys, arena
from arena_agents import AlphaBeta
from arena_games.connect4 import ConnectFour
class Mine(AlphaBeta):
    def evaluate_board(self, board, player):
        return board[5, 2]
game = ConnectFour()
print(Mine(depth=1).choose(arena.Turn.at(game, game.start())), "numba" in sys.modules)
"""


def test_the_cache_knows_code_and_not_its_file_and_spares_importing_numba(tmp_path):
    outputs = []
    for name in ("one.py", "other.py"):
        (tmp_path / name).write_text(MAIN)
        outputs.append(subprocess.check_output([sys.executable, tmp_path / name], text=True))
    assert outputs[1].split() == ["2", "False"]
