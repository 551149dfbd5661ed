"""Near 64 bits, compiled arithmetic gives Python's whole number or gives up."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.boards.test_habits import evaluation
from tests.boards.test_rare_positions import compiled_value, rare

LIMIT = 1 << 63
STEPS = [[1, -2], [3, 1_000_000]]
WORDS = st.one_of(
    st.integers(-3, 3),
    st.integers(-LIMIT, LIMIT - 1),
    st.integers(0, 3).flatmap(lambda n: st.sampled_from([n - LIMIT, LIMIT - 1 - n])),
    st.integers(0, 62).map(lambda n: 1 << n),
)


def result(case, a, b):
    """It has no large number, power or shift of its own."""
    if case == 0:
        return a + b
    if case == 1:
        return a - b
    if case == 2:
        return -a
    if case == 3:
        return abs(a)
    if case == 4:
        return a // (b or 1)
    if case == 5:
        return divmod(a, b or 1)[0]
    if case == 6:
        return sum(each for each in (a, b, b))
    if case == 7:
        totals = [a, b]
        totals[0] += totals[1]
        return totals[0]
    if case == 8:
        for row in range(2):
            a += STEPS[row][1]
        return a
    if case == 9:
        one, other = 1, 1
        for _ in range(b % 100):
            one, other = other, one + other
        return other
    if case == 10:
        for step in range(a, max(a, b)):
            return step + 2
    if case == 11:
        return a**2 - b**3
    return a * b


def sign_and_digits(self, board, player):
    number = result(board[1, 0], int(board[1, 1]), int(board[1, 2]))
    return number % 999_983 * (1 if number > 0 else -1)


@pytest.fixture(scope="module")
def program():
    return evaluation(sign_and_digits).program


@settings(derandomize=True, max_examples=200, deadline=None)
@given(a=WORDS, b=WORDS)
def test_a_result_is_pythons_or_is_left_to_python(program, a, b):
    for case in range(13):
        board = rare(0)
        board[1, :3] = case, a, b
        value = compiled_value(program, board)
        assert value in (None, sign_and_digits(None, board, 1))
        assert value is not None or max(abs(a), abs(b)) > 3 or case == 9
