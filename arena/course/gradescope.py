"""Grades one submission, and gives the `results.json` that Gradescope's autograder reads."""

import logging
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.api.errors import UsageError
from arena.course.collecting import register
from arena.course.collecting.collect import collect_one
from arena.course.grading.grade import grade
from arena.course.grading.records import Grading
from arena.course.grading.rubric import Rubric
from arena.report.redaction import redact
from arena.tournament.execution import Execution

log = logging.getLogger("arena")


def grade_one(rubric: Rubric, submission: Sequence[Path], execution: Execution) -> Grading:
    """Each student has a database of their own here, so the seed is never left to chance."""
    if len(submission) != 1 or not submission[0].exists():
        raise UsageError("--for gradescope grades one submission", hint="name it with --plugins")
    if (submission[0] / register.FILE).is_file():
        log.warning(
            f"{submission[0]} holds a class, and --for gradescope grades it as one student; "
            "drop that flag to grade each"
        )
    rubric = replace(rubric, settings={"seed": 0} | rubric.settings)
    with tempfile.TemporaryDirectory() as scratch:
        collect_one(submission[0], Path(scratch).resolve())
        return grade(rubric, [Path(scratch)], execution)


def results_of(grading: Grading) -> dict[str, Any]:
    (graded,) = grading.grades
    failure = "\n".join(filter(None, [graded.error, graded.traceback]))
    tests = [
        {
            "name": mark.criterion,
            "score": mark.points,
            "max_score": mark.max_points,
            "status": "passed" if mark.points == mark.max_points else "failed",
            "output": redact(f"{mark.reason}\n{mark.details}".strip()),
            "visibility": "visible",
        }
        for mark in graded.marks
    ]
    return {
        "score": graded.points,
        "output": redact(failure) or f"{graded.points:g} of {grading.max_points:g} points.",
        "visibility": "visible",
        "tests": tests,
        "leaderboard": [{"name": "Points", "value": graded.points, "order": "desc"}],
    }
