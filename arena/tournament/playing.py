"""Plays the matches that a stored tournament lacks, and stores each as it finishes."""

import signal
from contextlib import closing
from dataclasses import dataclass

from sqlalchemy import Connection

from arena.executors.batches import Batches
from arena.executors.executor import ResultStream
from arena.match.late_failures import LateFailures
from arena.process.fallbacks import Fallbacks
from arena.process.interrupts import signals_noted
from arena.text.commands import join_command
from arena.tournament import storage
from arena.tournament.adjudication import ValueScales
from arena.tournament.execution import Execution, MatchExecutor
from arena.tournament.formats.format import ResultsSoFar
from arena.tournament.node_budget import NodeBudgets
from arena.tournament.observers import Observers
from arena.tournament.progress import progress_bar
from arena.tournament.resolved import ResolvedPlan
from arena.tournament.versions import Versions
from arena_db.queries import tournaments
from arena_db.records import MatchRecord
from arena_db.writer import Writer


@dataclass(frozen=True)
class Run:
    """One call of `run` or `resume`."""

    resolved: ResolvedPlan
    versions: Versions
    execution: Execution
    executor: MatchExecutor

    def play(self, connection: Connection, writer: Writer, *, progress: bool) -> None:
        format_, results = self.resolved.format, ResultsSoFar(connection, writer.tournament)
        total = None if format_.may_end_early else format_.size
        with connection.begin():
            is_stored = tournaments.played(connection, writer.tournament, format_.size)
        done, budgets = is_stored.count(True), NodeBudgets(self.resolved)
        fallbacks, scales = Fallbacks(), ValueScales(self.resolved.plan, self.resolved.game)
        late_failures = LateFailures()
        try:
            with (
                # What has finished is stored before Ctrl-C or `kill` takes effect.
                signals_noted(signal.SIGINT, signal.SIGTERM) as interrupted,
                self.versions.playing(),
                closing(Observers(self.resolved, writer.tournament)) as observers,
                progress_bar(total, "match", shown=progress, done=done) as bar,
                closing(self._stream(results, is_stored)) as stream,
            ):
                for records in stream:
                    if records:
                        self.versions.check(records)
                        ids = writer.add_matches(records)
                        done += len(records)
                        observers.matches_finished(ids, records)
                        budgets.warn_of_excess(records)
                        scales.warn_of_mismatch(records)
                        fallbacks.relay_matches(records)
                        late_failures.warn(records)
                    bar.set_postfix_str(format_.status, refresh=False)
                    bar.update(len(records))
                    if interrupted.is_set() and done < format_.size and not format_.is_decided:
                        raise KeyboardInterrupt
                writer.finish()
                observers.tournament_finished(done)
        except BaseException as error:
            stored = f"{done:,}" if total is None else f"{done:,} of {total:,}"
            error.add_note(f"{stored} matches are stored; go on with: {self._resuming(writer)}")
            raise

    def _stream(self, results: ResultsSoFar, is_stored: bytearray) -> ResultStream[MatchRecord]:
        """Play what the format calls for. The caller stores each list before it takes the next."""
        format_ = self.resolved.format
        with closing(self.executor):
            while True:
                with results.connection.begin():
                    schedule = format_.schedule(results)
                left = schedule.size - is_stored.count(True)
                if format_.is_decided or not left:
                    return
                unplayed = (each for each in schedule.pairings if not is_stored[each.number])
                batches = Batches(self.resolved.specs(unplayed), left)
                with closing(self.executor.run(batches)) as stream:
                    for finished in stream:
                        yield (admitted := format_.admit(finished))
                        for record in admitted:
                            is_stored[record.number] = True
                        if format_.is_decided:
                            return

    def _resuming(self, writer: Writer) -> str:
        words = ["arena", "resume", str(writer.tournament)]
        if self.execution.database != storage.database_path(None):
            words += ["--db", str(self.execution.database)]
        return join_command(words)
