"""Text from outside: made safe to store and to show, and read from files as people save them."""

import codecs
from pathlib import Path

from arena.errors import UsageError

MAX_FILE_BYTES = 64 * 2**20

_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\u2028\u2029")


def storable(text: str, limit: int | None = None) -> str:
    """Text that SQLite can hold: no NUL, no lone surrogate, and at most `limit` characters."""
    if limit is not None and len(text) > limit:
        text = f"{text[: limit // 2]} [...] {text[-limit // 2 + 7 :]}"
    return text.encode(errors="backslashreplace").decode().replace("\0", "\\x00")


def printable(text: str, *, lines: bool = False) -> str:
    """Text that can't steer a terminal: control characters are written as escapes."""
    if text.isprintable():
        return text
    kept = "\n\t" if lines else ""
    return "".join(
        ascii(char)[1:-1] if _steers(char) and char not in kept else char
        for char in text.replace("\r\n", "\n")
    )


def _steers(char: str) -> bool:
    code = ord(char)
    return code < 0x20 or 0x7F <= code < 0xA0 or 0xD800 <= code < 0xE000 or char in _REORDERING


def read_text(path: Path) -> str:
    """A file's text, whatever its byte-order mark, encoding and line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"can't read {path}: {error.strerror}; check the path") from None
    if len(data) > MAX_FILE_BYTES:
        raise UsageError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB; split it")
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
            return text.replace("\ufeff", "").rstrip("\x1a")
    raise UsageError(f"{path} is not text; save it as UTF-8")


def _likely_encodings(data: bytes) -> tuple[str, ...]:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return ("utf-32",)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ("utf-16",)
    if b"\0" in data[:2]:
        return ("utf-16-be" if data[0] == 0 else "utf-16-le",)
    return "utf-8", "cp1252"
