import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.special import stdtr, stdtrit

from arena.ratings.student import share_below, student


@pytest.mark.parametrize("freedom", [*range(1, 12), 30, 999, 40_000, 2_000_000])
def test_the_width_of_an_interval_is_scipys(freedom):
    assert student(freedom) == pytest.approx(stdtrit(freedom, 0.975), rel=1e-8)


@given(st.floats(-1e12, 1e12) | st.floats(-5, 5), st.integers(1, 9) | st.integers(1, 100_000))
@example(40, 1_000)
@example(-40, 1_001)
def test_the_share_below_a_value_is_scipys(t, freedom):
    assert 0 <= share_below(t, freedom) <= 1
    assert share_below(t, freedom) == pytest.approx(stdtr(freedom, t), abs=1e-9)
