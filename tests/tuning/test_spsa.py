"""The optimiser alone, on results that are drawn from a known strength."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.tournament.formats.spsa import Path
from arena.tournament.ranges import Range


def tuned(tune, lead_of, *, by_payoff=False):
    path = Path(tune, seed=1)
    while step := path.next_step:
        leads = {pair: lead_of(path.trial(pair, 1), path.trial(pair, -1)) for pair in step}
        path.advance(leads, by_payoff=by_payoff)
    return path.points[-1]


def test_a_step_is_fishtests():
    """Its published formulas for c, a and R, with A a tenth of the iterations."""
    pairs, c_end, r_end = 1_000, 15, 0.002
    c, a = c_end * pairs**0.101, r_end * c_end**2 * (100 + pairs) ** 0.602
    tune = arena.Tune(["x=0.0..100.0"], pairs, step_pairs=1, rate=r_end, start=[50])
    path = Path(tune, seed=1)
    for k, result in enumerate([2, -1, 0, 1], 1):
        c_k = c / k**0.101
        r_k = a / (100 + k) ** 0.602 / c_k**2
        (before,), (plus,), (minus,) = path.points[-1], path.trial(k, 1), path.trial(k, -1)
        flip = 1 if plus > minus else -1
        assert (plus, minus) == pytest.approx((before + c_k * flip, before - c_k * flip), abs=0.01)
        path.advance({k: result}, by_payoff=False)
        assert path.points[-1] == pytest.approx([before + r_k * c_k * result * flip])


def test_it_climbs_to_a_known_best_through_the_noise_of_wins_and_losses():
    rng = Random(0)

    def elo(values):
        return -400 * ((values[0] - 0.7) ** 2 + ((values[1] - 30) / 100) ** 2) * 4

    def lead(plus, minus):
        chance = 1 / (1 + 10 ** ((elo(minus) - elo(plus)) / 400))
        return sum(1 if rng.random() < chance else -1 for _ in range(2))

    tune = arena.Tune(["x=0.0..1.0", "n=0..100"], 1_000, rate=0.022, start=[0.2, 90])
    assert elo(tune.start) < -900
    assert elo(tuned(tune, lead)) > -20


def test_the_scale_of_payoffs_makes_no_difference():
    tune = arena.Tune(["x=0.0..1.0"], 40, rate=0.02, start=[0.5])
    small, large = (
        tuned(tune, lambda plus, minus, k=k: k * (plus[0] - minus[0]), by_payoff=True)
        for k in (0.001, 5_000)
    )
    assert small == pytest.approx(large) and small[0] > 0.6


@given(st.integers(-50, 50), st.integers(1, 50), st.floats(0, 1), st.integers(1, 8))
def test_whole_values_stay_whole_and_within_their_range(low, width, share, pair):
    tune = arena.Tune([f"n={low}..{low + width}"], 8, rate=0.1, start=[low + share * width])
    for side in (1, -1):
        (value,) = Path(tune, seed=pair).trial(pair, side)
        assert type(value) is int and low <= value <= low + width


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x=-5..-1", ("x", None, -5, -1, True)),
        (" Skill Level = 0 .. 20 ", ("Skill Level", None, 0, 20, True)),
        ("w[2]=.5..1e2", ("w", 2, 0.5, 100, False)),
        ("x=1e-7..0.001", ("x", None, 1e-7, 0.001, False)),
    ],
)
def test_a_range_is_read_as_typed_and_as_stored(text, expected):
    assert Range.read(text) == expected == Range.read(str(Range.read(text)))
