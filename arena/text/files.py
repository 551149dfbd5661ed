"""Reads the text files that users write: tournament files and lists of positions."""

import json
import logging
from pathlib import Path

from arena.api.errors import UsageError

MAX_FILE_BYTES = 64 * 2**20
_ARCHIVES = (b"PK\3\4", b"\x1f\x8b", b"\xfd7zXZ", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd", b"BZh91AY")
"""How zip, gzip, xz, 7-Zip, Zstandard and bzip2 files begin."""

# The decoder warns of replaced characters even in an empty file.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    """A file's text, from Unicode's encodings or cp1252, with any byte-order mark and line ends.

    Any other encoding is refused, since statistical detectors misread short files.
    """
    from bs4.dammit import UnicodeDammit

    data = _read_bytes(path, max_bytes)
    if data.startswith(_ARCHIVES):
        raise UsageError(
            f"{path} is not text but compressed", hint="unpack it, or save it as UTF-8"
        )
    encodings = [json.detect_encoding(data), "cp1252"]
    decoded = UnicodeDammit(data, user_encodings=encodings)
    text = (decoded.unicode_markup or "").replace("\r\n", "\n").replace("\r", "\n")
    # A book that a C program wrote may have a NUL at either end of each line.
    text = text.replace("\0\n", "\n").replace("\n\0", "\n")
    is_known = decoded.original_encoding in [*encodings, decoded.detector.sniffed_encoding]
    if text and (not is_known or decoded.contains_replacement_characters or "\0" in text):
        raise UsageError(f"{path} is not text", hint="save it as UTF-8")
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
