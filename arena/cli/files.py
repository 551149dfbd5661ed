"""Writing a command's result to a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from arena.api.errors import ArenaError, UsageError

_SQLITE = b"SQLite format 3\0"
_SOURCES = (".py", ".ipynb", ".toml")


@contextmanager
def output_file(path: Path) -> Iterator[TextIO]:
    """The file appears whole or not at all, and never in place of a database or of source code."""
    is_device = path.exists() and not path.is_file()
    target = path if is_device else path.resolve()
    draft = target if is_device else target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        if path.is_file():
            _check_replaceable(path)
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            yield file
        if not is_device:
            draft.replace(target)
    except OSError as error:
        raise ArenaError(
            f"can't write {path}: {error.strerror}", hint="name another --output"
        ) from None
    finally:
        if not is_device and draft.exists():
            draft.unlink()


def _check_replaceable(path: Path) -> None:
    with path.open("rb") as old:
        is_database = old.read(len(_SQLITE)) == _SQLITE
    if is_database or path.suffix.lower() in _SOURCES:
        what = "a database" if is_database else "a source file"
        raise UsageError(f"{path} is {what}", hint="name another file with --output")
