"""The warning that some code could not be compiled. It reaches the user once, from any process.

The host prepares each game itself, so only the host warns of a game. An agent's warning is printed,
and so lands in its output, where the host picks it out.
"""

import logging
import re
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from arena.process import child
from arena.process.output import OutputStream
from arena.text.escaping import printable

if TYPE_CHECKING:
    from arena_db.records import MatchRecord

_SLOWLY = "runs in Python, which is far slower"
_PRINTED = re.compile(rf"^warning: (\S{{1,100}} {_SLOWLY} .{{1,400}})\n?", re.MULTILINE)

log = logging.getLogger("arena")
_shown: set[str] = set()


def warn(label: str, cause: str, *, of_game: bool) -> None:
    text = f"{label} {_SLOWLY} {cause}"
    if not (child.is_child or isinstance(sys.stderr, OutputStream)):
        if text not in _shown:
            _shown.add(text)
            log.warning(printable(text))
    elif not of_game:
        print(f"warning: {text}", file=sys.stderr)


class Fallbacks:
    """Passes on the warnings in agents' output, one for each agent."""

    def __init__(self) -> None:
        self._warned: set[str] = set()

    def relay(self, agent: str, output: str) -> str:
        """Returns the rest of the output."""
        if (found := _PRINTED.search(output)) and not {agent, found[1]} & (self._warned | _shown):
            self._warned |= {agent, found[1]}
            log.warning(printable(found[1]))
        return _PRINTED.sub("", output)

    def relay_matches(self, records: Iterable["MatchRecord"]) -> bool:
        """Returns whether any agent ran in Python."""
        has_warning = False
        for record in records:
            for entry in record.logs:
                if entry.output and entry.seat is not None:
                    self.relay(record.results[entry.seat].agent, entry.output)
                    has_warning |= bool(_PRINTED.search(entry.output))
        return has_warning
