"""A secret order of each tournament's matches, which tells nothing of its schedule.

Matches go into piles by the remainder of their ids. The piles are shuffled, and so is each pile.
No index has that order, but the ids in the first few piles can be listed without one.
"""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, func, literal, select, true, tuple_

from arena_db.schema import matches

_PRIME = 2**31 - 1
_PILES = 4_093
_FEW = 1_000
"""So many matches are quick to sort."""
_SAMPLE = 100
"""How many matches are looked up first."""
_LOOK_UP = 25
"""To look up one match takes as long as to pass over so many rows of an index."""

Query = Select[*tuple[Any, ...]]


class Shuffle(NamedTuple):
    key: tuple[int, int]
    spans: Mapping[int, range]
    """The ids among which each tournament's matches lie."""

    def place(self, number: Any) -> Any:
        """Of a whole number, or of a column of them."""
        mixed = (number * (self.key[0] % _PRIME) + self.key[1] % _PRIME) % _PRIME
        return mixed * mixed % _PRIME

    def order(self, match: Any) -> tuple[Any, ...]:
        pile = match % _PILES
        return self.place(pile), pile, self.place(match), match


class Hits(NamedTuple):
    """The candidates that an index gives for a filter, as two queries with one result."""

    by_tournament: Query
    by_id: Query
    """The one to use when only a few ids are asked about."""
    tournament: Any
    match: Any
    check: Any = true()
    """The rest of the filter, which no index answers."""


def shuffled(
    connection: Connection, hits: Hits, shuffle: Shuffle, after: int | None, limit: int | None
) -> Iterable[Any]:
    """The rows, from the newest tournament down, that come after the match `after`."""
    tournament, begun = hits.tournament, None
    if after is not None:
        begun = connection.scalar(select(matches.c.tournament_id).where(matches.c.id == after)) or 0
        order = tuple_(tournament + 0, *shuffle.order(hits.match))
        is_later = order < tuple_(*map(literal, (begun, *shuffle.order(after))))
        hits = hits._replace(
            by_tournament=hits.by_tournament.where(tournament <= begun, is_later),
            by_id=hits.by_id.where(is_later),
        )

    def first(query: Query, *keys: Any) -> list[Any]:
        query = query.where(hits.check).order_by(*(key.desc() for key in keys))
        return list(connection.execute(query.limit(limit)))

    # Only the last tournament of a page can have more matches to sort than the page shows.
    rows = first(hits.by_tournament.add_columns(tournament), tournament)
    rows.sort(key=lambda row: (row[-1], *shuffle.order(row[0])), reverse=True)
    if limit is None or len(rows) < limit:
        return rows
    last = rows[-1][-1]
    rows, span = [row for row in rows if row[-1] != last], shuffle.spans.get(last, range(0))
    if len(span) <= _FEW:
        return first(hits.by_tournament, tournament, *shuffle.order(hits.match))
    piles = _piles_in_order(shuffle.key, _PILES)
    piles = piles[piles.index(after % _PILES) :] if after and begun == last else piles
    found = _in_first_piles(connection, hits, last, span, piles, limit - len(rows))
    return rows + sorted(found, key=lambda row: shuffle.order(row[0]), reverse=True)


@lru_cache(maxsize=1)
def _piles_in_order(key: tuple[int, int], piles: int) -> Sequence[int]:
    place = Shuffle(key, {}).place
    return sorted(range(piles), key=lambda pile: (place(pile), pile), reverse=True)


def _in_first_piles(
    connection: Connection,
    hits: Hits,
    tournament: int,
    span: range,
    piles: Sequence[int],
    wanted: int,
) -> list[Any]:
    """A tournament's hits in as many piles as it takes to find those `wanted`.

    The hits so far tell how many more piles it will take, and the cheaper way to read them.
    """
    listed = select(func.json_each(bindparam("listed")).table_valued("value").c.value)
    look_up = hits.by_id.add_columns(hits.check)
    look_up = look_up.where(hits.tournament + 0 == tournament, hits.match.in_(listed))
    found: list[Any] = []
    done, count = 0, math.ceil(_SAMPLE * _PILES / len(span))
    looked_up = candidates = 0
    while len(found) < wanted and done < len(piles):
        if done and candidates / looked_up * _PILES < count * _LOOK_UP:
            # A pass over the index costs the same for any number of piles, so take plenty.
            chosen = piles[done : done + 3 * count]
            is_chosen = hits.tournament == tournament, (hits.match % _PILES).in_(listed)
            query = hits.by_tournament.where(*is_chosen, hits.check)
            found += connection.execute(query, {"listed": json.dumps(chosen)})
        else:
            # An estimate from a few hits may be far out.
            chosen = piles[done : done + min(count, 4 * done or count)]
            ids = [n for pile in chosen for n in span[(pile - span.start) % _PILES :: _PILES]]
            rows = connection.execute(look_up, {"listed": json.dumps(ids)}).all()
            found += [row for row in rows if row[-1]]
            looked_up, candidates = looked_up + max(len(ids), 1), candidates + len(rows)
        done += len(chosen)
        count = math.ceil((wanted - len(found)) * done / (len(found) + 0.5))
    return found
