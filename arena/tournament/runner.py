"""Runs a tournament, or the rest of one: matches out to the workers, records in to the writer."""

import shlex
import signal
from collections.abc import Sequence
from contextlib import ExitStack, closing
from os import PathLike
from pathlib import Path

from sqlalchemy import Connection

from arena import storage
from arena.errors import ArenaError, UsageError
from arena.processes.interrupts import signals_noted
from arena.progress import progress_bar
from arena.storage import File, Which
from arena.tournament.claim import claimed
from arena.tournament.fixtures import Fixtures
from arena.tournament.observers import Observers
from arena.tournament.plan import Plan
from arena.tournament.preflight import draw_up
from arena.tournament.venue import Venue
from arena.workers.batches import Batches
from arena_db.queries import tournaments
from arena_db.queries.tournaments import StoredTournament
from arena_db.writer import Writer, add_tournament


def run(
    plan: Plan,
    *,
    db: File = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
) -> int:
    """Play a tournament and store it. Returns its id."""
    if not isinstance(plan, Plan):
        raise UsageError('run takes a plan, as in arena.Plan("tictactoe", ["random", "greedy"])')
    venue = Venue(storage.database_path(db), jobs, progress, cluster)
    fixtures = draw_up(plan)
    venue.prepare(fixtures)
    with storage.writing(db) as connection, ExitStack() as held:
        with connection.begin():
            tournament = add_tournament(connection, fixtures.record())
            writer = Writer(connection, tournament)
            writer.enter(fixtures.entrant_records())
            held.enter_context(claimed(venue.database, tournament))
        _play_the_rest(fixtures, venue, connection, writer)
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
    """Play the matches that a tournament still lacks. Returns its id."""
    venue = Venue(storage.database_path(db), jobs, progress, cluster)
    with storage.reading(db) as connection:
        stored = tournaments.load(connection, tournaments.find(connection, tournament))
    if stored.status == "finished":
        return stored.id
    with claimed(venue.database, stored.id):
        fixtures = Fixtures.restore(stored.record, stored.entrants, [Path(p) for p in plugins])
        if (changed := changes_since(stored, fixtures)) and not allow_changes:
            raise ArenaError(
                f"the code of {', '.join(changed)} has changed since tournament {stored.id} began; "
                "restore it, or go on regardless with --allow-changes"
            )
        venue.prepare(fixtures)
        with storage.writing(db) as connection:
            writer = Writer(connection, stored.id)
            with connection.begin():
                writer.enter(fixtures.entrant_records())
            _play_the_rest(fixtures, venue, connection, writer)
    return stored.id


def changes_since(stored: StoredTournament, fixtures: Fixtures) -> list[str]:
    """The game and the entrants whose code is not what it was."""
    pairs = zip(stored.entrants, fixtures.entrant_records(), strict=True)
    changed = [then.agent for then, now in pairs if then.fingerprint != now.fingerprint]
    same_game = stored.record.game_fingerprint == fixtures.record().game_fingerprint
    return changed if same_game else [stored.record.game, *changed]


def _play_the_rest(
    fixtures: Fixtures, venue: Venue, connection: Connection, writer: Writer
) -> None:
    size, test = fixtures.schedule.size, None
    with connection.begin():
        played = tournaments.played(connection, writer.tournament, size)
        if fixtures.plan.sprt:
            from arena.tournament.sequential import SequentialTest  # It loads SciPy.

            test = SequentialTest.restore(connection, writer.tournament)
    done = played.count(True)
    batches = Batches((spec for spec in fixtures.specs() if not played[spec.number]), size - done)
    try:
        with (
            # What has finished is stored before Ctrl-C or `kill` takes effect.
            signals_noted(signal.SIGINT, signal.SIGTERM) as interrupted,
            closing(Observers(fixtures, writer.tournament)) as observers,
            progress_bar(None if test else size, "match", shown=venue.progress, done=done) as bar,
            closing(venue.play(batches)) as deliveries,
        ):
            for records in deliveries:
                if test:
                    records = test.admit(records)
                    bar.set_postfix_str(test.status, refresh=False)
                if records:
                    observers.matches_finished(writer.add_matches(records), records)
                    done += len(records)
                bar.update(len(records))
                if test and test.verdict:
                    break
                if interrupted.is_set() and done < size:
                    raise KeyboardInterrupt
            deliveries.close()
            writer.finish()
            observers.tournament_finished(done)
    except BaseException as error:
        go_on = ["arena", "resume", str(writer.tournament)]
        if venue.database != storage.database_path(None):
            go_on += ["--db", str(venue.database)]
        stored = f"{done:,}" if test else f"{done:,} of {size:,}"
        error.add_note(f"{stored} matches are stored; go on with: {shlex.join(go_on)}")
        raise
