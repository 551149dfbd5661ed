import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from arena.ratings.nash import maxent_nash
from tests.ratings.simulation import results_of, schedule
from tests.ratings.stored import store

HANDS = {"rock": 0, "paper": 1, "scissors": 2, "shears": 2, "snips": 2}


def random_leads(seed, size, whole=False):
    """Whole leads tie often, so that there are many equilibria."""
    rng = np.random.default_rng(seed)
    leads = np.triu(rng.integers(-1, 2, (size, size)) if whole else rng.normal(size=(size, size)))
    return (leads - leads.T).astype(float)


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
@pytest.mark.parametrize(
    ("size", "whole"), [(3, True), (5, True), (8, True), (6, False), (25, False)]
)
def test_the_weights_and_ratings_are_openspiels(size, whole):
    pytest.importorskip("cvxpy")
    pyspiel = pytest.importorskip("pyspiel")
    from open_spiel.python.algorithms.nash_averaging import nash_averaging

    for seed in range(3):
        copies = [*range(size), 0, 0, 1]
        leads = random_leads(seed, size, whole)[np.ix_(copies, copies)]
        weights, ratings = nash_averaging(pyspiel.create_matrix_game(leads, -leads))
        assert maxent_nash(leads) == pytest.approx(weights.ravel(), abs=5e-4)
        assert leads @ maxent_nash(leads) == pytest.approx(ratings.ravel(), abs=5e-4)


@settings(max_examples=15)
@example(0, 200, False, 1)
@given(st.integers(0, 999), st.integers(1, 12), st.booleans(), st.sampled_from([1e-6, 1, 1e6]))
def test_no_agent_beats_the_mixture(seed, size, whole, scale):
    leads = random_leads(seed, size, whole)
    weights = maxent_nash(leads * scale)
    assert weights.min() >= 0 and weights.sum() == pytest.approx(1)
    assert (leads @ weights).max() < 1e-6


@settings(max_examples=10)
@given(st.integers(0, 999), st.integers(2, 12))
def test_a_copy_moves_no_rating(seed, size):
    leads, copies = random_leads(seed, size), [*range(size), 0]
    wider = leads[np.ix_(copies, copies)]
    assert wider @ maxent_nash(wider) == pytest.approx(
        (leads @ maxent_nash(leads))[copies], abs=1e-6
    )


def test_rock_paper_and_three_scissors_are_level(terminal):
    agents, rounds = schedule(5, 10)
    first, second = np.array(list(HANDS.values()))[agents].T
    places = np.column_stack([1 + ((second - first) % 3 == 1), 1 + ((first - second) % 3 == 1)])
    store(terminal.folder / "arena.db", results_of(agents, places, rounds), list(HANDS))
    assert "--method nash" in terminal("standings").stdout
    rows = terminal.rows("standings", "--method", "nash")
    assert [(row["rank"], row["nash_rating"]) for row in rows] == [(1, 0)] * 5
    assert {row["agent"]: row["nash_weight"] for row in rows} == pytest.approx(
        {"rock": 1 / 3, "paper": 1 / 3, "scissors": 1 / 9, "shears": 1 / 9, "snips": 1 / 9},
        abs=1e-6,
    )
    shown = terminal("standings", "--game", "g", "--method", "nash").stdout
    assert "33.3%" in shown and "--method nash" not in shown


@pytest.mark.parametrize("by_payoff", [False, True])
def test_a_lead_is_measured_where_agents_met_and_predicted_where_not(terminal, by_payoff):
    seatings = [(0, 1)] * 4 + [(1, 2)] * 4
    places = np.array(([(1, 2)] * 3 + [(2, 1)]) * 2)
    results = results_of(seatings, places, payoffs=(1.5 - places) * 20)
    store(terminal.folder / "arena.db", results, "abc", ranked_by_payoff=by_payoff)
    best, middle, last = terminal.rows("standings", "--method", "nash")
    assert (best["agent"], best["nash_weight"], best["nash_unmet"]) == ("a", 1, 1)
    assert middle["nash_rating"] == (-5 if by_payoff else -0.5)
    expected = 2 / (1 + 10 ** ((best["elo"] - last["elo"]) / 400)) - 1
    assert last["nash_rating"] == pytest.approx(-10 if by_payoff else expected)
    assert "1 pair never met" in terminal("standings", "--method", "nash").stdout


def test_a_game_for_one_has_no_nash_averaging(terminal):
    store(terminal.folder / "arena.db", results_of([[0], [1]], [[1], [1]]), "ab")
    assert "needs opponents" in terminal.error("standings", "--method", "nash")
    assert "needs opponents" in terminal.error("run", "2048", "random", "--method", "nash")
