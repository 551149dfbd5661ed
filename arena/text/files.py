"""Reads the text files that users write: tournament files and lists of positions."""

import json
import logging
from pathlib import Path

from arena.api.errors import UsageError

MAX_FILE_BYTES = 64 * 2**20

# The decoder warns of replaced characters, but such a file is refused with a message of its own.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def read_text(path: Path) -> str:
    """A file's text, whatever its byte-order mark, encoding and line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"can't read {path}: {error.strerror}", hint="check the path") from None
    if len(data) > MAX_FILE_BYTES:
        raise UsageError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB", hint="split it")
    text = _decode(data)
    if text is None or "\0" in text:
        raise UsageError(f"{path} is not text", hint="save it as UTF-8")
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return text.replace("\ufeff", "").rstrip("\x1a")


def _decode(data: bytes) -> str | None:
    """The text in the first encoding that fits, of Unicode's and cp1252. None if none fits.

    Statistical detectors misread short files, even valid UTF-8, so no guess is accepted. JSON's
    rule tells Unicode's encodings apart by their first bytes, with or without a byte-order mark.
    """
    from bs4.dammit import UnicodeDammit

    encodings = [json.detect_encoding(data), "cp1252"]
    decoded = UnicodeDammit(data, user_encodings=encodings)
    is_listed = decoded.original_encoding in [*encodings, decoded.detector.sniffed_encoding]
    fits = is_listed and not decoded.contains_replacement_characters
    return decoded.unicode_markup if fits or not decoded.unicode_markup else None
