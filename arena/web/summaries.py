"""Each tournament's standings and what its format adds, kept until it has more matches."""

import threading
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from time import monotonic
from typing import NamedTuple

from sqlalchemy import Connection

from arena.report.contents import Contents
from arena.results.standings import tournament_standings
from arena.web.naming import Names
from arena.web.totals import Totals
from arena_db.queries import ladders
from arena_db.queries.tournaments import StoredTournament

QUICK_MATCHES = 5_000
"""A page does not wait for more matches than this to be rated. It opens, and then asks again."""
_KEPT = 32
_REST = 4  # Times as long as the last rating took, so that watching costs the players little.


class Summary(NamedTuple):
    contents: Contents
    stamp: object
    """The count of matches, the status and the entrants when it was made."""


@dataclass
class _Kept:
    summary: Summary | None = None
    rests_until: float = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


class Summaries:
    def __init__(self) -> None:
        self._kept = lru_cache(_KEPT)(lambda database, tournament: _Kept())
        self._charts_lock = threading.Lock()  # Matplotlib's style is the whole process's.

    def latest(
        self,
        connection: Connection,
        totals: Totals,
        names: Names,
        stored: StoredTournament,
        *,
        wait: bool,
    ) -> tuple[Summary | None, bool]:
        """The latest summary that there is, and whether it is up to date."""
        kept: _Kept = self._kept(totals.extent.origin, stored.id)
        matches = sum(totals.matches[each] for each in ladders.calls(connection, stored.id))
        stamp, is_quick = (matches, stored.status, stored.entrants), matches <= QUICK_MATCHES

        def is_current() -> bool:
            return kept.summary is not None and kept.summary.stamp == stamp

        has_rested = stored.status == "finished" or monotonic() >= kept.rests_until
        is_due = not is_current() and (is_quick or (wait and has_rested))
        if is_due and kept.lock.acquire(blocking=is_quick):
            try:
                if not is_current():
                    began = monotonic()
                    kept.summary = self._read(connection, names, stored, stamp)
                    kept.rests_until = monotonic() + _REST * (monotonic() - began)
            finally:
                kept.lock.release()
        return kept.summary, is_current()

    def _read(
        self, connection: Connection, names: Names, stored: StoredTournament, stamp: object
    ) -> Summary:
        ranked = tournament_standings(connection, stored, None, "elo")
        with self._charts_lock if stored.record.plan.get("tune") else nullcontext():
            contents = Contents.read(connection, stored.id, ranked, None, in_detail=False)
        return Summary(names.contents(contents), stamp)
