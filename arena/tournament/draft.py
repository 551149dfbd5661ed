"""A tournament before it is stored: its plan resolved, and set against what the database holds."""

from dataclasses import dataclass, replace

from arena.discovery.catalog import Catalog
from arena.tournament import storage
from arena.tournament.labels import label_of
from arena.tournament.ladder import LastCall
from arena.tournament.plan import Plan
from arena.tournament.resolve import resolve
from arena.tournament.resolved import ResolvedPlan
from arena.tournament.storage import File
from arena.tournament.versions import Versions
from arena_db.queries import ladders
from arena_db.records import EntrantRecord, TournamentRecord


@dataclass(frozen=True)
class Draft:
    resolved: ResolvedPlan
    versions: Versions
    entrants: list[EntrantRecord]
    follows: int | None = None
    """The tournament of the same name that this one continues."""
    is_stored: bool = False
    """Whether it adds nothing to that tournament, so that there is nothing new to store."""

    @property
    def record(self) -> TournamentRecord:
        """Its size leaves out the matches that it takes over."""
        return self.versions.tournament_record()._replace(size=self.resolved.format.size)


def draft_of(plan: Plan, db: File, catalog: Catalog | None = None) -> Draft:
    database = storage.database_path(db)
    last = LastCall.before(plan, database)
    resolved = resolve(plan, database=database, last=last, catalog=catalog)
    versions = Versions(resolved, database)
    if last is None:
        return Draft(resolved, versions, versions.entrant_records())
    entrants = versions.entrant_records(last.stored.entrants)
    with storage.reading(database) as connection:
        calls = ladders.calls(connection, last.stored.id)
        resolved = replace(resolved, carried=ladders.seatings(connection, calls, entrants))
        has_same_field = ladders.has_only(connection, last.stored.id, entrants)
    is_stored = has_same_field and _schedule_terms(resolved.plan) == _schedule_terms(last.plan)
    return Draft(resolved, versions, entrants, last.stored.id, is_stored)


def _schedule_terms(plan: Plan) -> tuple[object, ...]:
    """The settings that a ladder may change from call to call, besides its entrants."""
    caps = {label_of(each): each.rounds for each in plan.entrants}
    return plan.rounds, caps, plan.gauntlet, plan.isolation, plan.method
