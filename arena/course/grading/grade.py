"""Grades every submission by a rubric, and does again only what has changed."""

from collections.abc import Sequence
from pathlib import Path

from arena.api.errors import UsageError
from arena.checks.search.suite import SearchCheck
from arena.course.grading import marks
from arena.course.grading.entrants import Candidate, candidates
from arena.course.grading.exams import Exam, Positions, run_exams
from arena.course.grading.matches import Matches
from arena.course.grading.records import Grade, Grading, Mark, Records
from arena.course.grading.rubric import Criterion, Rubric
from arena.course.grading.solutions import Solutions
from arena.course.grading.terms import Terms
from arena.discovery.sources import strays_in
from arena.discovery.spec import Spec
from arena.discovery.version import Version
from arena.tournament.execution import Execution


def grade(
    rubric: Rubric, submissions: Sequence[Path], execution: Execution, *, progress: bool = False
) -> Grading:
    if stray := next((file for path in submissions for file in strays_in(path)), None):
        raise UsageError(f"{stray} would get no grade", hint="run `arena collect` on its folder")
    grader = _Grader(rubric, submissions, execution)
    grader.play(progress=progress)
    grading = Grading(
        rubric.name,
        grader.terms.spec.text,
        rubric.max_points,
        grader.matches.tournament,
        list(rubric.interface.exempt),
        list(rubric.interface.library),
        list(map(grader.grade_of, grader.students)),
    )
    grader.records.save(grading)
    return grading


class _Grader:
    """Making one checks the whole rubric, before anything is played."""

    def __init__(self, rubric: Rubric, submissions: Sequence[Path], execution: Execution) -> None:
        self._criteria, self._execution = rubric.criteria, execution
        self.records = Records(execution.database)
        self.terms = terms = Terms.of(rubric, submissions, execution.database)
        self.students = list(candidates(terms.catalog, terms.game, rubric.interface))
        if not self.students:
            raise UsageError("there is no submission to grade", hint="name them with --plugins")
        self.matches = Matches(rubric, terms, self.students)
        self._solutions = {
            each: Solutions(each.positions, terms, self.records)
            for each in rubric.criteria
            if each.positions
        }
        self._exams = self._set_exams()

    def play(self, *, progress: bool) -> None:
        try:
            self.matches.play(self._execution, self.records, progress=progress)
            exams = list(self._exams.values())
            run_exams(exams, self.records, self._execution.jobs, progress=progress)
        except KeyboardInterrupt as interrupt:
            interrupt.__notes__ = ["what is done is kept; go on with the same command"]
            raise

    def grade_of(self, student: Candidate) -> Grade:
        played = self.matches.of(student.label)
        losses = sorted((e for e in played if e.score == 0), key=lambda each: not each.forfeit)
        return Grade(
            student.who.student,
            student.who.id,
            student.who.late,
            student.label,
            student.error,
            student.traceback,
            [self._mark(student, each) for each in self._criteria],
            [each.match for each in played],
            [each.match for each in losses],
        )

    def _set_exams(self) -> dict[tuple[str, Criterion], Exam]:
        terms, isolation = self.terms, self.terms.plan.isolation
        tests: dict[Criterion, tuple[Positions | SearchCheck, object]] = {}
        for criterion, solutions in self._solutions.items():
            openings = tuple(each.opening for each in solutions.problems)
            tests[criterion] = Positions(terms.spec, openings, terms.limits, isolation), openings
        for criterion in (each for each in self._criteria if each.algorithm):
            check = SearchCheck(criterion.algorithm, terms.spec, terms.limits, isolation)
            tests[criterion] = check, criterion.algorithm
        exams = {}
        for student in self.students if tests else ():
            if agent := student.agent:
                version = self._version_of(agent)
                for criterion, (test, subject) in tests.items():
                    key = "exam", terms.key, subject, agent.text, version
                    info = terms.catalog.info_of(agent)
                    exams[student.label, criterion] = Exam(key, test, agent, info)
        return exams

    def _version_of(self, agent: Spec) -> str:
        """The version that was last examined, if only the agent has changed its files since."""
        now, key = Version(agent, self._execution.database), ("examined", agent.text)
        now.remember()
        last = self.records.get(*key)
        if not (last and now.continues(last["files"])):
            self.records.put(last := {"version": now.fingerprint, "files": now.digests}, *key)
        return str(last["version"])

    def _mark(self, student: Candidate, criterion: Criterion) -> Mark:
        if student.error:
            return marks.mark(criterion, 0, "There is no agent to try.")
        if criterion.kind == "no_forfeit":
            if criterion.opponent:
                return marks.no_forfeit(criterion, self.matches.against(student.label, criterion))
            return marks.no_forfeit(criterion, self.matches.of(student.label))
        if criterion.kind == "beats":
            return marks.beats(criterion, self.matches.against(student.label, criterion))
        result = self.records.get(*self._exams[student.label, criterion].key)
        if isinstance(result, str):
            return marks.mark(criterion, 0, result)
        if criterion.kind == "solves":
            return marks.solves(criterion, self._solutions[criterion], result)
        return marks.implements(criterion, result)
