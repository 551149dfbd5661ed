"""The files of a zip, a tar or a folder. None is read until it is asked for."""

import io
import lzma
import os
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

ARCHIVE_SUFFIX = r"zip|tar|tar\.(?:gz|bz2|xz)|tgz|tbz2|txz"
"""A regular expression."""
UNREADABLE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
)
"""What a broken archive raises. The last is for a password, or for an unknown compression."""

_LITTER = re.compile(r"\.(?!\.$).*|__MACOSX|__pycache__|venv|node_modules|Thumbs\.db|desktop\.ini")
_HAS_UTF8_NAMES = 0x800


class Member(NamedTuple):
    parts: tuple[str, ...]
    """Its path. An absolute one begins with the empty text."""
    size: int
    mode: int
    read: Callable[[], bytes]

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.mode)

    @property
    def is_litter(self) -> bool:
        return ".." not in self.parts and any(map(_LITTER.fullmatch, self.parts))


def in_zip(archive: zipfile.ZipFile) -> Iterator[Member]:
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & _HAS_UTF8_NAMES:
            with suppress(UnicodeError):  # macOS writes UTF-8, and does not say so.
                name = name.encode("cp437").decode()
        if not name.endswith(("/", "\\")):
            read = partial(archive.read, info)
            yield Member(_parts(name), info.file_size, info.external_attr >> 16, read)


def in_tar(contents: bytes) -> Iterator[Member]:
    archive = tarfile.open(fileobj=io.BytesIO(contents))  # noqa: SIM115  (It is in memory.)

    def read(info: tarfile.TarInfo) -> bytes:
        return (archive.extractfile(info) or io.BytesIO()).read()

    for info in archive:
        if not info.isdir():
            mode = info.mode if info.isfile() else stat.S_IFLNK
            yield Member(_parts(info.name), info.size, mode, partial(read, info))


def in_folder(folder: Path) -> Iterator[Member]:
    """A folder with no file in it gives a hidden one, so that its student is still listed."""
    for top, folders, files in os.walk(folder):
        place = Path(top).relative_to(folder).as_posix()
        folders[:] = sorted(name for name in folders if not _LITTER.fullmatch(name))
        yield Member(_parts(f"{place}/.empty"), 0, 0, bytes)
        for path in (Path(top, name) for name in (*sorted(files), *folders)):
            status = path.lstat()
            if stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode):
                parts = _parts(f"{place}/{path.name}")
                yield Member(parts, status.st_size, status.st_mode, path.read_bytes)


def _parts(name: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    first, *rest = re.split(r"[/\\]+", re.sub(r"^[A-Za-z]:", "", text))
    return tuple(part for part in (first, *rest) if part != ".")
