"""Writes a folder for each student of a download."""

import logging
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from arena.api.errors import ArenaError, UsageError
from arena.api.limits import Limits
from arena.course.collecting.archives import Member, in_folder, in_zip
from arena.course.collecting.choosing import Starter, choose, files_in, is_named
from arena.course.collecting.platforms import HandIn, hand_ins
from arena.course.collecting.register import Student, label_for, read_register, write_register
from arena.course.collecting.statuses import ONLY_STARTER, Statuses, is_starter
from arena.course.collecting.unpacking import Refused, Unpacked
from arena.discovery.catalog import Catalog
from arena.discovery.entry import ENTRY_FILE, Entry
from arena.discovery.interface import Interface
from arena.text.escaping import printable
from arena.text.source import hash_contents
from arena_db.records import Row

EARLIER = ".earlier"
"""The folder that keeps what a new download has replaced."""

log = logging.getLogger("arena")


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
    if entry and not any(is_named(f, entry) for label in fresh for f in files_in(into / label)):
        log.warning(printable(f"nobody handed in {entry}, so --entry decides nothing"))
    catalog = Catalog([into, interface], sandboxed=sandboxed, limits=limits)
    return Statuses(into, students, given, fresh).rows(catalog)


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
    if not entry.problem and is_starter(folder, offering[:1] or entry.files, starter):
        entry = entry._replace(problem=ONLY_STARTER)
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
