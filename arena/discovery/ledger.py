"""Remembers which files an agent has itself written, to tell those from edits by a person.

The ledger is in the cache. A line is `w` for written or `r` for read, and then the file's path. A
file that is both has a receipt as well, which holds its signature as the agent last left it.
"""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.api.cache import PRIVATE, cache_dir
from arena.discovery.files import signature
from arena.discovery.sources import Source

_OPEN = " open"
_SECONDS_TO_WRITE = 1


class Written(NamedTuple):
    files: set[Path]
    read: set[Path]
    """The data files that it has read, whoever wrote them. These may decide how it plays."""

    @property
    def learnt(self) -> set[Path]:
        return self.files & self.read


class Ledger:
    """It is silent where it can't be written, as in the sandbox, where the agent can't write."""

    def __init__(self, source: Source) -> None:
        self.path = cache_dir() / PRIVATE / "written" / _hashed(source.workplace or source.origin)

    def read(self) -> Written:
        found = Written(set(), set())
        with suppress(OSError):
            for line in self.path.read_bytes().splitlines():
                path = Path(os.fsdecode(line[2:]))
                (found.read if line.startswith(b"r") else found.files).add(path)
        return found

    def note(self, kind: str, files: Iterable[Path]) -> None:
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as ledger:
                ledger.write(b"".join(os.fsencode(f"{kind} {file}\n") for file in files))

    def write_receipt(self, file: Path, *, is_open: bool = False) -> None:
        """A file that `is_open` is about to change, and the agent may die before it can say how."""
        with suppress(OSError):
            self._receipt(file).write_text(f"{signature(file)}{_OPEN * is_open}", "ascii")

    def is_as_left(self, file: Path) -> bool:
        """Whether the agent was the last to change the file."""
        receipt = self._receipt(file)
        with suppress(OSError):
            text = receipt.read_text("ascii")
            if text.removesuffix(_OPEN) == str(signature(file)):
                return True
            delay = abs(file.stat().st_mtime - receipt.stat().st_mtime)
            return text.endswith(_OPEN) and delay < _SECONDS_TO_WRITE
        return False

    def _receipt(self, file: Path) -> Path:
        return self.path.with_suffix(f".{_hashed(file)}")


def _hashed(path: str | Path) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:24]
