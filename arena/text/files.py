"""Reads the text files that users write: tournament files and lists of positions."""

import json
import logging
from pathlib import Path

from arena.api.errors import UsageError

MAX_FILE_BYTES = 64 * 2**20
_KNOWN = ("utf", "cp1252")

# The decoder warns of replaced characters, but such a file is refused with a message of its own.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def read_text(path: Path) -> str:
    """A file's text, whatever its byte-order mark, encoding and line ends."""
    from bs4.dammit import UnicodeDammit

    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"can't read {path}: {error.strerror}", hint="check the path") from None
    if len(data) > MAX_FILE_BYTES:
        raise UsageError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB", hint="split it")
    # Statistical detectors misread short files, even valid UTF-8, so the candidates are named.
    decoded = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf"
    if "\0" in text or decoded.contains_replacement_characters or not encoding.startswith(_KNOWN):
        raise UsageError(f"{path} is not text", hint="save it as UTF-8")
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return text.replace("\ufeff", "").rstrip("\x1a")
