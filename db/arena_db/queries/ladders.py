"""Ladders: tournaments that share a name, of which each takes over the matches of those before it.

It takes only the matches among the versions that it entered itself.
"""

import json
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, bindparam, exists, func, select

from arena_db.queries import tournaments
from arena_db.records import EntrantRecord
from arena_db.schema import entrants, matches, results
from arena_db.schema import tournaments as tournaments_table


def calls(connection: Connection, tournament: int) -> list[int]:
    """The tournaments of its ladder up to this one, in order. Outside a ladder, itself alone."""
    t = tournaments_table.c
    name = connection.scalar(select(t.name).where(t.id == tournament))
    earlier = tournaments.named(connection, name) if name else []
    return [*(each for each in earlier if each < tournament), tournament]


def labels(connection: Connection, ids: Sequence[int]) -> list[str]:
    """The labels in these tournaments, in the order in which they first entered."""
    e = entrants.c
    query = select(e.agent).where(e.tournament_id.in_(ids)).group_by(e.agent)
    return list(connection.scalars(query.order_by(func.min(e.id))))


def has_only(connection: Connection, tournament: int, field: Sequence[EntrantRecord]) -> bool:
    """Whether a tournament has had these versions, and no others."""
    stored = _rows(connection, [tournament]).values()
    return set(map(version_of, stored)) == set(map(version_of, field))


def places(
    connection: Connection, ids: Sequence[int], field: Sequence[EntrantRecord]
) -> dict[int, int]:
    """The rows of `entrants` in these tournaments that are of the field, each with its place."""
    wanted = {version_of(entrant): place for place, entrant in enumerate(field)}
    stored = {id_: version_of(entrant) for id_, entrant in _rows(connection, ids).items()}
    return {id_: wanted[version] for id_, version in stored.items() if version in wanted}


def seatings(
    connection: Connection, ids: Sequence[int], field: Sequence[EntrantRecord]
) -> set[tuple[int, tuple[int, ...]]]:
    """The round of each of the field's matches in these tournaments, and the places seated."""
    place_of, m, r = places(connection, ids, field), matches.c, results.c
    query = select(m.id, m.round, r.entrant_id).select_from(matches.join(results))
    rows = connection.execute(query.where(_among(ids, place_of)).order_by(m.id, r.seat))
    return {
        (round_, tuple(place_of[seat.entrant_id] for seat in seats))
        for (_, round_), seats in groupby(rows, key=lambda row: row[:2])
    }


def carried_into(connection: Connection, tournament: int) -> set[tuple[int, tuple[int, ...]]]:
    """The `seatings` that a tournament took over, for the versions with which it began."""
    if not (earlier := calls(connection, tournament)[:-1]):
        return set()
    first: dict[str, EntrantRecord] = {}
    for entrant in _rows(connection, [tournament]).values():
        first.setdefault(entrant.agent, entrant)
    return seatings(connection, earlier, list(first.values()))


def counts_in(connection: Connection, tournament: int) -> ColumnElement[bool]:
    """The condition on `matches` for those that a tournament's results are made of."""
    if len(ids := calls(connection, tournament)) == 1:
        return matches.c.tournament_id == tournament
    field = tournaments.load(connection, tournament).entrants
    return _among(ids, places(connection, ids, field))


def version_of(entrant: EntrantRecord) -> Hashable:
    """Equal for the entrants whose matches a ladder takes for one another's."""
    settings = as_text(entrant.options), frozenset(entrant.limits.items())
    return entrant.agent, entrant.name, entrant.plugin, entrant.fingerprint, *settings


def as_text(options: Mapping[str, Any]) -> str:
    """Options in one form, whether they have been stored or not."""
    return json.dumps(options, sort_keys=True)


def _rows(connection: Connection, ids: Sequence[int]) -> dict[int, EntrantRecord]:
    e = entrants.c
    columns = (e[name] for name in EntrantRecord._fields if name != "files")
    query = select(e.id, *columns).where(e.tournament_id.in_(ids)).order_by(e.id)
    return {id_: EntrantRecord(*rest) for id_, *rest in connection.execute(query)}


def _among(ids: Sequence[int], entrant_ids: Iterable[int]) -> ColumnElement[bool]:
    seat = results.alias().c
    # The ids are written into the statement, as there may be more than SQLite takes parameters.
    known: Any = bindparam(None, list(entrant_ids), expanding=True, literal_execute=True)
    outsider = exists().where(seat.match_id == matches.c.id, seat.entrant_id.not_in(known))
    return and_(matches.c.tournament_id.in_(ids), ~outsider.correlate(matches))
