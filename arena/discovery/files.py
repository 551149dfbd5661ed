"""The files that a drop-in consists of: its code and its data."""

import fnmatch
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from arena.discovery.imports import import_closure
from arena.discovery.sources import Source
from arena.text.source import read_source

_LITTER = re.compile(r"\.|__pycache__$|__MACOSX$|node_modules$")
_QUOTED_NAME = re.compile(r"""(?<=['"])(?:\./)?([^'"/\\\n]{1,255})(?=['"/\\])""")
_BLANK = re.compile(r"\{[^{}]*\}|%\d*[dis]|\*")
_SHELF_ENDINGS = (".dat", ".db", ".dir", ".pag")
_DEFAULT_DATABASE = Path("arena.db")

Signature = tuple[int, ...] | None


def code_files(source: Source) -> set[Path]:
    """All of a folder's Python files; or a single file, and the neighbours that it imports."""
    if source.is_object:
        return set()
    if source.path.is_dir():
        return {file for file in walk([source.path]) if file.suffix == ".py"}
    return import_closure({source.path}, source.folder)


def data_roots(source: Source) -> list[Path]:
    """A drop-in's data: all of a folder, or what a single file's code names beside it.

    A string may also be an ending for the module's own name, as in `with_suffix(".json")`, or
    have blanks, as in `f"weights_{seat}.txt"`. `shelve` adds endings of its own.
    """
    if source.path.is_dir():
        return [source.path]
    modules = code_files(source)
    names = {name for module in modules for name in quoted_names(module)}
    names |= {each.stem + name for each in modules for name in names if name[0] in "._-"}
    if any("shelve" in read_source(module) for module in modules):
        names |= {name + ending for name in names for ending in _SHELF_ENDINGS}
    folders = {source.folder, *(module.parent for module in modules)}
    names |= {found for name in names for found in _filled_in(name, folders)}
    named = (folder / name for folder in folders for name in names if not _LITTER.match(name))
    return sorted(path for path in named if _exists(path))


def _filled_in(name: str, folders: Iterable[Path]) -> list[str]:
    """The data files that a name with blanks fits. `{}.json` says too little, and fits none."""
    stem, dot, suffix = (pattern := _BLANK.sub("*", name)).rpartition(".")
    is_data = dot and suffix.isalnum() and suffix != "py"
    if not (is_data and "*" in stem and any(map(str.isalpha, stem))):
        return []
    return fnmatch.filter((each.name for folder in folders for each in folder.glob("*")), pattern)


def course_files(source: Source) -> list[Path]:
    """The files of the course's library and adapter."""
    return sorted(path for path in walk(source.interface.paths) if path.is_file())


def quoted_names(module: Path) -> set[str]:
    """The words in a module's strings that could name a file or a folder beside it."""
    return set(_QUOTED_NAME.findall(read_source(module)))


def walk(roots: Iterable[Path]) -> Iterator[Path]:
    """The roots and all under them, less hidden files and caches. No link is followed further."""
    pending = list(roots)
    while pending:
        yield (entry := pending.pop())
        with suppress(OSError):
            if entry.is_dir() and not entry.is_symlink() and not (entry / "pyvenv.cfg").exists():
                pending += (each for each in entry.iterdir() if not _LITTER.match(each.name))


def is_database_file(path: Path, database: Path = _DEFAULT_DATABASE) -> bool:
    """Whether it is this database, one with the default name, or a log or a lock of either."""
    name = re.sub(r"(-wal|-shm|-journal|-\d+\.lock)$", "", path.name)
    is_named_alike = name == database.name and path.parent.resolve() == database.resolve().parent
    return is_named_alike or name == _DEFAULT_DATABASE.name


def signature(path: Path) -> Signature:
    """It changes whenever the file does, and is None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _exists(path: Path) -> bool:
    with suppress(OSError, ValueError):
        return path.exists()
    return False
