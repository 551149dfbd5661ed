"""Puts positions, and the check of a search, to each agent. The work is shared among workers."""

from collections.abc import Sequence
from contextlib import closing, redirect_stderr
from io import StringIO
from typing import Any, NamedTuple

from arena.api.errors import ArenaError
from arena.api.limits import Limits
from arena.checks.search.suite import SearchCheck
from arena.course.grading.records import Records
from arena.discovery.manifest import PluginInfo
from arena.discovery.spec import Spec, prepared_game
from arena.executors.batches import Batches
from arena.executors.executor import Task
from arena.executors.local import local_executor
from arena.match.steps import Opening
from arena.process.alarm import alarm
from arena.process.isolation import Isolation
from arena.study.analysis import Analyst
from arena.tournament.progress import progress_bar


class Positions(NamedTuple):
    game: Spec
    openings: tuple[Opening, ...]
    limits: Limits
    isolation: Isolation

    def run(self, agent: Spec, _: PluginInfo) -> list[tuple[str | None, str | None]]:
        """For each position, the agent's move or else why it gave none."""
        analyst = Analyst(self.game, agent, self.limits, isolation=self.isolation)
        answers: list[tuple[str | None, str | None]] = []
        for opening in self.openings:
            try:
                with redirect_stderr(StringIO()):
                    answers.append((analyst.text_of(analyst.ask(opening)), None))
            except ArenaError as error:
                answers.append((None, error.problem.removeprefix(f"{agent.text} ")))
        return answers


class Exam(NamedTuple):
    key: tuple[object, ...]
    """The key of its result in `Records`."""
    test: Positions | SearchCheck
    agent: Spec
    info: PluginInfo


def run_exams(exams: Sequence[Exam], records: Records, jobs: int | None, *, progress: bool) -> None:
    """An exam whose result is on record is skipped, and each new result is saved at once."""
    if not (due := [each for each in exams if records.get(*each.key) is None]):
        return
    with (
        progress_bar(len(due), "check", shown=progress) as bar,
        closing(local_executor(_RUN_EXAM, jobs)) as executor,
        closing(executor.run(Batches(iter(due), len(due)))) as stream,
    ):
        for finished in stream:
            for key, result in finished:
                records.put(result, *key)
            bar.update(len(finished))


def _run_exam(exam: Exam) -> tuple[tuple[object, ...], Any]:
    return exam.key, [list(each) for each in exam.test.run(exam.agent, exam.info)]


def _give_up(exam: Exam, cause: str) -> tuple[tuple[object, ...], Any]:
    return exam.key, f"its check could not be finished: {cause}"


def _set_up_worker(exam: Exam) -> None:
    prepared_game(exam.test.game, "referee")
    alarm.install()


_RUN_EXAM: Task[Exam, tuple[tuple[object, ...], Any]] = Task(_run_exam, _give_up, _set_up_worker)
