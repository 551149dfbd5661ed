"""The files that each of Python's audit events is about to read or to change."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

WRITE_AHEAD_LOG = "-wal"
"""Ends the name of the file that holds the latest changes to an SQLite database."""


class Access(NamedTuple):
    path: str
    reads: bool = False
    writes: bool = True


def _open(file: Any, _: object, flags: int) -> Iterator[Access]:
    if isinstance(file, str | bytes | os.PathLike):
        reads, writes = not flags & (os.O_WRONLY | os.O_TRUNC), flags & (os.O_WRONLY | os.O_RDWR)
        yield Access(os.fsdecode(file), reads, bool(writes))


def _truncate(file: Any, _: int) -> Iterator[Access]:
    return _open(file, None, os.O_WRONLY)


def _remove(path: Any, folder: int | None = None) -> Iterator[Access]:
    """`rmtree` goes on to remove each file by the descriptor of its `folder`, and by no path."""
    if folder in (None, -1):
        yield from map(Access, _all_at(path, os.fsdecode(path)))


def _rename(old: Any, new: Any, *_: int) -> Iterator[Access]:
    for place in (old, new):
        yield from map(Access, _all_at(old, os.fsdecode(place)))


def _all_at(path: Any, place: str) -> list[str]:
    """A file, or the files of a folder, as they would be named if it lay at `place`."""
    if (top := Path(os.fsdecode(path))).is_symlink() or not top.is_dir():
        return [place]
    return [str(place / each.relative_to(top)) for each in top.rglob("*") if not each.is_dir()]


def _connect(database: Any) -> Iterator[Access]:
    """SQLite keeps other files beside a database, even for one that it only reads."""
    path, writes = os.fsdecode(database), True
    if path.startswith("file:"):
        uri = urlsplit(path)
        path = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(uri.path))  # Windows's `file:///C:/book.db`.
        writes = parse_qs(uri.query).get("mode") != ["ro"]
    if path not in ("", ":memory:"):
        yield from (Access(path, True, writes), Access(path + WRITE_AHEAD_LOG, True))
        yield from (Access(f"{path}-shm"), Access(f"{path}-journal"))


ACCESSES: dict[str, Callable[..., Iterator[Access]]] = {
    "open": _open,
    "os.truncate": _truncate,
    "os.remove": _remove,
    "shutil.rmtree": _remove,
    "os.rename": _rename,
    "sqlite3.connect": _connect,
}
