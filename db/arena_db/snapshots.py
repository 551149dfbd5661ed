"""Private copies of a database, for a reader who may not write beside it.

Readers and writers of a database in WAL mode meet in two files beside it, which last only while it
is open. A reader who can't create them takes no lock, and so would see the owner's next write tear
the pages. One who could create them, but not write the database, would lock its owner out.
"""

import os
import shutil
import weakref
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from tempfile import mkdtemp

from arena_db.errors import DatabaseError

_SUFFIXES = ("", "-wal", "-journal")

_Stamps = tuple[tuple[str, int, int, int], ...]
"""The suffix, inode, size and time of change of each file that holds some of a database."""


class Snapshot:
    """A place for a copy, which is deleted with the last reference to this object."""

    def __init__(self) -> None:
        self.path = Path(mkdtemp(prefix="arena-"), "snapshot.db")
        weakref.finalize(self, shutil.rmtree, self.path.parent, ignore_errors=True)


class Changed(Exception):
    """The database was written to while it was being copied."""


def is_writable(path: Path) -> bool:
    path = path.resolve()
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)


def snapshot_of(path: Path) -> Snapshot:
    """A copy of the database as it is now. Calls share one for as long as the database is idle."""
    try:
        return _copy(path.resolve(), stamps_of(path.resolve()))
    except FileNotFoundError:
        raise Changed from None
    except OSError as error:
        raise DatabaseError(
            f"can't copy {path} to read it without write permission: {error.strerror}",
            hint="check that you may read it, and that the temporary folder has room",
        ) from None


@lru_cache(maxsize=1)
def _copy(path: Path, stamps: _Stamps) -> Snapshot:
    snapshot = Snapshot()
    for suffix, *_ in stamps:
        shutil.copyfile(f"{path}{suffix}", f"{snapshot.path}{suffix}")
    if stamps_of(path) != stamps:
        raise Changed
    return snapshot


def stamps_of(path: Path) -> _Stamps:
    stamps = []
    for suffix in _SUFFIXES:
        with suppress(FileNotFoundError):
            status = Path(f"{path}{suffix}").stat()
            stamps.append((suffix, status.st_ino, status.st_size, status.st_mtime_ns))
    return tuple(stamps)
