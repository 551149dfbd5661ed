"""The ways in which an agent loses a match without being outplayed."""

import sys
import traceback
from pathlib import Path
from typing import Literal, get_args

from arena.errors import summarise
from arena.text import storable

Kind = Literal["timeout", "crash", "illegal", "memory", "resigned"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_MAX_MESSAGE = 600
_MAX_TRACEBACK = 8_000
_HOST = str(Path(__file__).parents[1] / "_")[:-1]
_LIBRARIES = tuple(str(Path(prefix, "lib")) for prefix in (sys.prefix, sys.base_prefix))


class Forfeit(Exception):
    def __init__(self, kind: Kind, message: str, trace: str | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = storable(message, _MAX_MESSAGE)
        self.traceback = trace and storable(trace, _MAX_TRACEBACK)

    @classmethod
    def from_exception(cls, error: BaseException) -> "Forfeit":
        if isinstance(error, Forfeit):
            return error
        kind: Kind = "memory" if isinstance(error, MemoryError) else "crash"
        return cls(kind, explain(error), plugin_traceback(error))


def explain(error: BaseException) -> str:
    """An exception as one line, with the place in the plugin that raised it."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_plugins(frame)]
    if not frames or isinstance(error, SyntaxError):
        return summarise(error)
    own = [frame for frame in frames if not frame.filename.startswith(_LIBRARIES)]
    last = (own or frames)[-1]
    return f"{summarise(error)} ({Path(last.filename).name}, line {last.lineno})"


def plugin_traceback(error: BaseException) -> str:
    """The traceback without the host's own frames."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = filter(_is_plugins, report.stack)
    return storable("".join(report.format()), _MAX_TRACEBACK)


def _is_plugins(frame: traceback.FrameSummary) -> bool:
    return not frame.filename.startswith((_HOST, "<frozen"))
