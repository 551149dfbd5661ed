from itertools import pairwise

import pytest

from arena_games.twenty48 import Twenty48
from tests.self_play import after, random_states

GAME = Twenty48()
EMPTY = "/.,.,.,." * 3


@pytest.mark.parametrize(
    ("row", "move", "result", "points"),
    [
        ("2,2,2,2", "left", "4,4,.,.", 8),
        ("2,2,2,.", "right", ".,.,2,4", 4),
        ("4,2,2,.", "left", "4,4,.,.", 4),
        ("8,.,.,8", "right", ".,.,.,16", 16),
        (".,2,4,2", "left", "2,4,2,.", 0),
    ],
)
def test_tiles_merge_once_from_the_far_wall(row, move, result, points):
    state = after(GAME, move, state=GAME.read_position(row + EMPTY))
    assert GAME.position_text(state) == f"{result}{EMPTY} {points} +"


def test_columns_slide_too():
    state = GAME.read_position("2,.,.,./2,.,.,./.,.,.,./4,.,.,.")
    assert [row[0] for row in GAME.board(after(GAME, "up", state=state))] == ["4", "4", ".", "."]
    assert [row[0] for row in GAME.board(after(GAME, "down", state=state))] == [".", ".", "4", "4"]


def test_a_move_must_change_the_board():
    assert GAME.moves(GAME.read_position("2,4,8,16" + EMPTY)) == ["down"]


def test_one_new_tile_in_ten_is_a_four():
    state = GAME.read_position("2,4,8,16/16,8,4,2/2,4,8,16/.,8,4,2 0 +")
    assert dict(zip(GAME.moves(state), GAME.weights(state), strict=True)) == {"2@a1": 9, "4@a1": 1}


def test_the_game_ends_on_a_full_board_with_no_pair():
    assert GAME.is_over(GAME.read_position("2,4,2,4/4,2,4,2/2,4,2,4/4,2,4,2"))
    assert not GAME.is_over(GAME.read_position("2,4,2,4/4,2,4,2/2,4,2,8/4,2,4,8"))


def test_the_payoff_is_what_building_the_tiles_from_the_dropped_ones_scores():
    states = list(random_states(GAME, 1))
    sums = [sum(state.tiles) for state in states]
    fours = sum(now - before == 4 for before, now in pairwise(sums))
    built = sum(tile * (tile.bit_length() - 2) for tile in states[-1].tiles)
    assert GAME.payoffs(states[-1]) == (built - 4 * fours,)


@pytest.mark.parametrize("text", ["3,.,.,." + EMPTY, ".,.,.,." + EMPTY, f"4,.,.,.{EMPTY} 5", "2"])
def test_an_impossible_position_is_refused(text):
    with pytest.raises(ValueError, match=r"tile|four rows"):
        GAME.read_position(text)
