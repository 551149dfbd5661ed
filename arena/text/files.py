"""Reads the text files that users write: tournament files and lists of positions."""

import codecs
from pathlib import Path

from arena.api.errors import UsageError

MAX_FILE_BYTES = 64 * 2**20


def read_text(path: Path) -> str:
    """A file's text, whatever its byte-order mark, encoding and line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"can't read {path}: {error.strerror}", hint="check the path") from None
    if len(data) > MAX_FILE_BYTES:
        raise UsageError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB", hint="split it")
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
            return text.replace("\ufeff", "").rstrip("\x1a")
    raise UsageError(f"{path} is not text", hint="save it as UTF-8")


def _likely_encodings(data: bytes) -> tuple[str, ...]:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return ("utf-32",)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ("utf-16",)
    if b"\0" in data[:2]:
        return ("utf-16-be" if data[0] == 0 else "utf-16-le",)
    return "utf-8", "cp1252"
