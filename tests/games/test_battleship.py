from random import Random

import pytest

from arena_games.battleship.game import Battleship
from tests.self_play import after, random_states

GAME = Battleship()
FLEET = ("A1-A5", "B1-B4", "C1-C3", "D1-D3", "E1-E2")
PLACED = after(GAME, *(ship for ship in FLEET for _ in range(2)))


def test_a_carrier_has_120_places_and_ships_may_touch_but_not_cross():
    assert len(GAME.moves(GAME.start())) == 2 * 10 * 6
    places = {GAME.move_text(move) for move in GAME.moves(after(GAME, "A1-A5", "J1-J5"))}
    assert {"B1-B4", "A6-A9", "J1-J4"} <= places
    assert not {"A5-A8", "A3-D3"} & places


def test_a_shot_misses_or_hits_and_only_a_sunk_ship_is_named():
    state = after(GAME, "J10", "J10", "E1", "J9", "A1", "J8", "E2", state=PLACED)
    assert GAME.view(state, 0)[1].results == "oxxD"
    assert "seat 1 has lost: destroyer" in GAME.draw_view(GAME.view(state, 0))


def test_a_view_and_its_drawing_show_nothing_of_the_other_fleet():
    other = after(
        GAME, *(s for pair in zip(FLEET, (*FLEET[:4], "J1-J2"), strict=True) for s in pair)
    )
    assert GAME.view(other, 0) == GAME.view(PLACED, 0)
    assert GAME.draw_view(GAME.view(other, 0)).count("#") == 17
    assert GAME.move_seen(GAME.start(), GAME.moves(GAME.start())[0], 1) == "?"


def test_the_first_to_sink_every_ship_wins_at_once():
    state = PLACED
    for cell in (cell for ship in PLACED[0].ships for cell in ship):
        assert not GAME.is_over(state)
        state = GAME.play(state, cell)
        state = state if GAME.is_over(state) else GAME.play(state, cell)
    assert GAME.is_over(state)
    assert GAME.payoffs(state) == (1, -1)


@pytest.mark.parametrize("seed", range(4))
def test_a_sampled_fleet_is_legal_and_gives_the_results_that_were_seen(seed):
    rng = Random(seed)
    for state in list(random_states(GAME, seed))[10:-1:7]:
        sample = GAME.sample(GAME.view(state, 0), rng)
        replay = GAME.start()
        for ship in (
            ship for pair in zip(*(s.ships for s in sample), strict=True) for ship in pair
        ):
            assert ship in GAME.moves(replay)
            replay = GAME.play(replay, ship)
        for ply in range(len(state[0].shots) + len(state[1].shots)):
            replay = GAME.play(replay, state[1 - ply % 2].shots[ply // 2])
        assert [side.results for side in replay] == [side.results for side in state]


def test_samples_reach_every_way_that_a_lone_hit_could_continue():
    view, rng = GAME.view(after(GAME, "C2", "J10", state=PLACED), 0), Random(0)
    fleets = [GAME.sample(view, rng)[1].ships for _ in range(400)]
    covering = {ship for fleet in fleets for ship in fleet if 21 in ship and len(ship) == 2}
    assert covering == {(20, 21), (21, 22), (11, 21), (21, 31)}
