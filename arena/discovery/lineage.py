"""Tells a file that an agent has changed as it played from one that a person has replaced.

A file's lineage is its digests at the start and the end of each run since a person last changed it.
It is kept in the cache, beside the ledger of what the agent writes.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress

from arena.discovery.sources import Source
from arena.discovery.written import ledger_of

_UNKNOWN_PAST = "*"
_IN_PLAY = "?"
"""Ends a lineage during a run, and so after a run that was killed."""


class Lineages:
    """Of the files that one agent both reads and writes, which now have these `digests`."""

    def __init__(self, source: Source, digests: Mapping[str, str]) -> None:
        self._file = ledger_of(source).with_suffix(".json")
        self._by_name: dict[str, list[str | None]] = {}
        with suppress(OSError, ValueError):
            self._by_name = json.loads(self._file.read_bytes())
        for name, lineage in self._by_name.items():
            if lineage[-1] == _IN_PLAY:
                lineage[-1] = digests.get(name)
            elif lineage[-1] != digests.get(name):
                lineage[:] = [digests.get(name)]

    def lead_back_to(self, digests: Mapping[str, str]) -> bool:
        """Whether only the agent has changed its files since they had these digests."""
        return all(
            _UNKNOWN_PAST in lineage or digests.get(name) in lineage
            for name, lineage in self._by_name.items()
        )

    def begin_run(self) -> None:
        self._save({name: [*lineage, _IN_PLAY] for name, lineage in self._by_name.items()})

    def end_run(self, own: Iterable[str], digests: Mapping[str, str]) -> None:
        for name in {*own, *self._by_name}:
            lineage = self._by_name.setdefault(name, [_UNKNOWN_PAST])
            if lineage[-1] != digests.get(name):
                lineage.append(digests.get(name))
        self._save(self._by_name)

    def _save(self, lineages: Mapping[str, list[str | None]]) -> None:
        if lineages:
            with suppress(OSError):
                self._file.write_bytes(json.dumps(lineages).encode())
