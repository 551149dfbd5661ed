from contextlib import suppress
from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.results.dates import read_time
from tests.strategies import ANY_TEXT


@given(ANY_TEXT | st.from_regex(r"[0-9]{1,9}[smhdwy]|[0-9]{4}-[0-9]{2}-[0-9]{2}", fullmatch=True))
def test_any_time_is_read_or_refused(text):
    with suppress(arena.UsageError):
        assert datetime.fromisoformat(read_time(text, end_of_day=True))


def test_an_age_counts_back_from_now_and_a_zone_is_honoured(monkeypatch):
    class Stopped(datetime):
        @classmethod
        def now(cls, zone):
            return datetime(2026, 3, 4, 9, 30, tzinfo=UTC).astimezone(zone)

    monkeypatch.setattr("arena.results.dates.datetime", Stopped)
    assert read_time("7d") == "2026-02-25 09:30:00.000"
    assert read_time("2026-12-01T02:00+02:00") == "2026-12-01 00:00:00.000"
