"""Reads the text files that users write: tournament files and lists of positions."""

import logging
import re
from pathlib import Path

from arena.api.errors import UsageError

MAX_FILE_BYTES = 64 * 2**20

_BINARY = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")

# The decoder warns of replaced characters even in an empty file.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    """A file's text, whatever its byte-order mark, encoding and line ends.

    NUL is dropped: C leaves one after each line, and UTF-16 with no mark one beside each letter.
    """
    from bs4.dammit import UnicodeDammit

    data = _read_bytes(path, max_bytes)
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text and _BINARY.search(text, 0, 4096):
        raise UsageError(f"{path} is not text", hint="save it as UTF-8")
    text = text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\xa0", " ").replace("\ufeff", "").rstrip("\x1a")


def _read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe has no size, so the count of what is read is checked too.
            fits = path.stat().st_size <= max_bytes
            if fits and len(data := file.read(max_bytes + 1)) <= max_bytes:
                return data
    except OSError as error:
        raise UsageError(f"can't read {path}: {error.strerror}", hint="check the path") from None
    raise UsageError(f"{path} is over the limit of {max_bytes >> 20:,} MB", hint="split it")
