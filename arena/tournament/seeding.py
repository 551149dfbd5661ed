"""Puts a knockout's entrants in the order of an earlier tournament's standings."""

import logging

from arena.api.errors import UsageError
from arena.match.spec import ResolvedEntrant
from arena.tournament import storage
from arena.tournament.plan import Entrant
from arena.tournament.storage import File
from arena_db.queries import tournaments

_MAX_LISTED = 10

log = logging.getLogger("arena")


def seeded(
    entrants: dict[Entrant, ResolvedEntrant], earlier: int | str, database: File
) -> dict[Entrant, ResolvedEntrant]:
    """The entrants by their labels' ranks. Those that have none come last, as they were given."""
    from arena.ratings.loading import load_tournament  # It loads NumPy.
    from arena.ratings.standings import standings

    with storage.reading(database) as connection:
        stored = tournaments.load(connection, tournaments.find(connection, earlier))
        rows = standings(load_tournament(connection, stored.id))
    if stored.status != "finished":
        log.warning(f"tournament {stored.id} is unfinished, so the seeds rest on a part of it")
    if any((row["group"] or 1) > 1 for row in rows):
        raise UsageError(
            f"tournament {stored.id} has no one ranking, as some of its entrants never met",
            hint="drop --seeded-by, and name the agents in the order of their seeds",
        )
    ranks = {row["agent"]: row["rank"] for row in reversed(rows) if row["rank"]}
    unranked = [each.label for each in entrants.values() if each.label not in ranks]
    if unranked and len(unranked) == len(entrants):
        raise UsageError(
            f"tournament {stored.id} ranks none of the entrants",
            hint=f"name them as `arena standings {stored.id}` does",
        )
    if unranked:
        listed = ", ".join(unranked[:_MAX_LISTED])
        if len(unranked) > _MAX_LISTED:
            listed += " and more"
        log.warning(f"seeded last, for want of a rank in tournament {stored.id}: {listed}")
    return dict(sorted(entrants.items(), key=lambda item: ranks.get(item[1].label, len(rows) + 1)))
