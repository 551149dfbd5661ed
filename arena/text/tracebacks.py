"""Describes an exception to a plugin's author, leaving out the host's own frames."""

import os
import sys
import traceback
from pathlib import Path

from arena.api.errors import summarise, with_plain_modules
from arena.text.escaping import storable

MAX_TRACEBACK = 8_000
_HOST = f"{Path(__file__).parents[1]}{os.sep}"
_STANDARD_LIBRARY = Path(traceback.__file__).parent


def describe_error(error: BaseException) -> str:
    """An exception as one line, with the place in the plugin that raised it."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if _is_outside_the_host(frame) and not _is_in_the_standard_library(frame)
    ]
    if not frames or isinstance(error, SyntaxError):
        return summarise(error)
    own = [frame for frame in frames if not _is_in_a_library(frame)]
    last = (own or frames)[-1]
    return f"{summarise(error)} ({Path(last.filename).name}, line {last.lineno})"


def plugin_traceback(error: BaseException) -> str:
    """The traceback without the host's own frames."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = filter(_is_outside_the_host, report.stack)
    return storable(with_plain_modules("".join(report.format())), MAX_TRACEBACK)


def _is_outside_the_host(frame: traceback.FrameSummary) -> bool:
    return not frame.filename.startswith((_HOST, "<frozen"))


def _is_in_a_library(frame: traceback.FrameSummary) -> bool:
    """The folder is `lib` or `lib64`, and on Windows `Lib`."""
    folders = (str(Path(prefix, "lib")).lower() for prefix in (sys.prefix, sys.base_prefix))
    return frame.filename.lower().startswith(tuple(folders))


def _is_in_the_standard_library(frame: traceback.FrameSummary) -> bool:
    """Installed packages may lie under its folder, in `site-packages`."""
    path = Path(frame.filename)
    return path.is_relative_to(_STANDARD_LIBRARY) and "site-packages" not in path.parts
