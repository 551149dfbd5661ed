"""Writes a folder for each student of a download, and says of each whether it enters."""

import shutil
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from arena.api.errors import ArenaError, UsageError
from arena.api.limits import Limits
from arena.course.collecting.archives import Member, in_folder, in_zip
from arena.course.collecting.choosing import Starter, choose, files_behind, is_code
from arena.course.collecting.copies import shapes
from arena.course.collecting.platforms import HandIn, hand_ins
from arena.course.collecting.register import (
    Student,
    label_for,
    read_register,
    with_id,
    write_register,
)
from arena.course.collecting.unpacking import Refused, Unpacked
from arena.discovery.catalog import Catalog
from arena.discovery.entry import ENTRY_FILE, Entry
from arena.discovery.interface import Interface
from arena.discovery.manifest import Manifest
from arena.text.source import hash_contents
from arena_db.records import Row

EARLIER = ".earlier"
"""The folder that keeps what a new download has replaced."""
OK = "ok"
NO_AGENT = "no agent: it has no subclass of arena.Agent"
_ONLY_STARTER = "only the starter code was handed in"


def collect(
    download: Path,
    into: Path,
    *,
    entry: str | None = None,
    starter: Path | None = None,
    interface: Interface,
    sandboxed: bool = False,
    limits: Limits | None = None,
) -> list[Row]:
    """A row for each student in `into`, from this download or an earlier one."""
    into, given = into.resolve(), Starter(starter)
    if into.is_relative_to(download.resolve()):
        raise UsageError(f"{into} lies within the download", hint="name another --into")
    with _opened(download) as members:
        name = download.resolve().name.removesuffix(".zip")
        if not (found := hand_ins(members, name)):
            raise UsageError(f"{download} holds no submission", hint="download it again")
        with _writing(into) as students:
            fresh = dict(_store(each, into, students, entry, given) for each in found)
    catalog = Catalog([into, interface], sandboxed=sandboxed, limits=limits)
    return _Statuses(into, students, given, fresh).rows(catalog)


def collect_one(submission: Path, into: Path) -> None:
    """Take a whole folder, or a file, as one student's."""
    if submission.is_dir():
        members = list(in_folder(submission))
    else:
        members = [Member((submission.name,), submission.stat().st_size, 0, submission.read_bytes)]
    hand_in = HandIn("submission", members=members)
    with _writing(into) as students:
        _store(hand_in, into, students, None, Starter(None))


@contextmanager
def _opened(download: Path) -> Iterator[list[Member]]:
    if download.is_dir():
        yield list(in_folder(download))
    elif not zipfile.is_zipfile(download):
        cause = "is not a whole zip" if download.exists() else "does not exist"
        raise UsageError(f"{download} {cause}", hint="name the platform's zip, or a folder")
    else:
        with zipfile.ZipFile(download) as archive:
            yield list(in_zip(archive))


@contextmanager
def _writing(into: Path) -> Iterator[dict[str, Student]]:
    students = read_register(into)
    try:
        into.mkdir(parents=True, exist_ok=True)
        try:
            yield students
        finally:
            write_register(into, students)
    except OSError as error:
        raise ArenaError(f"can't write in {into}: {error.strerror}", hint="check --into") from None


def _store(
    hand_in: HandIn, into: Path, students: dict[str, Student], wanted: str | None, starter: Starter
) -> tuple[str, list[str]]:
    """Returns the student's label, and the files that could be the agent's."""
    label = label_for(hand_in, students, into)
    student, folder = students.setdefault(label, Student(hand_in.student, hand_in.id)), into / label
    student.student, student.late, student.team = hand_in.student, hand_in.late, hand_in.team
    try:
        unpacked = Unpacked(hand_in)
        _write(unpacked, student, folder)
        entry, offering = choose(folder, wanted, starter)
    except Refused as refusal:
        _make_way(student, folder, f"refused: {refusal}")
        entry, offering, student.notes = Entry(problem=f"refused: {refusal}"), [], []
    if not entry.problem and _is_starter(folder, offering[:1] or entry.files, starter):
        entry = entry._replace(problem=_ONLY_STARTER)
    if entry.text() != student.entry or not (folder / ENTRY_FILE).exists():
        (folder / ENTRY_FILE).write_text(entry.text(), "utf-8")
        student.entry = entry.text()
    return label, offering


def _write(unpacked: Unpacked, student: Student, folder: Path) -> None:
    named = (bytes(path) + b"\0" + contents for path, contents in unpacked.files.items())
    student.notes = unpacked.notes
    if not _make_way(student, folder, hash_contents(named)):
        return
    for path, contents in unpacked.files.items():
        try:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("xb") as file:  # Two names may differ only in case.
                file.write(contents)
        except (OSError, ValueError) as error:
            shutil.rmtree(folder)
            raise Refused(f"{str(path)[:100]} can't be written: {type(error).__name__}") from None
        if path in unpacked.programs:
            (folder / path).chmod(0o755)


def _make_way(student: Student, folder: Path, digest: str) -> bool:
    """Unless the folder holds this hand-in already, put it aside and make an empty one."""
    if student.digest == digest and folder.is_dir():
        return False
    if folder.exists():
        places = (folder.parent / EARLIER / folder.name / str(number) for number in count(1))
        place = next(each for each in places if not each.exists())
        place.parent.mkdir(parents=True, exist_ok=True)
        folder.rename(place)
    folder.mkdir()
    student.digest = digest
    return True


def _is_starter(folder: Path, entries: Sequence[str], starter: Starter) -> bool:
    return all(map(starter.has, files_behind(folder, entries)))


class _Statuses:
    """What loading each folder, in a process of its own, tells of it."""

    def __init__(
        self,
        into: Path,
        students: dict[str, Student],
        starter: Starter,
        fresh: dict[str, list[str]],
    ) -> None:
        self._into, self._starter, self._fresh = into, starter, fresh
        self._students = {k: each for k, each in sorted(students.items()) if (into / k).is_dir()}

    def rows(self, catalog: Catalog) -> list[Row]:
        by_path = {each.source.path: each for each in catalog.manifests}
        manifests = {label: by_path[self._into / label] for label in self._students}
        alike: dict[frozenset[str], list[str]] = {}
        for label, manifest in manifests.items():
            files = files_behind(manifest.source.path, manifest.files)
            if own := shapes(list(filter(is_code, files))) - self._starter.shapes:
                alike.setdefault(own, []).append(label)
        copies = {label: group for group in alike.values() for label in group}
        return [self._row(label, each, copies.get(label, [])) for label, each in manifests.items()]

    def _row(self, label: str, manifest: Manifest, copies: Sequence[str]) -> Row:
        student = self._students[label]
        others = [self._students[each] for each in copies if each != label]
        status = self._status(label, manifest)
        return {
            "student": student.student,
            "id": student.id,
            "late": student.late,
            "status": status,
            "folder": str(self._into / label),
            "same_as": [self._name(e) for e in others if not (e.team and e.team == student.team)],
            "notes": [*student.notes, *self._choices(label, manifest)],
        }

    def _name(self, student: Student) -> str:
        has_namesake = sum(each.student == student.student for each in self._students.values()) > 1
        return with_id(student.student, student.id) if has_namesake else student.student

    def _status(self, label: str, manifest: Manifest) -> str:
        folder = self._into / label
        if manifest.error:
            # A problem that this module wrote into the entry file comes back as the error.
            is_ours = manifest.error[:40] in self._students[label].entry + _ONLY_STARTER
            return manifest.error if is_ours else f"failed to load: {manifest.error}"
        if not (agents := [info for info in manifest.infos if info.kind == "agent"]):
            return f"{NO_AGENT}, and --adapter is not given"
        if manifest.files and _is_starter(folder, manifest.files, self._starter):
            (folder / ENTRY_FILE).write_text(Entry(problem=_ONLY_STARTER).text(), "utf-8")
            return _ONLY_STARTER
        if all(info.needs_arguments for info in agents):
            required = ", ".join(each.name for each in agents[0].parameters if each.required)
            return f"can't be built: its constructor has no default for {required}"
        return OK

    def _choices(self, label: str, manifest: Manifest) -> Iterator[str]:
        if label not in self._fresh:
            yield "kept from an earlier download"
        python = list((self._into / label).rglob("*.py"))
        taken = manifest.files or self._fresh.get(label, [])[:1]
        if others := [each for each in self._fresh.get(label, ()) if each not in taken]:
            yield f"took {', '.join(taken)}, not {', '.join(others[:5])}"
        elif taken and len(python) > len(files_behind(self._into / label, taken)):
            yield f"took {', '.join(taken)}"
        if len(manifest.classes) > 1:
            yield f"took class {manifest.classes[0]}, not {', '.join(manifest.classes[1:6])}"
