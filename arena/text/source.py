"""Reads, compiles and hashes source code without running it."""

import ast
import hashlib
from collections.abc import Iterable
from pathlib import Path
from types import CodeType

import webencodings

shipped_definitions: dict[CodeType, ast.FunctionDef | ast.Lambda] = {}
"""The syntax trees of the functions that another process has copied here, as from a notebook."""


def read_source(file: Path) -> str:
    """A file's text, the same in UTF-8 or UTF-16 and with either line end. Empty if unreadable."""
    try:
        data = file.read_bytes() if file.is_file() else b""
    except OSError:
        return ""
    text, _ = _decode(data)
    return text.replace("\r\n", "\n")


def compile_source(file: Path) -> CodeType:
    """Compile a file as Python does, with its `# coding:` line, or from UTF-16 as Python can't."""
    data = file.read_bytes()
    text, encoding = _decode(data)
    return compile(data if encoding == "utf-8" else text, file, "exec", dont_inherit=True)


def hash_source(files: Iterable[Path], *, salt: str = "", ordered: bool = False) -> str:
    """A hash of some files' contents, such as a name for what is kept in `cache_dir()`.

    :param files: the files. A Python file's encoding and line ends make no difference.
    :param salt: any other text that the hash should depend on.
    :param ordered: whether the files' order counts.
    :returns: 64 hexadecimal digits.
    :raises OSError: if a file that is not Python source can't be read.
    """
    return hash_contents(map(_contents, files), salt=salt, ordered=ordered)


def hash_contents(contents: Iterable[bytes], *, salt: str = "", ordered: bool = False) -> str:
    digests = [hashlib.sha256(each).digest() for each in contents]
    joined = b"".join(digests if ordered else sorted(digests))
    return hashlib.sha256(salt.encode() + joined).hexdigest()


def _decode(data: bytes) -> tuple[str, str]:
    """The text and its encoding, which is that of its byte-order mark or else UTF-8."""
    text, encoding = webencodings.decode(data, webencodings.UTF8, errors="replace")
    return text, encoding.name


def _contents(file: Path) -> bytes:
    return read_source(file).encode() if file.suffix == ".py" else file.read_bytes()
