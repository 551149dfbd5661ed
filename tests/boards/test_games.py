import runpy
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.checks.rules import check_rules
from arena.kernel import allocate, compiled
from arena.match.steps import Opening
from arena.study.perft import count
from arena_agents import MCTS, PVS, AlphaBeta, Solver
from arena_agents.compiled.mcts import playout
from tests.boards import tutorials
from tests.boards.games import STYLES, Breakthrough, Four, Noughts, Reversi, Sowing
from tests.boards.searching import after, found

EXAMPLES = Path(__file__).parents[2] / "plugins" / "examples"
Gomoku = runpy.run_path(str(EXAMPLES / "gomoku.py"))["Gomoku"]
Isolation = runpy.run_path(str(EXAMPLES / "isolation.py"))["Isolation"]


@pytest.mark.parametrize("cls", [*STYLES, *tutorials.GAMES, Gomoku, Isolation])
@pytest.mark.slow
def test_a_game_compiles_and_searches_as_its_python_form_does(cls, caplog):
    game = cls()
    game.prepare()
    results = list(check_rules(game, game.name, matches=2, seed=0))
    assert caplog.messages == []
    assert "compiled" in [each.check for each in results]
    assert [each for each in results if each.problem] == []
    for search in (AlphaBeta, PVS):
        for state in (after(game, 2), after(game, 3)):
            fast, plain = (search(compiled=each) for each in (True, False))
            assert found(fast, game, state, nodes=300) == found(plain, game, state, nodes=300)
    move, *_ = found(MCTS(), game, game.start(), nodes=50)
    assert move in game.moves(game.start())


@pytest.mark.parametrize(
    ("cls", "depth", "published"), [(Four, 7, 823_536), (Noughts, 9, 127_872), (Reversi, 6, 8_200)]
)
def test_perft_gives_the_published_count(cls, depth, published):
    assert count(cls(), Opening(), depth)["nodes"] == published


def test_the_solver_finds_that_noughts_and_crosses_is_drawn():
    game = Noughts()
    assert found(Solver(), game, game.start(), nodes=10**6)[1] == 0


def test_mcts_takes_a_win_in_one():
    game = Noughts()
    assert found(MCTS(), game, game.read_position("xx./oo./... x"), nodes=200)[:2] == ((0, 2), 1)


def test_a_playout_is_won_by_the_first_player_as_often_as_published():
    game = Noughts()
    rules, stack = game._rules.activate(), allocate(int, 5_000)  # Its words, all 0, are the start.
    seeds = np.random.default_rng(0).integers(0, 2**62, 20_000).tolist()
    payoffs = [compiled(playout)(rules, stack, 99, seed) for seed in seeds]
    assert payoffs.count(1) / len(seeds) == pytest.approx(737 / 1260, abs=0.015)


def test_two_sizes_share_one_compilation_and_keep_their_own_options():
    small, large = Gomoku(size=5), Gomoku(size=7)
    assert small._rules.program is large._rules.program
    assert [count(game, Opening(), 2)["nodes"] for game in (small, large, small)] == [
        600,
        2352,
        600,
    ]


def test_a_seat_may_move_twice_and_counters_are_drawn_apart():
    game = Sowing()
    state = game.play(game.start(), 1)
    assert game.to_move(state) == 0
    assert len(game.board(state)) == 2
    assert game.draw(state).endswith("counters: 1 0 1")


def test_moves_and_positions_have_text():
    game = Breakthrough(rows=5, columns=2)
    assert game.position_text(game.start()) == "oo/oo/../xx/xx x"
    assert game.move_text(((3, 0), (2, 1))) == "3,0>2,1"
    assert game.read_move(game.start(), "((3, 0), (2, 1))") == ((3, 0), (2, 1))
    assert Reversi().move_text((-1, -1)) == "pass"
    with pytest.raises(ValueError, match="5 rows of 2 cells"):
        game.read_position("oo/xx x")


def test_a_bad_index_in_a_search_is_the_usual_error_at_its_line():
    class Leaky(Four):
        def make_move(self, board, player, move):
            board[5 + np.count_nonzero(board[:, move]), move] = player

    game = Leaky()
    assert game._is_compiled
    for agent in (AlphaBeta(), PVS(), MCTS(), Solver()):
        with pytest.raises(IndexError, match="index 6 is out of bounds") as raised:
            found(agent, game, game.start(), nodes=100_000)
        assert raised.traceback[-1].name == "make_move"


def test_a_game_that_cannot_be_compiled_is_played_in_python_with_one_warning(caplog):
    class Wordy(Noughts):
        def make_move(self, board, player, move):
            board[move] = player
            return any("".join(map(str, row)) == str(player) * 3 for row in board)

    for game in (Wordy(), Wordy()):
        game.prepare()
        assert found(PVS(), game, game.read_position("xx./oo./... x"), nodes=99)[0] == (0, 2)
    (warning,) = caplog.messages
    assert f"test_games.py, line {Wordy.make_move.__code__.co_firstlineno + 2}" in warning


def test_a_game_that_sets_an_attribute_is_told_of_counter_rows(caplog):
    class Again(Noughts):
        def make_move(self, board, player, move):
            board[move] = player
            self.again = move == (1, 1)

    Again().prepare()
    (warning,) = caplog.messages
    assert "can't set self.again" in warning
    assert "a counter row" in warning


def test_compiled_false_is_an_option_of_every_board_game():
    assert not Gomoku(size=5, compiled=False)._is_compiled


def test_a_board_that_is_returned_is_not_taken_for_a_win():
    class Returning(Noughts):
        def make_move(self, board, player, move):
            board[move] = player
            return board

    with pytest.raises(arena.ArenaError, match="make_move returned ndarray"):
        Returning().play(Returning().start(), (0, 0))


def test_a_board_of_letters_is_refused_in_plain_words():
    class Letters(arena.BoardGame):
        def initial_board(self):
            return [[".", "."], [".", "."]]

        def legal_moves(self, board, player): ...

        def make_move(self, board, player, move): ...

    with pytest.raises(arena.ArenaError, match=r"gave text in the shape \(2, 2\)"):
        Letters().start()
