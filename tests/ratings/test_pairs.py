"""The published cases are from fastchess 74deac23, app/tests/elo_test.cpp and sprt_test.cpp. The
ratios' last digits are as Fishtest b8eecff2 (LLRcalc.py) computes them."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from arena.ratings import pairs


def tally(counts):
    """From the lowest score to the highest: three counts for matches, five for pairs."""
    return {step / (len(counts) - 1): count for step, count in enumerate(counts)}


def ratio(counts, elo0, elo1, model):
    normalized, games = model == "normalized", len(counts) // 2
    return pairs.log_likelihood_ratio(tally(counts), elo0, elo1, normalized=normalized, games=games)


@pytest.mark.parametrize(
    ("counts", "elo", "elo_error", "nelo", "nelo_error", "los"),
    [
        ([89, 123, 76], -15.69, 30.46, -20.76, 40.13, 15.53),
        ([96, 111, 136], 40.70, 30.43, 49.77, 36.77, 99.60),
        ([356, 0, 34], -407.99, 63.16, -508.44, 34.48, 0),
        ([34, 54, 63, 64, 75], 55.58, 27.65, 57.94, 28.28, 100),
        ([332, 433, 498, 333, 334], -8.64, 10.33, -9.17, 10.96, 5.05),
        ([7895, 8757, 5685, 568, 9999], -21.04, 2.95, -19.01, 2.65, 0),
    ],
)
def test_elo_and_its_error_are_those_of_fastchess(counts, elo, elo_error, nelo, nelo_error, los):
    plain = pairs.logistic_elo(tally(counts))
    normal = pairs.normalized_elo(tally(counts), games=len(counts) // 2)
    found = [figure for e in (plain, normal) for figure in (e.value, (e.high - e.low) / 2)]
    assert found == pytest.approx([elo, elo_error, nelo, nelo_error], abs=0.006)
    assert 100 * pairs.superiority(tally(counts)) == pytest.approx(los, abs=0.006)


@pytest.mark.parametrize(
    ("model", "counts", "elo0", "elo1", "llr"),
    [
        ("normalized", [36027, 68692, 36433], 0, 2, 0.923293),
        ("normalized", [10650, 20431, 10871], -1.75, 0.25, 2.2975),
        ("logistic", [21184, 40708, 21404], 0.5, 2.5, -1.571889),
        ("logistic", [57030, 106593, 57433], 0, 2, -2.593024),
        ("normalized", [365, 16618, 36229, 16974, 390], 0, 2, 2.250368),
        ("normalized", [127, 4883, 10712, 5150, 104], -1.75, 0.25, 3.010154),
        ("logistic", [223, 9863, 21279, 10037, 246], 0.5, 2.5, -3.074126),
        ("logistic", [871, 26175, 55983, 26678, 821], 0, 2, -4.978673),
    ],
)
def test_the_ratio_is_that_of_fishtest(model, counts, elo0, elo1, llr):
    assert ratio(counts, elo0, elo1, model) == pytest.approx(llr, abs=1e-5)


def test_a_one_sided_score_does_not_inflate_the_ratio():
    """The normal approximation gives 112,776 and 97,166."""
    assert ratio([0, 0, 4250], 0, 10, "normalized") == pytest.approx(120.548268, abs=1e-5)
    assert ratio([0, 0, 0, 0, 5550], 0, 5, "normalized") == pytest.approx(111.797555, abs=1e-5)


@pytest.mark.parametrize("counts", [[1, 2, 3, 9, 4], [6, 1, 1, 1, 2], [1, 1, 40, 2, 1]])
def test_with_wide_bounds_the_ratio_is_what_a_general_optimiser_finds(counts):
    scores, shares = np.linspace(0, 1, 5), np.divide(counts, sum(counts))

    def best(elo):
        def miss(logits):
            mean = softmax(logits) @ scores
            deviation = math.sqrt(2 * softmax(logits) @ (scores - mean) ** 2)
            return mean - 0.5 - elo * math.log(10) / 800 * deviation

        terms = {"constraints": {"type": "eq", "fun": miss}, "tol": 1e-12}
        start = np.log(counts) / 2 + scores * elo / 100
        found = minimize(lambda logits: -log_softmax(logits) @ shares, start, **terms)
        assert found.success
        return -found.fun * sum(counts)

    assert ratio(counts, -50, 200, "normalized") == pytest.approx(best(200) - best(-50), abs=1e-4)


@given(
    st.lists(st.integers(0, 3) | st.integers(0, 10**6), min_size=5, max_size=5).filter(any),
    st.floats(-400, 400),
    st.sampled_from(["normalized", "logistic"]),
)
def test_any_tally_gives_finite_figures_that_mirror_when_the_agents_swap(counts, elo, model):
    mirrored = ratio(counts[::-1], 0, -elo, model)
    assert ratio(counts, 0, elo, model) == pytest.approx(mirrored, rel=1e-4, abs=1e-4)
    for estimate in (pairs.logistic_elo(tally(counts)), pairs.normalized_elo(tally(counts))):
        assert -math.inf < estimate.low < estimate.value < estimate.high < math.inf


def test_an_empty_outer_bin_counts_as_a_quarter_of_a_pair():
    """fastchess leaves it empty, and so prints 44.7."""
    found = pairs.normalized_elo(tally([0, 3, 40, 7, 0]))
    assert found == pairs.normalized_elo(tally([0.25, 3, 40, 7, 0.25]))
    assert found.value == pytest.approx(40.5, abs=0.05)
