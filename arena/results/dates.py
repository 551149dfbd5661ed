"""Times as people give them: an age such as `7d`, or a date."""

import re
from datetime import UTC, date, datetime, timedelta

from arena.api.errors import UsageError
from arena_db.records import timestamp

_AGE = re.compile(r"(\d{1,6}(?:\.\d+)?) ?([smhdw])", re.IGNORECASE)
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def read_time(when: str | date, *, end_of_day: bool = False) -> str:
    """A stored timestamp. A time with no zone is in UTC, as the stored ones are."""
    try:
        moment = when if isinstance(when, datetime) else _parse(str(when).strip(), end_of_day)
        return timestamp(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    except (ValueError, OverflowError):
        raise UsageError(
            f"can't read the time {when!r:.60}",
            hint="write an age such as 7d or 12h, or 2026-12-01",
        ) from None


def _parse(text: str, end_of_day: bool) -> datetime:
    if age := _AGE.fullmatch(text):
        return datetime.now(UTC) - timedelta(**{_UNITS[age[2].lower()]: float(age[1])})
    is_whole_day = len(text) <= len("2026-12-01")
    return datetime.fromisoformat(text) + timedelta(days=1 if end_of_day and is_whole_day else 0)
