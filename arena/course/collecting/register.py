"""Who is in a collected folder. The list lies beside the students' folders, where none is shown."""

import json
import re
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path

from arena.api.errors import ArenaError
from arena.course.collecting.platforms import HandIn

FILE = ".students.json"

_MAX_LABEL = 60
_RESERVED = {"venv", "person", "aux", "con", "nul", "prn"}  # The last four are devices on Windows.


@dataclass
class Student:
    student: str
    id: str | None = None
    late: bool | None = None
    team: str | None = None
    digest: str = ""
    """The hash of the files as they were handed in."""
    entry: str = ""
    """The entry file as it was last written. An instructor's edit to that is kept."""
    notes: list[str] = field(default_factory=list)


def with_id(name: str, id_: str | None) -> str:
    """A student as a message names them, so that namesakes can be told apart."""
    return f"{name} ({id_})" if id_ and id_ != name else name


def read_register(folder: Path) -> dict[str, Student]:
    """The students by the names of their folders."""
    if not (path := folder / FILE).is_file():
        return {}
    try:
        return {label: Student(**each) for label, each in json.loads(path.read_bytes()).items()}
    except (ValueError, TypeError, AttributeError):
        raise ArenaError(f"can't read {path}", hint="collect into a new folder") from None


def write_register(folder: Path, students: dict[str, Student]) -> None:
    listed = {label: asdict(each) for label, each in sorted(students.items())}
    (draft := folder / f"{FILE}.part").write_text(json.dumps(listed, indent=1), "utf-8")
    draft.replace(folder / FILE)


def label_for(hand_in: HandIn, students: dict[str, Student], folder: Path) -> str:
    """The label that the student has had, or else a new one from the name."""
    for label, each in students.items():
        if (each.id or each.student) == (hand_in.id or hand_in.student):
            return label
    plain, numbered = _slug(hand_in.student), _slug(f"{hand_in.student[:40]} {hand_in.id or ''}")
    labels = (plain if n == 0 else numbered if n == 1 else f"{numbered}-{n}" for n in count())
    taken = {*students, *_RESERVED}
    return next(each for each in labels if each not in taken and not (folder / each).exists())


def _slug(name: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub("['\u2019]", "", name.lower()))
    return "-".join(words)[:_MAX_LABEL] or "student"
