"""A secret order of each tournament's matches, which tells nothing of its schedule.

Matches go into piles by the remainder of their ids. The piles are shuffled, and so is each pile.
No index has that order, but the ids in the first few piles can be listed without one.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, func, literal, select, tuple_

from arena_db.schema import matches

_PRIME = 2**31 - 1
_PILES = 1_009
_FEW = 1_000
"""So many matches are quick to sort, or to look up one by one."""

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
    """The matches that pass a filter, as two queries with one result."""

    by_tournament: Query
    by_id: Query
    """The one to use when only a few ids are asked about."""
    tournament: Any
    match: Any


def shuffled(
    connection: Connection, hits: Hits, shuffle: Shuffle, after: int | None, limit: int | None
) -> Iterable[Any]:
    """The rows, from the newest tournament down, that come after the match `after`."""
    tournament, begun = hits.tournament, None
    order = tournament + 0, *shuffle.order(hits.match)
    by_tournament, by_id = hits.by_tournament, hits.by_id
    if after is not None:
        begun = connection.scalar(select(matches.c.tournament_id).where(matches.c.id == after)) or 0
        is_later = tuple_(*order) < tuple_(*map(literal, (begun, *shuffle.order(after))))
        by_tournament = by_tournament.where(tournament <= begun, is_later)
        by_id = by_id.where(is_later)

    def first(query: Query, *keys: Any) -> list[Any]:
        return list(connection.execute(query.order_by(*(k.desc() for k in keys)).limit(limit)))

    # Only the last tournament of a page can have more matches to sort than the page shows.
    rows = first(by_tournament.add_columns(tournament), tournament)
    rows.sort(key=lambda row: (row[-1], *shuffle.order(row[0])), reverse=True)
    if limit is None or len(rows) < limit:
        return rows
    last = rows[-1][-1]
    rows, span = [row for row in rows if row[-1] != last], shuffle.spans.get(last, range(0))
    for ids in _first_piles(shuffle, span, after if begun == last else None):
        listed = select(func.json_each(json.dumps(ids)).table_valued("value").c.value)
        rows += first(by_id.where(order[0] == last, hits.match.in_(listed)), *order)
        if len(rows) >= limit:
            return rows
    return first(by_tournament, tournament, *order[1:])


def _first_piles(shuffle: Shuffle, span: range, start: int | None) -> Iterator[list[int]]:
    """The ids in more and more piles from that of the match `start`, while that beats a sort."""
    if len(span) <= _FEW:
        return
    piles = sorted(range(_PILES), key=lambda pile: (shuffle.place(pile), pile), reverse=True)
    del piles[: 0 if start is None else piles.index(start % _PILES)]
    count = _FEW * _PILES // len(span) + 1
    while piles:
        chosen, piles = piles[:count], piles[count:]
        yield [match for pile in chosen for match in span[(pile - span.start) % _PILES :: _PILES]]
        if (count := 2 * count) > _PILES // 8:
            return
