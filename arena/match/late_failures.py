"""A failure after the result is known changes nothing, but the agent's author should see it."""

import logging
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from arena.process.forfeit import Forfeit
from arena.text.escaping import printable

if TYPE_CHECKING:
    from arena_db.records import MatchRecord

_NOTE = re.compile(r"^\[after the match: (.{1,600})\]$", re.MULTILINE)

log = logging.getLogger("arena")


def note_after_match(failure: Forfeit) -> str:
    """What is added to the agent's output."""
    return f"\n[after the match: {failure.message}]\n{failure.traceback or ''}"


class LateFailures:
    """Warns once of each agent whose output has such a note. `names` replace agents' labels."""

    def __init__(self, names: Mapping[str, str] | None = None) -> None:
        self._names = names or {}
        self._warned: set[str] = set()

    def warn(self, records: Iterable["MatchRecord"]) -> None:
        for record in records:
            for entry in record.logs:
                if entry.seat is None or entry.message:  # The error or the forfeit says more.
                    continue
                agent = record.results[entry.seat].agent
                if agent not in self._warned and (found := _NOTE.search(entry.output or "")):
                    self._warned.add(agent)
                    failure = f"failed in finish, which is no forfeit: {found[1]}"
                    log.warning(printable(f"{self._names.get(agent, agent)} {failure}"))
