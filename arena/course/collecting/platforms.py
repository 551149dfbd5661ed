"""Says whose each file of a download is, by the shapes of Canvas, Moodle, Gradescope and GitHub."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from arena.api.errors import UsageError
from arena.course.collecting.archives import ARCHIVE_SUFFIX, Member

_MOODLE = re.compile(r"(.*)_(\d+)_assignsubmission_([a-z]+)_?(.*)", re.DOTALL)
_CANVAS = re.compile(r"(.*?)(_late)?_(\d+)_(?:(\d+)_(.+)|(?:text|link)\.html)", re.I | re.DOTALL)
_GRADESCOPE = re.compile(r"submission_(\d+)")
_METADATA = "submission_metadata.yml"
_LOOSE = re.compile(rf"(.+?)\.(py|py\.txt|ipynb|{ARCHIVE_SUFFIX})", re.IGNORECASE)

log = logging.getLogger("arena")


@dataclass
class HandIn:
    student: str
    id: str | None = None
    late: bool | None = None
    """None where the download does not say."""
    members: list[Member] = field(default_factory=list)
    """The files, with paths within the student's own folder, the oldest first."""
    is_renumbered: bool = False
    """Whether the platform names a file that is handed in again `agent-2.py`."""
    team: str | None = None


def hand_ins(members: Sequence[Member], name: str) -> list[HandIn]:
    """Each student's files. `name` is the download's own."""
    members = [each for each in members if not each.is_litter or each.parts[-1] == ".empty"]
    members, name = _unwrapped([each for each in members if each.parts != (".empty",)], name)
    tops = {each.parts[0] for each in members}
    shapes = {_MOODLE: _moodle, _GRADESCOPE: _gradescope, _CANVAS: _canvas}
    for shape, read in shapes.items():
        fitting = set(filter(shape.fullmatch, tops))
        if fitting and (shape is not _CANVAS or 2 * len(fitting) >= len(tops)):
            _warn_of_strays(tops - fitting - {_METADATA})
            return read([each for each in members if each.parts[0] in {*fitting, _METADATA}])
    return _folders(members, name)


def _unwrapped(members: list[Member], name: str) -> tuple[list[Member], str]:
    """Strip the folders that hold the whole download, but never one student's folder."""
    while len(tops := {each.parts[0] for each in members} - {"", ".."}) == 1:
        (top,) = tops
        below = [each._replace(parts=each.parts[1:]) for each in members if each.parts[0] == top]
        below = [each for each in below if each.parts != (".empty",)]
        if not all(each.parts for each in below) or _is_students(top):
            break
        is_own = name.endswith("-submissions") and top != name
        files = [each.parts[0] for each in below if len(each.parts) == 1]
        is_class = top.endswith("-submissions") or any(_is_students(e.parts[0]) for e in below)
        if is_own or (files and not is_class and len(files) == len(below) == 1) or not below:
            break
        _warn_of_strays({"/".join(each.parts) for each in members if each.parts[0] != top})
        members, name = below, top
    return members, name


def _is_students(name: str) -> bool:
    return any(shape.fullmatch(name) for shape in (_MOODLE, _GRADESCOPE, _CANVAS))


def _moodle(members: Sequence[Member]) -> list[HandIn]:
    found: dict[str, HandIn] = {}
    for member in members:
        if named := _MOODLE.fullmatch(member.parts[0]):
            student, id_, kind, file = named.groups()
            hand_in = found.setdefault(id_, HandIn(student, id_))
            if kind == "file" and (parts := (*filter(None, [file]), *member.parts[1:])):
                hand_in.members.append(member._replace(parts=parts))
    return list(found.values())


def _canvas(members: Sequence[Member]) -> list[HandIn]:
    found: dict[str, HandIn] = {}
    named = [(m, each) for each in members if (m := _CANVAS.fullmatch(each.parts[0]))]
    for name, member in sorted(named, key=lambda pair: int(pair[0][4] or 0)):
        student, late, id_, _, file = name.groups()
        hand_in = found.setdefault(id_, HandIn(student or id_, id_, False, is_renumbered=True))
        hand_in.late = hand_in.late or bool(late)
        if file:
            hand_in.members.append(member._replace(parts=(file, *member.parts[1:])))
    return list(found.values())


def _gradescope(members: Sequence[Member]) -> list[HandIn]:
    """Each member of a team gets its files. Of a student's submissions, the last counts."""
    submitters = _submitters(next((e for e in members if e.parts == (_METADATA,)), None))
    folders = _by_top([each for each in members if len(each.parts) > 1])
    found: dict[str, HandIn] = {}
    for folder in sorted(folders, key=lambda name: (len(name), name)):
        for student, id_ in submitters.get(folder) or [(folder, folder.rpartition("_")[2])]:
            found[id_ or student] = HandIn(student, id_, None, folders[folder], team=folder)
    return list(found.values())


def _submitters(metadata: Member | None) -> dict[str, list[tuple[str, str | None]]]:
    import yaml

    if metadata is None:
        log.warning(f"there is no {_METADATA}, so students are named by their submissions")
        return {}
    try:
        # This loader makes nothing but text, so an id keeps its zeros.
        listed = yaml.load(metadata.read(), yaml.BaseLoader)
        return {
            folder: [
                (each.get(":name") or each.get(":email") or folder, each.get(":sid") or None)
                for each in about.get(":submitters") or ()
            ]
            for folder, about in listed.items()
        }
    except (yaml.YAMLError, AttributeError, TypeError):
        raise UsageError(f"can't read {_METADATA}", hint="export the submissions again") from None


def _folders(members: Sequence[Member], name: str) -> list[HandIn]:
    """Each folder or file of code is a student's. GitHub Classroom puts a slug before each."""
    slug = name.removesuffix("submissions") if name.endswith("-submissions") else ""
    found: dict[str, HandIn] = {}
    strays = set()
    for top, own in _by_top(members).items():
        is_file = not own[0].parts
        loose = _LOOSE.fullmatch(top) if is_file else None
        if top in ("", "..") or (is_file and not loose and not own[0].is_link):
            strays.add(top or "/")
            continue
        student = (loose[1] if loose else top).removeprefix(slug)
        files = [own[0]._replace(parts=(PurePath(top).name,))] if is_file else own
        found.setdefault(student, HandIn(student, student)).members += files
    _warn_of_strays(strays)
    return list(found.values())


def _by_top(members: Sequence[Member]) -> dict[str, list[Member]]:
    grouped: dict[str, list[Member]] = {}
    for member in members:
        grouped.setdefault(member.parts[0], []).append(member._replace(parts=member.parts[1:]))
    return grouped


def _warn_of_strays(names: set[str]) -> None:
    for name in sorted(names):
        log.warning(f"{name} is left out: it is no student's")
