"""Writes a copy of an object to a file that only this run's processes are told of."""

import ast
import linecache
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import CodeType

from arena.api.errors import UsageError, summarise
from arena.discovery.files import is_database_file
from arena.discovery.imports import import_closure, module_files
from arena.discovery.libraries import libraries_among
from arena.discovery.objects import PLUGIN, name_of
from arena.discovery.objects.fingerprint import Fingerprint, Uncopyable, names_in
from arena.discovery.objects.loading import Contents
from arena.discovery.objects.pickling import copying_users_modules, dumps
from arena.discovery.sources import Source
from arena.kernel.jit.source import NotCompilable, definition_of

_FILE = re.compile(r"[^\n\0]{1,1000}[./\\][\w-]{1,100}")
_FOLDER = re.compile(r"(?:\./)?(\w[\w .-]{0,200})(?:[/\\].*)?")


def take_snapshot(value: object) -> tuple[Source, list[Path]]:
    """Where the copy is, and the files that its code names."""
    with copying_users_modules():
        found = _fingerprint(value)
        if not (file := Path(_folder().name, f"{found.digest}.pickle")).exists():
            _write(file, value, found)
    libraries = libraries_among(found.libraries)
    source = Source(PLUGIN, str(file), None, found.digest, libraries, workplace=str(Path.cwd()))
    named = {*_data_files(found), *_imported_files(found)}
    return source, sorted(each for each in named if not is_database_file(each))


def are_alike(one: object, other: object) -> bool:
    with copying_users_modules():
        return _fingerprint(one).digest == _fingerprint(other).digest


def _fingerprint(value: object) -> Fingerprint:
    try:
        return Fingerprint(value)
    except Uncopyable as error:
        raise _uncopyable(value, *error.args) from None


def _uncopyable(value: object, part: str, cause: Exception) -> UsageError:
    return UsageError(
        f"can't copy {name_of(value)} for its matches, because of {part} ({summarise(cause)})",
        hint="open or make that in `prepare` or `start`",
    )


def _write(file: Path, value: object, found: Fingerprint) -> None:
    try:
        pickled = dumps(value, lambda cls: (found if cls is value else Fingerprint(cls)).digest)
    except Exception as error:
        raise _uncopyable(value, "what it holds", error) from None
    definitions = dict(_definitions(found.codes))
    contents = Contents(pickled, _lines(found.codes), dumps(definitions), os.getpid())
    (unfinished := file.with_suffix(".part")).write_bytes(dumps(contents))
    unfinished.replace(file)


@cache
def _folder() -> TemporaryDirectory[str]:
    """Not the cache, which every sandbox shows. It is removed as this process ends."""
    return TemporaryDirectory(prefix="arena-objects-")


def _definitions(codes: Iterable[CodeType]) -> Iterator[tuple[CodeType, ast.AST]]:
    """The compiler needs these, and no other process can read a cell."""
    for code in codes:
        with suppress(NotCompilable):
            yield code, definition_of(code)


def _lines(codes: Iterable[CodeType]) -> dict[str, list[str]]:
    """Only the functions' own, since the rest of a cell may hold the seed or another entrant."""
    kept: dict[str, list[str]] = {}
    for code in codes:
        lines = linecache.getlines(code.co_filename)
        own = kept.setdefault(code.co_filename, ["\n"] * len(lines))
        ends = [end for _, end, _, _ in code.co_positions() if end]
        span = slice(code.co_firstlineno - 1, max(ends, default=0))
        own[span] = lines[span]
    return kept


def _data_files(found: Fingerprint) -> Iterator[Path]:
    """A file that any string names, and a folder here that a string in the code names."""
    constants = {each for code in found.codes for each in code.co_consts if isinstance(each, str)}
    for text in found.texts:
        with suppress(OSError, ValueError):
            if _FILE.fullmatch(text) and Path(text).is_file():
                yield Path(text).absolute()
            elif text in constants and (folder := _FOLDER.fullmatch(text)):
                yield from filter(Path.is_dir, [Path(folder[1]).absolute()])


def _imported_files(found: Fingerprint) -> set[Path]:
    """The modules here that a function imports only when it runs."""
    names = {name for code in found.codes for name in names_in(code, "IMPORT_NAME") if name}
    files = [each for name in names for each in module_files(Path.cwd(), name)]
    return import_closure(set(filter(Path.is_file, files)), Path.cwd())
