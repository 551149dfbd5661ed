"""Runs a tournament, or the rest of one: matches out to the workers, records in to the writer."""

import shlex
import signal
from collections.abc import Sequence
from contextlib import ExitStack, closing
from os import PathLike
from pathlib import Path

from arena.api.errors import ArenaError, UsageError
from arena.executors.batches import Batches
from arena.executors.executor import ResultStream
from arena.process.interrupts import signals_noted
from arena.tournament import storage
from arena.tournament.execution import Execution, MatchExecutor
from arena.tournament.formats.format import ResultsSoFar
from arena.tournament.lock import locked
from arena.tournament.observers import Observers
from arena.tournament.plan import Plan
from arena.tournament.progress import progress_bar
from arena.tournament.resolve import resolve, restore
from arena.tournament.resolved import ResolvedPlan
from arena.tournament.storage import File, Which
from arena_db.queries import tournaments
from arena_db.records import MatchRecord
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
    :returns: the tournament's id.
    :raises UsageError: if the plan can't be played. Nothing is stored then.
    :raises ArenaError: if the database, a worker or the cluster fails.
    :raises KeyboardInterrupt: after Ctrl-C. The finished matches are stored, and `resume` goes on.
    """
    if not isinstance(plan, Plan):
        raise UsageError('run takes a plan, as in arena.Plan("tictactoe", ["random", "greedy"])')
    execution = Execution(storage.database_path(db), jobs, cluster)
    resolved = resolve(plan)
    executor = execution.executor_for(resolved)
    with storage.writing(db) as connection, ExitStack() as held:
        with connection.begin():
            tournament = add_tournament(connection, resolved.record())
            writer = Writer(connection, tournament)
            writer.enter(resolved.entrant_records())
            held.enter_context(locked(execution.database, tournament))
        results = ResultsSoFar(connection, tournament)
        _play_the_rest(resolved, executor, results, writer, execution.database, progress)
    return tournament


def resume(
    tournament: Which = None,
    *,
    db: File = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
    plugins: Sequence[str | PathLike[str]] = (),
    allow_changes: bool = False,
) -> int:
    """Play the matches that a tournament still lacks.

    :param tournament: a tournament's id or name. By default the latest.
    :param db: the database's path. By default `ARENA_DB`, or else `arena.db`.
    :param jobs: the number of worker processes. By default one for each core.
    :param cluster: the address of a Dask scheduler, to play there.
    :param progress: whether to show a progress bar on standard error.
    :param plugins: where its drop-ins are now, if they have moved.
    :param allow_changes: whether to go on though the game's or an agent's code has changed.
    :returns: the tournament's id.
    :raises UsageError: if there is no such tournament.
    :raises ArenaError: if some code has changed, or another process is playing the tournament.
    :raises KeyboardInterrupt: after Ctrl-C. The finished matches are stored, and `resume` goes on.
    """
    execution = Execution(storage.database_path(db), jobs, cluster)
    with storage.reading(db) as connection:
        stored = tournaments.load(connection, tournaments.find(connection, tournament))
    if stored.status == "finished":
        return stored.id
    with locked(execution.database, stored.id):
        resolved = restore(stored, plugins)
        if (changed := resolved.changes_since(stored)) and not allow_changes:
            raise ArenaError(
                f"the code of {', '.join(changed)} has changed since tournament {stored.id} began",
                hint="restore it, or go on regardless with --allow-changes",
            )
        executor = execution.executor_for(resolved)
        with storage.writing(db) as connection:
            writer = Writer(connection, stored.id)
            with connection.begin():
                writer.enter(resolved.entrant_records())
            results = ResultsSoFar(connection, stored.id)
            _play_the_rest(resolved, executor, results, writer, execution.database, progress)
    return stored.id


def _play_the_rest(
    resolved: ResolvedPlan,
    executor: MatchExecutor,
    results: ResultsSoFar,
    writer: Writer,
    database: Path,
    progress: bool,
) -> None:
    format_ = resolved.format
    total = None if format_.may_end_early else format_.size
    with results.connection.begin():
        is_stored = tournaments.played(results.connection, results.tournament, format_.size)
    done = is_stored.count(True)
    try:
        with (
            # What has finished is stored before Ctrl-C or `kill` takes effect.
            signals_noted(signal.SIGINT, signal.SIGTERM) as interrupted,
            closing(Observers(resolved, results.tournament)) as observers,
            progress_bar(total, "match", shown=progress, done=done) as bar,
            closing(_play(resolved, executor, results, is_stored)) as stream,
        ):
            for records in stream:
                if records:
                    observers.matches_finished(writer.add_matches(records), records)
                    done += len(records)
                bar.set_postfix_str(format_.status, refresh=False)
                bar.update(len(records))
                if interrupted.is_set() and done < format_.size and not format_.is_decided:
                    raise KeyboardInterrupt
            writer.finish()
            observers.tournament_finished(done)
    except BaseException as error:
        go_on = ["arena", "resume", str(results.tournament)]
        if database != storage.database_path(None):
            go_on += ["--db", str(database)]
        stored = f"{done:,}" if total is None else f"{done:,} of {total:,}"
        error.add_note(f"{stored} matches are stored; go on with: {shlex.join(go_on)}")
        raise


def _play(
    resolved: ResolvedPlan, executor: MatchExecutor, results: ResultsSoFar, is_stored: bytearray
) -> ResultStream[MatchRecord]:
    """Play what the format calls for. The caller stores each list before it takes the next."""
    format_ = resolved.format
    with closing(executor):
        while True:
            with results.connection.begin():
                schedule = format_.schedule(results)
            left = schedule.size - is_stored.count(True)
            if format_.is_decided or not left:
                return
            specs = resolved.specs(each for each in schedule.pairings if not is_stored[each.number])
            with closing(executor.run(Batches(specs, left))) as stream:
                for finished in stream:
                    yield (admitted := format_.admit(finished))
                    for record in admitted:
                        is_stored[record.number] = True
                    if format_.is_decided:
                        return
