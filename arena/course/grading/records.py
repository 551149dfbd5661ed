"""What grading keeps in a folder beside the database, which itself holds the matches."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from arena.api.errors import UsageError


class Mark(NamedTuple):
    criterion: str
    points: float
    max_points: float
    reason: str
    details: str = ""


class Grade(NamedTuple):
    student: str
    id: str | None
    late: bool | None
    label: str
    error: str | None
    """Why the student has no agent."""
    traceback: str | None
    marks: list[Mark]
    matches: list[int]
    losses: list[int]
    """The matches that it lost, forfeits first."""

    @property
    def points(self) -> float:
        return round(sum(each.points for each in self.marks), 2)


class Grading(NamedTuple):
    name: str
    game: str
    max_points: float
    tournament: int | None
    plugins: list[str]
    """The rubric's own plugins, which may hold the game."""
    library: list[str]
    grades: list[Grade]


class Records:
    """A result's key is all that decides it, so a changed submission finds no result."""

    def __init__(self, database: Path) -> None:
        self._folder = database.with_name(f"{database.name}-grades")
        self._results = self._folder / "results.jsonl"
        self._known: dict[str, Any] = {}
        for line in self._results.read_bytes().splitlines() if self._results.exists() else ():
            with suppress(ValueError):  # A run that was killed may have left half a line.
                self._known.update(json.loads(line))

    def get(self, *key: object) -> Any:
        return self._known.get(_digest(key))

    def put(self, value: Any, *key: object) -> None:
        self._known[_digest(key)] = value
        self._folder.mkdir(parents=True, exist_ok=True)
        with self._results.open("a", encoding="utf-8") as file:
            file.write(f"\n{json.dumps({_digest(key): value})}")

    def save(self, grading: Grading) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        gradings = [each for each in self._gradings() if each.name != grading.name]
        (draft := self._folder / "gradings.part").write_text(json.dumps([*gradings, grading]))
        draft.replace(self._folder / "gradings.json")

    def load(self, name: str | None) -> Grading:
        """The grading by the rubric of this name, or the latest."""
        gradings = self._gradings()
        if found := [each for each in gradings if name in (None, each.name)]:
            return found[-1]
        names = ", ".join(each.name for each in gradings)
        raise UsageError(
            f"there is no grading {name!r}" if name else "no grading has finished",
            hint=f"choose from {names}" if names else "finish `arena grade` with the same --db",
        )

    def _gradings(self) -> list[Grading]:
        path = self._folder / "gradings.json"
        stored = [Grading(*each) for each in json.loads(path.read_bytes())] if path.exists() else []
        return [each._replace(grades=list(map(_grade, each.grades))) for each in stored]


def _grade(stored: Any) -> Grade:
    grade = Grade(*stored)
    return grade._replace(marks=[Mark(*each) for each in grade.marks])


def _digest(key: object) -> str:
    return hashlib.sha256(json.dumps(key, sort_keys=True, default=str).encode()).hexdigest()[:32]
