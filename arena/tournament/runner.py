"""Starts a tournament, or resumes one."""

import sys
from contextlib import ExitStack

from arena.api.errors import ArenaError, UsageError
from arena.discovery.objects import Plugins, objects_in
from arena.tournament import storage
from arena.tournament.draft import Draft, draft_of
from arena.tournament.execution import Execution
from arena.tournament.lock import locked
from arena.tournament.plan import Plan
from arena.tournament.playing import Run
from arena.tournament.resolve import restore
from arena.tournament.storage import File, Which
from arena.tournament.versions import Versions
from arena_db.queries import tournaments
from arena_db.writer import Writer, add_tournament


def run(
    plan: Plan,
    *,
    db: File = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
) -> int:
    """Play a tournament and store it.

    :param plan: what to play.
    :param db: the database's path. By default `ARENA_DB`, or else `arena.db`.
    :param jobs: the number of worker processes. By default one for each core.
    :param cluster: the address of a Dask scheduler, to play there.
    :param progress: whether to show a progress bar on standard error.
    :returns: the tournament's id. For a ladder in which nothing has changed, that of its latest.
    :raises UsageError: if the plan can't be played. Nothing is stored then.
    :raises ArenaError: if the database, a worker or the cluster fails.
    :raises KeyboardInterrupt: after Ctrl-C. The finished matches are stored, and `resume` goes on.
    """
    if not isinstance(plan, Plan):
        raise UsageError('run takes a plan, as in arena.Plan("tictactoe", ["random", "greedy"])')
    execution = Execution(storage.database_path(db), jobs, cluster)
    return play_draft(plan, draft_of(plan, execution.database), execution, progress=progress)


def play_draft(plan: Plan, draft: Draft, execution: Execution, *, progress: bool) -> int:
    """Store and play a plan that is drafted. Returns what `run` does."""
    db, jobs, cluster = execution.database, execution.jobs, execution.cluster
    resolved, versions = draft.resolved, draft.versions
    if draft.is_stored:
        if progress and not resolved.format.size:
            print("Nothing has changed, so there is nothing to play.", file=sys.stderr)
        given = [*plan.plugins, plan.game, *(each.agent for each in plan.entrants)]
        plugins = [*resolved.plan.plugins, *objects_in(given), resolved.plan.interface]
        return resume(
            draft.follows, db=db, jobs=jobs, cluster=cluster, progress=progress, plugins=plugins
        )
    this_run = Run(resolved, versions, execution, execution.executor_for(resolved))
    with storage.writing(db) as connection, ExitStack() as held:
        if draft.follows:
            held.enter_context(locked(execution.database, draft.follows))
        with connection.begin():
            tournament = add_tournament(connection, draft.record, draft.follows)
            writer = Writer(connection, tournament)
            writer.enter(draft.entrants)
            held.enter_context(locked(execution.database, tournament))
        this_run.play(connection, writer, progress=progress)
    return tournament


def resume(
    tournament: Which = None,
    *,
    db: File = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
    plugins: Plugins = (),
    allow_changes: bool = False,
) -> int:
    """Play the matches that a tournament still lacks.

    :param tournament: a tournament's id or name. By default the latest.
    :param db: the database's path. By default `ARENA_DB`, or else `arena.db`.
    :param jobs: the number of worker processes. By default one for each core.
    :param cluster: the address of a Dask scheduler, to play there.
    :param progress: whether to show a progress bar on standard error.
    :param plugins: where its drop-ins are now, if they have moved, and any objects that played.
    :param allow_changes: whether to go on though the game's or an agent's files have changed.
    :returns: the tournament's id.
    :raises UsageError: if there is no such tournament.
    :raises ArenaError: if the game's or an agent's files have changed, or another process is
        playing the tournament.
    :raises KeyboardInterrupt: after Ctrl-C. The finished matches are stored, and `resume` goes on.
    """
    execution = Execution(storage.database_path(db), jobs, cluster)
    with storage.reading(db) as connection:
        stored = tournaments.load(connection, tournaments.find(connection, tournament))
    if stored.status == "finished":
        return stored.id
    with locked(execution.database, stored.id):
        resolved = restore(stored, plugins, db)
        versions = Versions(resolved, execution.database)
        if (changes := versions.changes_since(stored)) and not allow_changes:
            raise ArenaError(
                f"{changes} since tournament {stored.id} began",
                hint="restore it, or go on regardless with --allow-changes",
            )
        this_run = Run(resolved, versions, execution, execution.executor_for(resolved))
        with storage.writing(db) as connection:
            writer = Writer(connection, stored.id)
            with connection.begin():
                writer.enter(versions.entrant_records(stored.entrants))
            this_run.play(connection, writer, progress=progress)
    return stored.id
