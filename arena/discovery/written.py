"""Remembers which files an agent has itself written, to tell those from edits by a person.

The agent's process notes each file before it opens it, in a ledger in the cache. A line is `w` for
written or `r` for read, and then the file's path.
"""

import hashlib
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from arena.api.cache import cache_dir
from arena.discovery.sources import Source

_CHANGES = {"os.remove": 1, "os.truncate": 1, "os.rename": 2, "sqlite3.connect": 1}
"""Audit events that change files, each with how many of its first arguments are paths."""


class Written(NamedTuple):
    files: set[Path]
    read: set[Path]
    """The data files that it has read, whoever wrote them. These may decide how it plays."""


def written_by(source: Source) -> Written:
    found = Written(set(), set())
    with suppress(OSError):
        for line in ledger_of(source).read_bytes().splitlines():
            path = Path(os.fsdecode(line[2:]))
            (found.read if line.startswith(b"r") else found.files).add(path)
    return found


def note(source: Source, kind: str, paths: Iterable[str | Path]) -> None:
    with suppress(OSError):  # In the sandbox neither the cache nor the folder can be written.
        (ledger := ledger_of(source)).parent.mkdir(parents=True, exist_ok=True)
        with ledger.open("ab") as file:
            file.write(b"".join(os.fsencode(f"{kind} {path}\n") for path in paths))


class Recorder:
    """Notes what one drop-in does to the files in its folder, and to those that options name."""

    current: "Recorder | None" = None
    """The recorder of the drop-in whose code is running."""

    def __init__(self, source: Source) -> None:
        self.places = {str(source.folder)}
        self._source = source
        self._cache = str(cache_dir())
        _install_hook()

    def record(self, name: Any, *, reads: bool, writes: bool) -> None:
        if not isinstance(name, str | bytes | os.PathLike):
            return
        path = os.path.abspath(os.fsdecode(name))  # noqa: PTH100  (It runs at every `open`.)
        if not path.startswith(tuple(self.places)) or path.startswith(self._cache):
            return
        if writes:
            self._note("w", Path(path), self._noted.files)
        if reads and not path.endswith(".py"):
            self._note("r", Path(path), self._noted.read)

    def _note(self, kind: str, path: Path, noted: set[Path]) -> None:
        if path not in noted:
            noted.add(path)
            note(self._source, kind, [path])

    @cached_property
    def _noted(self) -> Written:
        return written_by(self._source)


def ledger_of(source: Source) -> Path:
    place = os.fsencode(source.workplace or source.origin)
    return cache_dir() / "written" / hashlib.sha256(place).hexdigest()[:24]


@cache
def _install_hook() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and Recorder.current:
        path, _, flags = arguments
        writes = bool(flags & (os.O_WRONLY | os.O_RDWR))
        reads = not flags & (os.O_WRONLY | os.O_TRUNC)
        Recorder.current.record(path, reads=reads, writes=writes)
    elif event in _CHANGES and Recorder.current:
        for path in arguments[: _CHANGES[event]]:
            Recorder.current.record(path, reads=event == "sqlite3.connect", writes=True)
