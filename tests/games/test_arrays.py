from pathlib import Path
from random import Random

import numpy as np
import pytest

import arena
from arena.checks.arrays import check_arrays
from arena.checks.rules import check_rules
from arena.match.steps import random_step
from arena_games import Checkers, Chess, ConnectFour, TicTacToe

EXAMPLES = Path(__file__).parents[2] / "plugins" / "examples"
GAMES = "tictactoe connect4:rows=4,columns=5 othello checkers chess 2048 battleship kuhn leduc"


def playout(game, seed=0):
    rng, steps = Random(seed), []
    while not game.is_over(state := steps[-1].after if steps else game.start()):
        steps.append(random_step(game, state, rng))
    return steps


def problems(game):
    return {each.check: each.problem for each in check_rules(game, game.name, 3, 0)}


@pytest.mark.parametrize("name", [*GAMES.split(), "kuhn:players=3", "holdem"])
def test_a_bundled_game_passes_the_check_and_observes_alike_in_batches(name):
    game = arena.load_game(name)
    check_arrays(game, steps := playout(game)[:150])
    views = [game.view(taken.after, 0) for taken in steps]
    one_by_one = np.array([game.observe(view, 0) for view in views])
    assert one_by_one.dtype == np.float32
    assert (arena.Arrays(game).observations(views, [0] * len(views)) == one_by_one).all()


@pytest.mark.parametrize(("name", "information_sets"), [("kuhn", 12), ("leduc", 936)])
def test_poker_has_one_observation_for_each_published_information_set(name, information_sets):
    game, seen = arena.load_game(name), set()
    states = [game.start()]
    while states:
        if not game.is_over(state := states.pop()):
            states += [game.play(state, move) for move in game.moves(state)]
            if (seat := game.to_move(state)) != arena.CHANCE:
                seen.add(game.observe(game.view(state, seat), seat).tobytes())
    assert len(seen) == information_sets


def test_a_seat_sees_its_own_stones_first():
    game = ConnectFour(rows=2, columns=3)
    own, other, is_to_move, is_second = game.observe(game.read_position("112"), 1).tolist()
    assert (own, other) == ([[1, 0, 0], [0, 0, 0]], [[0, 0, 0], [1, 1, 0]])
    assert is_to_move == is_second == [[1, 1, 1]] * 2


@pytest.mark.parametrize(
    ("game", "first", "second"),
    [
        (Chess(), "r3k3/1P6/8/8/8/8/8/4K2R w Kq - 7 9", "4k2r/8/8/8/8/8/1p6/R3K3 b Qk - 7 9"),
        (Checkers(), "B:W14,15,22,23:BK10", "W:WK23:B10,11,18,19"),
    ],
)
def test_both_colours_see_and_number_a_mirrored_position_alike(game, first, second):
    states, arrays = [game.read_position(text) for text in (first, second)], arena.Arrays(game)
    planes = np.delete(arrays.observations(states, [0, 1]), 2 * game.piece_kinds + 1, axis=1)
    assert (planes[0] == planes[1]).all()
    assert len({frozenset(arrays.indices(game.moves(state))) for state in states}) == 1


@pytest.mark.parametrize(("name", "actions"), [("gomoku", 81), ("isolation", 49)])
def test_a_board_games_squares_are_its_actions(name, actions):
    game = arena.load_game(name, plugins=[EXAMPLES / f"{name}.py"])
    check_arrays(game, playout(game, seed=5))
    assert game.actions == actions and game.action_index((1, 2)) == game.size + 2


def test_a_board_game_may_mix_forms_of_move():
    class Mixed(arena.BoardGame):
        pass_move = -1

        def initial_board(self):
            return np.zeros((2, 3), int)

        def legal_moves(self, board, player):
            return [] if board[0, 0] > 3 else [-1, 2, ((1, 2), -1), "swap"]

        def make_move(self, board, player, move):
            board[0, 0] += 1

    game = Mixed(compiled=False)
    assert problems(game)["arrays"] is None and game.action_index(-1) == game.actions - 1
    with pytest.raises(arena.UsageError, match="define `actions` and `action_index`"):
        game.action_index((0, 0, 0))


class Aima:
    def actions(self, state):
        return "mine"

    def observe(self, state):
        return "mine"


def test_a_game_keeps_its_own_uses_of_the_three_names():
    class Mixin(TicTacToe, Aima):
        pass

    class Method(ConnectFour):
        actions = Aima.actions

    class Attribute(TicTacToe):
        def __init__(self):
            self.actions = ["mine"]

    class Words(TicTacToe):
        actions = 9

        def observe(self, state, seat):
            return f"{seat} sees {state}"

    class Wider(TicTacToe):
        def moves(self, state):
            return [*super().moves(state), 10]

        def play(self, state, move):
            return super().play(state, self.moves(state)[0] if move == 10 else move)

    assert Mixin().actions(0) == Mixin().observe(0) == Method().actions(0) == "mine"
    assert not any(hasattr(arena.Game, name) for name in ("observe", "actions", "action_index"))
    for game in (Mixin(), Method(), Attribute(), Words(), Wider()):
        assert "arrays" not in (found := problems(game)) and not any(found.values())


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ({"action_index": lambda self, move: move}, "from 0 to 8"),
        ({"action_index": lambda self, move: move // 2}, "its own number"),
        ({"action_index": lambda self, move: move - 1.0}, "whole numbers"),
        ({"observe": lambda self, view, seat: np.zeros(1 + view.count("."))}, "the shapes"),
        ({"observe": lambda self, view, seat: np.full(2, np.nan)}, "NaN"),
        ({"observe": lambda self, view, seat: [vars(self).update(n=self.n + 1) or self.n]}, "only"),
    ],
)
def test_the_check_finds_faulty_arrays(fault, complaint):
    game = type("Faulty", (TicTacToe,), {"actions": 9, "n": 0, **fault})()
    assert complaint in problems(game)["arrays"]


@pytest.mark.parametrize(
    ("slip", "complaint"),
    [
        ({"actions": lambda self: 9}, "is no number"),
        ({"observe": lambda self, view: np.zeros(9)}, "no observe(view, seat)"),
        ({"observe": lambda self, view, seat: None}, "return a float array"),
    ],
)
def test_the_check_says_why_it_passes_over_arrays_that_nearly_fit(slip, complaint, caplog):
    members = {"actions": 9, "action_index": lambda self, move: move - 1, **slip}
    assert not any(problems(type("Near", (TicTacToe,), members)()).values())
    assert complaint in caplog.text
