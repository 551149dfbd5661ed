"""Reads the text files that users write: tournament files and lists of positions."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, TextIOWrapper
from pathlib import Path

from arena.api.errors import UsageError

MAX_FILE_BYTES = 64 * 2**20

# The decoder warns of replaced characters, but such a file is refused with a message of its own.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def read_text(path: Path) -> str:
    """A file's text, whatever its byte-order mark, encoding and line ends."""
    with _opened(path) as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise _too_large(path)
    return _plain(path, _decode(data)).replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> Iterator[str]:
    """As `read_text`, a line at a time, so the limit is only on how much of the file is taken.

    A file that was written from C strings may have a NUL at either end of a line.
    """
    with _opened(path) as file:
        encoding, left = json.detect_encoding(file.peek(4)[:4]), MAX_FILE_BYTES
        with TextIOWrapper(file, encoding, "surrogateescape") as text:
            while line := text.readline(left + 1):
                if (left := left - len(line)) < 0:
                    raise _too_large(path)
                line = line.strip("\0\n")
                escaped = not line.isascii() and line.encode(errors="surrogateescape")
                yield _plain(path, _decode(escaped) if escaped else line)


def check_size(path: Path) -> None:
    """Refuse at once a file that is too large to be read whole."""
    if path.is_file() and path.stat().st_size > MAX_FILE_BYTES:
        raise _too_large(path)


@contextmanager
def _opened(path: Path) -> Iterator[BufferedReader]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise UsageError(f"can't read {path}: {error.strerror}", hint="check the path") from None
    except UnicodeError:
        raise _not_text(path) from None


def _plain(path: Path, text: str | None) -> str:
    if text is None or "\0" in text:
        raise _not_text(path)
    return text.replace("\xa0", " ").replace("\ufeff", "").rstrip("\x1a")


def _not_text(path: Path) -> UsageError:
    return UsageError(f"{path} is not text", hint="save it as UTF-8")


def _too_large(path: Path) -> UsageError:
    return UsageError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB", hint="split it")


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
