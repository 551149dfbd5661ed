import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.kernel import allocate, compiled, mix
from tests.kernel.functions import largest, operations, twice, with_ragged_table, with_text


@given(st.integers(0, 2**64 - 1) | st.sampled_from([0, 2**63, 2**64 - 1]))
def test_compiled_words_behave_as_unsigned_python_integers(bits):
    out, expected = allocate(int, 9), [0] * 9
    compiled(operations)(bits, out)
    operations(bits, expected)
    assert [word % 2**64 for word in out[:9]] == [word % 2**64 for word in expected]


def test_mix_is_the_finaliser_of_splitmix64():
    assert mix(0x9E3779B97F4A7C15) == 0xE220A8397B1DCDAF  # Its first output from the seed 0.


def test_an_exception_in_a_callback_reaches_the_caller_and_stops_further_calls():
    calls = []

    def interrupted(first, second):
        calls.append(first)
        raise KeyboardInterrupt

    def product(first, second):
        return first * second

    assert compiled(twice)(id(product)) == 14
    with pytest.raises(KeyboardInterrupt):
        compiled(twice)(id(interrupted))
    assert calls == [1]


def test_code_that_does_not_compile_is_named_in_one_line():
    with pytest.raises(arena.ArenaError, match=r"^can't compile with_text .*py, line \d+\): .+$"):
        compiled(with_text)


def test_a_ragged_table_is_named_with_the_line_that_reads_it():
    line = with_ragged_table.__code__.co_firstlineno + 2
    message = rf"functions.py, line {line}\): the rows of the table RAGGED differ in length"
    with pytest.raises(arena.ArenaError, match=message):
        compiled(with_ragged_table)


def test_a_users_own_numba_code_shares_nothing_with_compiled_code():
    import numba

    assert compiled(largest)(7) == 14
    assert numba.njit(largest)(7) == 14
