import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena_games.backgammon.game import Backgammon
from tests.games.backgammon_peer import peer_results, peer_turns, position_of
from tests.self_play import after, random_states

GAME = Backgammon()

# Distinct results by higher and lower die. OpenSpiel 2.0.2 and GNU Backgammon 1.1 agree on them.
OPENING_PLAYS = [
    [42],
    [15, 75],
    [16, 17, 73],
    [14, 18, 17, 52],
    [8, 8, 9, 9, 4],
    [10, 14, 14, 14, 7, 11],
]
START = "24:2,13:5,8:3,6:5 24:2,13:5,8:3,6:5 x"


def texts(position):
    return {GAME.move_text(move) for move in GAME.moves(GAME.read_position(position))}


def test_the_opening_position_has_447_plays():
    counts = [
        [len(texts(f"{START} {high}-{low}")) for low in range(1, high + 1)] for high in range(1, 7)
    ]
    assert counts == OPENING_PLAYS
    assert sum(map(sum, counts)) == 447


def test_the_first_roll_is_no_double_and_later_ones_have_the_odds_of_two_dice():
    assert len(GAME.moves(GAME.start())) == 15
    assert all(high != low for high, low in GAME.moves(GAME.start()))
    later = after(GAME, "3-1", "8/5 6/5")
    odds = dict(zip(GAME.moves(later), GAME.weights(later), strict=True))
    assert (sum(odds.values()), odds[6, 6], odds[6, 5]) == (36, 1, 2)


@pytest.mark.parametrize("seed", range(6))
def test_plays_and_payoffs_along_a_random_game_are_openspiels(seed):
    pyspiel = pytest.importorskip("pyspiel")
    peer = pyspiel.load_game("backgammon", {"scoring_type": "full_scoring"}).new_initial_state()
    for turn in peer_turns(peer, Random(seed)):
        state = position_of(turn)
        results = [GAME.play(state, move) for move in GAME.moves(state)]
        assert sorted(result.checkers for result in results) == sorted(peer_results(turn))
    end = next(result for result in results if GAME.is_over(result))
    assert list(GAME.payoffs(end)) == peer.returns()


@pytest.mark.parametrize(
    ("position", "plays"),
    [
        ("bar:1,13:2 6:2,5:2 x 6-5", {"pass"}),
        ("bar:2,13:2 6:2,5:1 x 6-5", {"bar/20*"}),
        ("24:1 12:2 x 6-5", {"24/18"}),
        ("24:1,1:1 7:2,12:2 x 6-5", {"24/19"}),
        ("24:1,8:1 7:2,23:2 x 6-5", {"24/13"}),
        ("5:1,2:1 1:1 x 6-6", {"5/off 2/off"}),
        ("7:1,1:1 1:1 x 6-1", {"7/off", "7/1 1/off"}),
        ("13:2 15:1 x 3-3", {"13/10*/1", "13/10*/4 13/10", "13/10*/7(2)"}),
    ],
    ids=[
        *("closed-out", "bar-first", "higher-die", "only-the-lower-die", "both-dice"),
        *("bear-off-from-below", "all-home-first", "doubles-with-a-hit"),
    ],
)
def test_the_rules_leave_just_these_plays(position, plays):
    state = GAME.read_position(position)
    assert {GAME.read_move(state, text) for text in plays} == set(GAME.moves(state))


@pytest.mark.parametrize(
    ("loser", "points"), [("13:14", 1), ("18:15", 2), ("19:1,6:14", 3), ("bar:1,6:14", 3)]
)
def test_a_gammon_counts_double_and_a_backgammon_triple(loser, points):
    won_by_x = after(GAME, "1/off", state=GAME.read_position(f"1:1 {loser} x 2-1"))
    won_by_o = after(GAME, "1/off", state=GAME.read_position(f"{loser} 1:1 o 2-1"))
    assert GAME.payoffs(won_by_x) == (points, -points)
    assert GAME.payoffs(won_by_o) == (-points, points)


def test_plays_are_written_in_standard_notation():
    assert {"24/13", "24/18 13/8", "13/2"} <= texts(f"{START} 6-5")
    assert "24/18(2) 13/7(2)" in texts(f"{START} 6-6")
    assert {"bar/20* 13/10", "bar/17", "bar/20*/17"} <= texts("bar:1,13:1 5:1 x 5-3")
    assert "8/5*(2) 6/3(2)" in texts("8:2,6:2 20:1 x 3-3")
    assert texts("2:2 1:1 x 6-5") == {"2/off(2)"}


@pytest.mark.parametrize(
    "text", ["bar/20* 13/10", "13/10,BAR/20", "25/20*, 13/10", "b-20 13-10", " bar/20  13/10 "]
)
def test_the_usual_ways_to_write_a_play_are_read(text):
    state = GAME.read_position("bar:1,13:1 5:1 x 5-3")
    assert GAME.move_text(GAME.read_move(state, text)) == "bar/20* 13/10"


def test_a_blot_on_the_way_is_hit_only_where_the_text_stops_on_it():
    state = GAME.read_position("13:1 17:1 x 5-3")
    read = {text: GAME.move_text(GAME.read_move(state, text)) for text in ("13/5", "13/8 8/5")}
    assert read == {"13/5": "13/5", "13/8 8/5": "13/8*/5"}
    with pytest.raises(arena.UsageError, match="may mean several plays"):
        GAME.read_move(GAME.read_position("13:1 17:1,15:1 x 5-3"), "13/5")


def test_every_play_of_a_random_game_reads_back_from_its_text():
    for state in list(random_states(GAME, 3))[:-1:3]:
        moves = GAME.moves(state)
        assert len({GAME.move_text(move) for move in moves}) == len(moves)
        for move in moves[:20]:
            assert GAME.read_move(state, GAME.move_text(move)) == move


def test_a_crowded_roll_lists_no_position_twice():
    spread = ",".join(f"{point}:1" for point in range(24, 9, -1))
    state = GAME.read_position(f"{spread} 24:15 x 1-1")
    moves = GAME.moves(state)
    assert len({GAME.play(state, move) for move in moves}) == len(moves) > 1_500


@given(st.text("0123456789/-*(), barof", max_size=25))
def test_any_text_is_a_legal_play_or_a_clear_error(text):
    state = GAME.read_position(f"{START} 6-5")
    try:
        assert GAME.read_move(state, text) in GAME.moves(state)
    except arena.UsageError as error:
        assert "24/13" in str(error)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("6:16 6:1 x", "at most 15"),
        ("6:1 19:1 x", "both sides hold"),
        ("26:1 6:1 x", "no point 26"),
        ("- 6:1 x", "no checker left"),
        ("6:1 6:1 x 7-1", "as in"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(text, reason):
    with pytest.raises(ValueError, match=re.escape(reason)):
        GAME.read_position(text)
