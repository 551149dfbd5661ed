"""What has been stored since a reader last looked. Rows are only ever added, with rising ids."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, case, func, select

from arena_db.queries import columns_of, rows_of
from arena_db.records import Row
from arena_db.schema import entrants, matches, results, tournaments

OUTCOME_CODES = [
    (outcome, forfeit)
    for outcome in ("error", "win", "draw", "loss")
    for forfeit in ("", "forfeit")
]
"""For each code that `new_seats` gives, the history's `outcome` filters that it passes."""


class Extent(NamedTuple):
    """The ids of a database's last entrant and last match."""

    origin: str | None = None
    """When its first tournament began, which tells it from another file of the same name."""
    entrant: int = 0
    match: int = 0

    def continues(self, earlier: "Extent") -> bool:
        is_longer = self.entrant >= earlier.entrant and self.match >= earlier.match
        return self.origin == earlier.origin and is_longer


_EXTENT = select(
    select(tournaments.c.started_at).order_by(tournaments.c.id).limit(1).scalar_subquery(),
    *(select(func.max(table.c.id)).scalar_subquery() for table in (entrants, matches)),
)


def extent(connection: Connection) -> Extent:
    origin, entrant, match = connection.execute(_EXTENT).one()
    return Extent(origin, entrant or 0, match or 0)


def new_entrants(connection: Connection, since: Extent) -> list[Row]:
    """Oldest first, each with its tournament's game and start."""
    e, t = entrants.c, tournaments.c
    query = select(e.id, e.tournament_id, e.agent, e.plugin, e.fingerprint, t.game)
    query = query.add_columns(t.started_at).select_from(entrants.join(tournaments))
    return rows_of(connection, query.where(e.id > since.entrant).order_by(e.id))


def new_results(connection: Connection, since: Extent) -> Sequence[Any]:
    """For each entrant's id and outcome: how many results, forfeits and results of seat 0."""
    r = results.c
    # Adding 0 keeps SQLite on the new rows, and off an index of them all.
    groups = r.entrant_id + 0, r.outcome
    query = select(*groups, func.count(), func.count(r.forfeit), func.count().filter(r.seat == 0))
    return connection.execute(query.where(r.match_id > since.match).group_by(*groups)).all()


def new_seats(connection: Connection, since: Extent) -> dict[str, str]:
    """Each result's tournament, match, seat, entrant and code of its outcome, as `columns_of`."""
    r = results.c
    plain = {outcome: code for code, (outcome, forfeit) in enumerate(OUTCOME_CODES) if not forfeit}
    code = case(plain, value=r.outcome, else_=plain["error"]) + r.forfeit.is_not(None)
    query = select(entrants.c.tournament_id, r.match_id, r.seat, r.entrant_id, code.label("code"))
    query = query.join_from(results, entrants, entrants.c.id == r.entrant_id + 0)
    return columns_of(connection, query.where(r.match_id > since.match))
