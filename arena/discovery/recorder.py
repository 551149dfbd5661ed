"""Keeps a drop-in's ledger from within its process, by noting each file before it is opened."""

import os
import sys
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from arena.api.cache import cache_dir
from arena.discovery.accesses import ACCESSES
from arena.discovery.files import Signature, signature
from arena.discovery.ledger import Ledger, Written
from arena.discovery.sources import Source

_UNSETTLED = ()


class Recorder:
    """Notes what one drop-in does to the files in its folder, and to those that options name."""

    current: "Recorder | None" = None
    """The recorder of the drop-in whose code is running."""

    def __init__(self, source: Source) -> None:
        self.places = {str(source.folder)}
        self._ledger = Ledger(source)
        self._cache = str(cache_dir())
        self._receipts: dict[Path, Signature] = {}
        _install_hook()

    def record(self, name: str, *, reads: bool, writes: bool) -> None:
        path = os.path.abspath(name)  # noqa: PTH100  (It runs at every `open`.)
        if not path.startswith(tuple(self.places)) or path.startswith(self._cache):
            return
        file, noted = Path(path), self._noted
        if writes:
            self._note("w", file, noted.files)
        if reads and not path.endswith(".py"):
            self._note("r", file, noted.read)
        if file in noted.files and file in noted.read and (writes or file not in self._receipts):
            self._receipts[file] = _UNSETTLED
            self._ledger.write_receipt(file, is_open=True)

    def end_call(self) -> None:
        """Bring the receipts up to date. A file that stays open changes with no further event."""
        for file, then in list(self._receipts.items()):
            if (now := signature(file)) != then:
                self._receipts[file] = now
                self._ledger.write_receipt(file)

    def _note(self, kind: str, path: Path, noted: set[Path]) -> None:
        if path not in noted:
            noted.add(path)
            self._ledger.note(kind, [path])

    @cached_property
    def _noted(self) -> Written:
        return self._ledger.read()


@cache
def _install_hook() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ACCESSES and (recorder := Recorder.current):
        for path, reads, writes in ACCESSES[event](*arguments):
            recorder.record(path, reads=reads, writes=writes)
