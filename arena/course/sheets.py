"""Fills in a platform's own sheet of grades. Every other cell stays as it was."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.api.errors import UsageError, suggest
from arena.course.collecting.register import with_id
from arena.course.grading.records import Grade, Grading
from arena.report.redaction import redact
from arena.text.files import read_text

_CANVAS_COLUMNS = {"student", "id", "sis user id", "sis login id", "integration id", "section"}
_ASSIGNMENT = re.compile(r".*\(\d+\)")
_ID_HEADINGS = {"canvas": "id", "moodle": "identifier"}
_NAME_HEADINGS = {"canvas": "student", "moodle": "full name"}
_EXPORTS = {
    "canvas": "export the grades from Canvas as CSV",
    "moodle": "download the assignment's grading worksheet from Moodle",
}
_DELIMITERS = ",;\t"
_OWN_COMMENT = re.compile(r"Points: .+: [\d.]+ of [\d.]+\.|No agent was loaded: .*", re.DOTALL)


class Filled(NamedTuple):
    text: str
    only_graded: list[str]
    only_listed: list[str]
    warnings: list[str]


class Sheet:
    """It is read, and its column found, before anything is graded."""

    def __init__(self, path: Path, platform: str, column: str | None, name: str) -> None:
        self._path, self._platform = path, platform
        if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise UsageError(f"{path} is a workbook", hint="save it as CSV")
        self._rows, self._top = self._read(read_text(path))
        self._headings = [_plain(cell) for cell in self._rows[self._top]]
        self._id = self._headings.index(_ID_HEADINGS[platform])
        self._name = self._headings.index(_NAME_HEADINGS[platform])
        self._grade = self._grade_column(column, name)

    def filled(self, grading: Grading) -> Filled:
        """Students are matched by id. One that has none is matched by a name or a login."""
        width = len(self._headings)
        body = [row for row in self._rows[self._top + 1 :] if any(map(str.strip, row))]
        for row in body:
            row += [""] * (width - len(row))
        listed = [row for row in body if _digits(row[self._id])]
        matched, only_graded = set(), []
        for grade in grading.grades:
            if not (rows := self._rows_of(grade, listed)):
                only_graded.append(with_id(grade.student, grade.id))
            for row in rows:
                self._fill(row, grade)
                matched.add(id(row))
        if not matched:
            raise UsageError(
                f"nobody who was graded, such as {only_graded[0]}, is in {self._path}",
                hint="export the sheet from the assignment that the download came from",
            )
        text = io.StringIO()
        table = [self._rows[self._top], *body]
        csv.writer(text, lineterminator="\n").writerows(table)
        only_listed = [
            with_id(row[self._name].strip(), _digits(row[self._id]))
            for row in listed
            if id(row) not in matched
        ]
        warnings = self._other_scale(body, grading.max_points)
        return Filled(text.getvalue(), only_graded, only_listed, warnings)

    def _read(self, text: str) -> tuple[list[list[str]], int]:
        """The rows, and the place of the headings, by the delimiter that gives these."""
        wanted = {_ID_HEADINGS[self._platform], _NAME_HEADINGS[self._platform]}
        for delimiter in _DELIMITERS:
            try:
                lines = io.StringIO(text)
                rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
            except csv.Error as error:
                raise UsageError(f"can't read {self._path}: {error}") from None
            for place, row in enumerate(rows):
                if wanted <= set(map(_plain, row)):
                    return rows, place
        columns = " and ".join(repr(each.title()) for each in sorted(wanted))
        raise UsageError(
            f"{self._path} has no columns {columns}",
            hint=f"{_EXPORTS[self._platform]}, in English",
        )

    def _grade_column(self, column: str | None, name: str) -> int:
        headings = self._headings
        if column is None and self._platform == "moodle":
            column = "grade"
        assignments = [each for each in headings if _ASSIGNMENT.fullmatch(each)]
        if column is None and len(assignments) == 1:
            return headings.index(assignments[0])
        wanted = _plain(column or name)
        fitting = [each for each in headings if wanted in (each, each.rpartition(" (")[0])]
        if len(fitting) == 1 and fitting[0] not in _CANVAS_COLUMNS:
            return headings.index(fitting[0])
        problem = f"has no column {column!r}" if column else f"has {len(assignments)} assignments"
        way_out = f"name one with --column: {suggest(column or '', assignments or headings)}"
        raise UsageError(f"{self._path} {problem}", hint=way_out)

    def _rows_of(self, grade: Grade, listed: Sequence[list[str]]) -> list[list[str]]:
        """Gradescope's id is the school's, which may also be the platform's for someone else."""
        id_ = grade.id or ""
        by_key, by_name = self._rows_with(id_, listed), self._rows_with(grade.student, listed)
        if len(by_key) == 1 and by_key[0] in by_name:
            return by_key
        if by_id := [row for row in listed if _digits(row[self._id]) == id_.lstrip("0")]:
            return by_id
        # A namesake must not get a numbered student's points.
        found = by_key if id_.isdecimal() or len(by_key) == 1 else by_name
        return found if len(found) == 1 else []

    def _rows_with(self, text: str, listed: Sequence[list[str]]) -> list[list[str]]:
        """The rows that have it as their name, their login or the school's id."""
        keys = ("sis user id", "sis login id", "email address", "id number", "username")
        columns = [self._name, *(at for at, each in enumerate(self._headings) if each in keys)]
        wanted = _letters(text)
        return [row for row in listed if any(wanted in _spellings(row[at]) for at in columns)]

    def _fill(self, row: list[str], grade: Grade) -> None:
        row[self._grade] = f"{grade.points:.2f}".rstrip("0").rstrip(".")
        if "feedback comments" in self._headings:
            at = self._headings.index("feedback comments")
            if not row[at].strip() or _OWN_COMMENT.fullmatch(row[at]):
                row[at] = _comment(grade)

    def _other_scale(self, body: Sequence[list[str]], max_points: float) -> list[str]:
        if "maximum grade" in self._headings:
            cells = [row[self._headings.index("maximum grade")] for row in body]
        else:
            cells = [r[self._grade] for r in body if _plain(r[self._name]) == "points possible"]
        for cell in cells[:1]:
            number = re.fullmatch(r"\d+(\.\d*)?", cell.strip().replace(",", "."))
            if number and float(number[0]) != max_points:
                scales = f"{self._path} is out of {cell}, and the rubric out of {max_points:g}"
                return [f"{scales}; the points are not scaled, so change one before you upload"]
        return []


def _comment(grade: Grade) -> str:
    if grade.error:
        return f"No agent was loaded: {redact(grade.error).removeprefix('no agent: ')}"
    parts = [f"{each.criterion}: {each.points:g} of {each.max_points:g}" for each in grade.marks]
    return f"Points: {'; '.join(parts)}."


def _plain(cell: str) -> str:
    return " ".join(cell.replace("_", " ").lower().split())


def _digits(cell: str) -> str:
    """The id in `Participant 42`, or in `1,042.0` as a spreadsheet may write it."""
    return re.sub(r"\D", "", re.sub(r"[.,]0{1,2}$", "", cell.strip())).lstrip("0")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


@cache  # Each cell is compared with every student.
def _spellings(cell: str) -> set[str]:
    last, _, first = cell.partition(",")
    return {_letters(each) for each in (cell, first + last, cell.partition("@")[0])} - {""}
