from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.api.limits import read_clock
from tests.strategies import ANY_TEXT


@given(ANY_TEXT | st.from_regex(r"[0-9]{1,9}[smhdwy]?(\+[0-9.]{1,4})?", fullmatch=True))
def test_any_clock_is_read_or_refused(text):
    with suppress(arena.UsageError):
        assert read_clock(text)[0] > 0
