"""Tells a file that an agent has changed from one that a person has replaced.

A file's lineage is the digests that it has had in a version since a person last changed it, with
None for its absence. It is kept in the cache, beside the ledger of what the agent writes.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from arena.discovery.files import signature
from arena.discovery.ledger import Ledger

Digest = str | None
_ABSENT: tuple[str, list[Digest]] = "None", [None]


class Lineages:
    """Of one agent's data files. A lineage begins anew if a person has changed its file."""

    def __init__(self, ledger: Ledger, data: Iterable[Path]) -> None:
        self._file = ledger.path.with_suffix(".json")
        self._saved = b"{}"
        self._by_path: dict[str, tuple[str, list[Digest]]] = {}
        """Each file's signature when it was last looked at, and its lineage."""
        with suppress(OSError, ValueError):
            self._saved = self._file.read_bytes()
            self._by_path = json.loads(self._saved)
        for name in {*map(str, data), *self._by_path}:
            (then, lineage), now = self._by_path.pop(name, _ABSENT), signature(Path(name))
            if str(now) == then or ledger.is_as_left(Path(name)):
                self._by_path[name] = str(now), list(lineage)
            elif now:
                self._by_path[name] = str(now), []

    def of(self, path: Path) -> list[Digest]:
        return self._by_path.get(str(path), _ABSENT)[1]

    def extend(self, digests: Mapping[Path, Digest]) -> None:
        for path, digest in digests.items():
            if str(path) in self._by_path and digest not in self.of(path):
                self.of(path).append(digest)

    def save(self) -> None:
        if (text := json.dumps(self._by_path, sort_keys=True).encode()) != self._saved:
            with suppress(OSError):
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._file.write_bytes(text)
