import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from arena.ratings.leads import log_likelihood_ratio


def likeliest(tally, elo, low, high):
    """By a general optimiser, over the distributions on the whole numbers within the bounds."""
    points = np.arange(low, high + 1)
    seen, counts = np.array(list(tally)) - low, np.array(list(tally.values()))

    def miss(chances):
        mean = chances @ points
        return mean - elo * math.log(10) / 800 * math.sqrt(2 * chances @ (points - mean) ** 2)

    found = minimize(
        lambda chances: -np.log(chances[seen]) @ counts / counts.sum(),
        np.full(len(points), 1 / len(points)),
        bounds=[(1e-12, 1)] * len(points),
        constraints=[{"type": "eq", "fun": fun} for fun in (miss, lambda each: each.sum() - 1)],
        tol=1e-11,
    )
    assert found.success
    return -found.fun * counts.sum()


@pytest.mark.parametrize(
    ("tally", "low", "high"),
    [({1: 60}, -10, 1), ({-1: 10, 0: 5, 2: 30}, -10, 2), ({-2: 30, 1: 20}, -2, 10)],
)
def test_the_ratio_is_what_a_general_optimiser_finds(tally, low, high):
    expected = likeliest(tally, 50, low, high) - likeliest(tally, 0, low, high)
    assert log_likelihood_ratio(tally, 0, 50, reach=10) == pytest.approx(expected, rel=0.01)


@given(
    st.dictionaries(st.integers(-(10**4), 10**4), st.integers(1, 10**4), min_size=1, max_size=5),
    st.integers(1, 400),
    st.sampled_from([0, 20, 4e6, 1e18]),
)
def test_any_leads_give_a_finite_ratio_that_mirrors_when_the_agents_swap(tally, elo, reach):
    ratio = log_likelihood_ratio(tally, 0, elo, reach)
    mirrored = log_likelihood_ratio({-lead: n for lead, n in tally.items()}, -elo, 0, reach)
    assert math.isfinite(ratio) and ratio == pytest.approx(-mirrored, rel=1e-3, abs=1e-3)
