"""Describes an exception to a plugin's author, leaving out the host's own frames."""

import sys
import traceback
from pathlib import Path

from arena.api.errors import summarise
from arena.text.escaping import storable

MAX_TRACEBACK = 8_000
_HOST = str(Path(__file__).parents[1] / "_")[:-1]
_LIBRARIES = tuple(str(Path(prefix, "lib")) for prefix in (sys.prefix, sys.base_prefix))


def describe_error(error: BaseException) -> str:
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
    return storable("".join(report.format()), MAX_TRACEBACK)


def _is_plugins(frame: traceback.FrameSummary) -> bool:
    return not frame.filename.startswith((_HOST, "<frozen"))
