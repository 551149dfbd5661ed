"""Each tournament's matches in a secret order, since the order of play would tell who is who.

No index of the database has that order, so it is kept in memory, with all that the history's
filters ask of a seat: about 24 bytes a match.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection

from arena_db.queries import additions
from arena_db.queries.additions import OUTCOME_CODES, Extent
from arena_db.queries.history import Candidates, Hit

_CODES = range(len(OUTCOME_CODES))
_CHUNK = 8_192  # Matches that are filtered at once. A page seldom needs more.
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Shuffled(NamedTuple):
    """One tournament. Each array has a row for each match, in the order of `places`."""

    places: Any
    ids: Any
    results: Any
    """For each seat, its entrant's id and the code of its outcome, as one number."""
    distinct: frozenset[int] = frozenset()
    """The numbers that occur in `results`."""

    def merged(self, places: Any, ids: Any, results: Any) -> "Shuffled":
        order = np.argsort(places)
        rows = np.searchsorted(self.places, places[order])
        pairs = zip(self[:3], (places, ids, results), strict=True)
        arrays = [np.insert(old, rows, new[order], axis=0) for old, new in pairs]
        return Shuffled._make([*arrays, self.distinct | set(np.unique(results).tolist())])

    def hits(self, among: Candidates, outcome: str | None, first: int) -> Iterator[Hit]:
        """The seats that pass a filter, from the row `first` on."""
        codes = [code for code in _CODES if outcome in (None, *OUTCOME_CODES[code])]
        if not (wanted := self._numbers(among.entrants, codes)):
            return
        opponents = self._numbers(among.opponents or (), _CODES)
        for start in range(first, len(self.ids), _CHUNK):
            results = self.results[start : start + _CHUNK]
            rows, seats = np.nonzero(np.isin(results, wanted))
            if among.opponents is not None:
                is_opponent = np.isin(results[rows], opponents)
                is_opponent[np.arange(len(rows)), seats] = False
                has_one = is_opponent.any(axis=1)
                rows, seats = rows[has_one], seats[has_one]
            for row, seat in zip(rows, seats, strict=True):
                yield int(self.ids[start + row]), int(seat)

    def _numbers(self, entrants: Sequence[int], codes: Sequence[int]) -> list[int]:
        numbers = (entrant * len(_CODES) + code for entrant, code in product(entrants, codes))
        return list(self.distinct.intersection(numbers))


class Shuffle(NamedTuple):
    """It is never changed, so a page can read it while another catches up."""

    key: int
    tournaments: Mapping[int, Shuffled]

    def extended(self, connection: Connection, since: Extent) -> "Shuffle":
        """With the matches that have been stored `since`."""
        tournaments = dict(self.tournaments)
        for tournament, ids, results in _new_matches(connection, since):
            places = self._places(ids)
            old = tournaments.get(tournament) or Shuffled(places[:0], ids[:0], results[:0])
            tournaments[tournament] = old.merged(places, ids, results)
        return self._replace(tournaments=tournaments)

    def hits(self, among: Candidates, outcome: str | None, after: int | None) -> Iterator[Hit]:
        """The seats in one tournament that pass a filter, from the match that follows `after`."""
        if shuffled := self.tournaments.get(among.tournament):
            first = 0
            if after is not None:
                (first,) = np.searchsorted(shuffled.places, self._places([after]), side="right")
            yield from shuffled.hits(among, outcome, first)

    def _places(self, ids: Any) -> Any:
        """A keyed hash. Each step can be undone, so no two matches share a place."""
        mixed = np.array(ids, np.uint64)
        for _ in range(3):
            mixed = (mixed ^ np.uint64(self.key % 2**64)) * _ODD
            mixed ^= mixed >> np.uint64(32)
        return mixed


def _new_matches(connection: Connection, since: Extent) -> Iterator[tuple[int, Any, Any]]:
    """For each tournament that has any: its id, the matches' ids, and their `results`."""
    columns = additions.new_seats(connection, since).values()
    tournaments, ids, seats, entrants, codes = (
        np.fromstring(c, np.int64, sep=",") for c in columns
    )
    results = (entrants * len(_CODES) + codes).astype(np.int32)
    order = np.lexsort((seats, ids, tournaments))
    for own in np.split(order, np.flatnonzero(np.diff(tournaments[order])) + 1):
        if len(own):
            table = own.reshape(-1, seats[own[-1]] + 1)
            yield int(tournaments[own[0]]), ids[table[:, 0]], results[table]
