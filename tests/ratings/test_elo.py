import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.ratings import elo
from tests.ratings.simulation import LOG_ODDS, coverage, duels, races, rated, results_of

WIN, DRAW, LOSS = (1, 2), (1, 1), (2, 1)


def record(*pairings):
    """Each pairing is two agents and the first one's wins, draws and losses in each seat."""
    agents, places = [], []
    for one, other, *counts in pairings:
        for outcome, count in zip((WIN, DRAW, LOSS), counts, strict=True):
            agents += [(one, other), (other, one)] * count
            places += [outcome, outcome[::-1]] * count
    return results_of(agents, places)


@pytest.fixture
def choix():
    import choix

    return choix


@pytest.fixture
def no_prior(monkeypatch):
    monkeypatch.setattr(elo, "VIRTUAL_DRAWS", 1e-9)


@pytest.mark.parametrize(
    ("counts", "gap", "error"),
    [((76, 123, 89), -15.69, 30.46), ((136, 111, 96), 40.70, 30.43), ((34, 0, 356), -408, 63.16)],
)
def test_two_agents_get_the_elo_that_fastchess_gives(counts, gap, error):
    """fastchess 74deac23, app/tests/elo_test.cpp. Here each match is played in both seats."""
    found = rated(record((0, 1, *counts))).rating(0, anchor=1)
    assert found.value == pytest.approx(gap, rel=0.005)
    assert (found.high - found.value) * math.sqrt(2) == pytest.approx(error, rel=0.04)


def test_an_uneven_schedule_gets_the_ratings_of_choix(no_prior, choix):
    rng = np.random.default_rng(2)
    met = [(one, other) for one in range(8) for other in range(one) if (one + other) % 3]
    pairings = [(*pair, rng.integers(1, 30), 0, rng.integers(1, 8)) for pair in met]
    wins = [w for a, b, won, _, lost in pairings for w in [(a, b)] * won + [(b, a)] * lost]
    expected = choix.ilsr_pairwise(8, wins) / LOG_ODDS
    assert rated(record(*pairings)).elo[:-1] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("winner_only", [False, True])
def test_three_seats_get_the_plackett_luce_ratings_of_choix(no_prior, choix, winner_only):
    played = races(np.random.default_rng(3), [0, 80, 300, -100, 20], 4, 3, winner_only=winner_only)
    uneven = np.flatnonzero((played.agents.sum(axis=1) % 3 > 0) | (played.rounds == 0))
    agents, places = played.agents[uneven], played.places[uneven]
    orders = np.take_along_axis(agents, places.argsort(), axis=1).tolist()
    if winner_only:
        expected = choix.ilsr_top1(5, [(first, rest) for first, *rest in orders])
    else:
        expected = choix.ilsr_rankings(5, orders)
    # In every rotation, so that there is no advantage, which choix does not model.
    rotated = (np.vstack([np.roll(each, n, 1) for n in range(3)]) for each in (agents, places))
    assert rated(results_of(*rotated)).elo[:-1] == pytest.approx(expected / LOG_ODDS, abs=0.01)


def test_a_high_score_against_the_weak_ranks_below_a_low_one_against_the_strong():
    strong, weak, brave, bully = range(4)
    pairings = (strong, weak, 49, 0, 1), (brave, strong, 20, 0, 30), (bully, weak, 35, 0, 15)
    assert rated(record(*pairings)).superiority(brave, bully) > 0.99


@pytest.mark.parametrize(
    ("play", "elos", "trials"),
    [
        (partial(duels, rounds=60, advantage=60), [0, 80], 600),
        (partial(duels, rounds=60, draws=0.4, luck="pair"), [0, 80], 600),
        (partial(duels, rounds=30, draws=0.4, luck="seat"), [0, 50, 100, 300, 350], 200),
        (partial(duels, rounds=30, luck="round"), [0, 50, 100, 300, 350], 200),
        (partial(duels, rounds=1, draws=0.3, luck="pair"), range(0, 600, 15), 30),
        (partial(races, rounds=8, seats=3), [0, 50, 100, 300, 350], 200),
    ],
    ids=["independent", "pairs", "lopsided openings", "shared openings", "one round", "3 seats"],
)
@pytest.mark.slow
def test_the_95_percent_intervals_cover_the_truth(play, elos, trials):
    assert 0.93 <= coverage(play, elos, trials) <= 0.97


def test_the_first_seats_advantage_is_found():
    found = rated(duels(np.random.default_rng(4), [0, 100, 300], 2_000, advantage=70)).advantage()
    assert 55 < found.low < 70 < found.high < 85


def test_a_perfect_score_is_finite_and_grows_surer():
    few, many = (rated(record((0, 1, wins, 0, 0))).rating(0, anchor=1) for wins in (2, 50))
    assert few.low < 0 < many.low < many.value < 1_000
    assert few.value < many.value


def test_one_win_is_a_small_gap_with_a_wide_interval():
    found = rated(results_of([(0, 1)], [WIN])).rating(0, anchor=1)
    assert found.low < -300 < 0 < found.value < 200 < 600 < found.high


def test_nothing_but_draws_leaves_an_interval_that_shrinks():
    few, many = (rated(record((0, 1, 0, draws, 0))).rating(0, anchor=1) for draws in (1, 100))
    assert 2 < many.high < 20 < 200 < few.high


@st.composite
def any_results(draw):
    seats = draw(st.integers(2, 4))
    seating = st.permutations(range(5)).map(lambda agents: agents[:seats])
    merits = st.lists(st.integers(0, 2), min_size=seats, max_size=seats)
    matches = draw(st.lists(st.tuples(seating, merits, st.integers(0, 2)), min_size=1, max_size=9))
    agents, merits, rounds = zip(*matches, strict=True)
    return results_of(agents, [[1 + sum(b > a for b in m) for a in m] for m in merits], rounds)


@given(any_results())
def test_any_small_sample_gives_finite_ratings_with_real_intervals(results):
    ratings = rated(results)
    for found in map(ratings.rating, np.unique(results.agents)):
        assert -3_000 < found.low < found.value - 10 < found.value + 10 < found.high < 3_000
