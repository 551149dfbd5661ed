"""A student's files in memory, with their names restored and their archives opened."""

import io
import re
import stat
import zipfile
from collections.abc import Iterable
from itertools import chain, count
from pathlib import PurePath, PurePosixPath

from arena.course.collecting.archives import ARCHIVE_SUFFIX, UNREADABLE, Member, in_tar, in_zip
from arena.course.collecting.notebooks import modules_of
from arena.course.collecting.platforms import HandIn
from arena.discovery.entry import ENTRY_FILE
from arena.discovery.sources import PROGRAM_MANIFEST

MAX_BYTES = 100 * 2**20
MAX_FILES = 5_000
MAX_NESTING = 3

_ARCHIVE = re.compile(rf".*\.({ARCHIVE_SUFFIX})", re.IGNORECASE)
_CODE = re.compile(rf".*\.(py|py\.txt|ipynb|{ARCHIVE_SUFFIX})|{PROGRAM_MANIFEST}", re.IGNORECASE)
_ZIP_SIGNATURE = b"PK\3\4"
_PYTHON = re.compile(r"\.py(-\d+)?(\.py|\.txt)?$", re.IGNORECASE)
_DOWNLOADED_AGAIN = re.compile(r" ?\(\d+\)(?=\.py$)")
_HANDED_IN_AGAIN = re.compile(r"-\d{1,2}(?=\.\w+$)")


class Refused(Exception):
    """One student's files can't be taken. The message says why."""


class Unpacked:
    def __init__(self, hand_in: HandIn) -> None:
        self.files: dict[PurePosixPath, bytes] = {}
        self.programs: set[PurePosixPath] = set()
        """The files that may be run."""
        self.notes: list[str] = []
        self._bytes = self._count = 0
        try:
            members = self._checked(hand_in.members)
            self._add_all(self._latest(members) if hand_in.is_renumbered else members, 0)
        except UNREADABLE as error:
            raise Refused(f"an archive can't be read ({str(error)[:100]})") from None
        self._open_notebooks()
        for path in sorted(self.files, reverse=True):
            if (plain := path.with_name(_DOWNLOADED_AGAIN.sub("", path.name))) not in self.files:
                self._move(path, plain)
        self._drop_wrapping()

    def _checked(self, members: Iterable[Member]) -> list[Member]:
        """Sizes are as declared, which is all that a zip or a tar will then give."""
        kept = []
        for member in members:
            name = "/".join(member.parts)
            self._bytes += 0 if member.is_litter else member.size
            if self._bytes > MAX_BYTES or member.size > MAX_BYTES or self._count >= MAX_FILES:
                raise Refused(f"it unpacks to over {MAX_BYTES >> 20} MB or {MAX_FILES:,} files")
            if member.is_litter:
                continue
            has_drive = any(PurePath(part).drive for part in member.parts)  # Only on Windows.
            if has_drive or ".." in member.parts or not all(member.parts) or not member.parts:
                raise Refused(f"the path {name} climbs out of its folder")
            if member.is_link:
                raise Refused(f"{name} is a link")
            self._count += 1
            kept.append(member)
        return kept

    def _latest(self, members: list[Member]) -> list[Member]:
        """`agent-2.py` is `agent.py` again. A data file keeps a number that the code names."""
        code = b"".join(each.read() for each in members if _PYTHON.search(each.parts[-1]))
        latest: dict[tuple[str, ...], Member] = {}
        for member in members:
            first, *rest = member.parts
            plain = first if first.encode() in code else _HANDED_IN_AGAIN.sub("", first)
            if earlier := latest.get(parts := (plain, *rest)):
                self.notes.append(f"took {first}, not the earlier {earlier.parts[0]}")
            latest[parts] = member
        return [member._replace(parts=parts) for parts, member in latest.items()]

    def _add_all(self, members: Iterable[Member], nesting: int) -> None:
        for member in sorted(members, key=lambda each: bool(_ARCHIVE.fullmatch(each.parts[-1]))):
            path, contents = PurePosixPath(*member.parts), member.read()
            if not (_ARCHIVE.fullmatch(path.name) and self._open(path, contents, nesting)):
                self._add(path, contents, is_program=bool(member.mode & stat.S_IXUSR))

    def _open(self, path: PurePosixPath, contents: bytes, nesting: int) -> bool:
        """An archive that holds no code, such as a saved model, stays as it is."""
        # Not `zipfile.is_zipfile`, which also finds a zip, or NumPy's arrays, within a plain tar.
        is_zip = contents.startswith(_ZIP_SIGNATURE) or path.suffix.lower() == ".zip"
        inside = self._checked(
            in_zip(zipfile.ZipFile(io.BytesIO(contents))) if is_zip else in_tar(contents)
        )
        if not any(_CODE.fullmatch(each.parts[-1]) for each in inside):
            return False
        if nesting == MAX_NESTING:
            raise Refused(f"its archives are nested more than {MAX_NESTING} deep")
        clashes = any(path.parent.joinpath(*each.parts) in self.files for each in inside)
        folder = (path.with_suffix("") if clashes else path.parent).parts
        self._add_all([each._replace(parts=folder + each.parts) for each in inside], nesting + 1)
        return True

    def _add(self, path: PurePosixPath, contents: bytes, *, is_program: bool = False) -> None:
        if path.name.casefold() == ENTRY_FILE:  # Windows and macOS ignore case.
            self.notes.append(f"its own {ENTRY_FILE} is replaced")
            return
        plain = path.with_name(_PYTHON.sub(".py", path.name))
        # A number, since a word such as "copy" would rank the file below the unchanged starter.
        names = chain([plain], (plain.with_stem(f"{plain.stem}_{n}") for n in count(2)))
        path = next(each for each in names if self.files.get(each, contents) == contents)
        if path != plain:
            self.notes.append(f"a second {plain} is kept as {path.name}")
        self.files[path] = contents
        if is_program:
            self.programs.add(path)

    def _open_notebooks(self) -> None:
        for path in [each for each in self.files if each.suffix.lower() == ".ipynb"]:
            try:
                modules = modules_of(self.files[path], f"{path.stem}.py")
            except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
                self.notes.append(f"{path} is no notebook that can be read")
                continue
            for name, code in modules.items():
                self._add(path.with_name(name), code.encode(errors="replace"))

    def _drop_wrapping(self) -> None:
        """Lift the files out of folders that hold them all, unless those are a package."""
        while len(tops := {path.parts[0] for path in self.files}) == 1:
            top = PurePosixPath(*tops)
            if top in self.files or top / "__init__.py" in self.files:
                return
            self.files = {path.relative_to(top): each for path, each in self.files.items()}
            self.programs = {path.relative_to(top) for path in self.programs}

    def _move(self, old: PurePosixPath, new: PurePosixPath) -> None:
        self.files[new] = self.files.pop(old)
        self.programs.discard(old)
