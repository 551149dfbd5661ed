"""Removes folders from the paths in stored text, since a report is posted in public."""

import re

from arena.text.escaping import printable, storable

_ROOT = r"(?:file://)?(?:~[\w.-]*/|/|[A-Za-z]:[\\/]|\\\\)"
# A folder's name may hold a space, but not begin or end with one: that is prose between two paths.
_WORD = r"""(?:[^\s\\/"'<>|:=;]|(?<=\w)'(?=\w))++"""
_FOLDERS = re.compile(
    rf"(?<![\w.<)\]/\\…])(?<!\w:(?=//)){_ROOT}[\\/]*+(?:{_WORD}(?: {_WORD}){{0,5}}+[\\/]++)+"
)


def redact(text: str, limit: int | None = None) -> str:
    """Text with the folders of every absolute path left out, and cut in the middle to `limit`."""
    return storable(printable(_FOLDERS.sub("…/", text), lines=True), limit)
