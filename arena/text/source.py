"""Reads source code without running it, and hashes it."""

import codecs
import hashlib
from collections.abc import Iterable
from pathlib import Path

_UTF_16 = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE


def read_source(file: Path) -> str:
    """A file's text, evened out so that a trip through Windows changes nothing."""
    try:
        data = file.read_bytes() if file.is_file() else b""
    except OSError:
        return ""
    text = data.decode("utf-16" if data.startswith(_UTF_16) else "utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n")


def hash_source(files: Iterable[Path], *, salt: str = "", ordered: bool = False) -> str:
    """A hash of the files' contents, in hexadecimal. Their order counts only if `ordered`."""
    digests = [hashlib.sha256(_contents(file)).digest() for file in files]
    joined = b"".join(digests if ordered else sorted(digests))
    return hashlib.sha256(salt.encode() + joined).hexdigest()


def _contents(file: Path) -> bytes:
    return read_source(file).encode() if file.suffix == ".py" else file.read_bytes()
