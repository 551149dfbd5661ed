"""Where plugins come from: entry points, and the files and folders named with `--plugins`."""

import re
import sys
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from arena.api.cache import PRIVATE, cache_dir
from arena.api.errors import UsageError
from arena.api.hooks import PROJECT
from arena.discovery.interface import Interface
from arena.text.source import read_source

DISTRIBUTION = "game-agent-arena"
PROGRAM_MANIFEST = "arena-program.toml"
_NOT_PLUGINS = re.compile(r"\.|__|test_|conftest\.py$|setup\.py$|venv$|node_modules$")
_STRAY = re.compile(r"[^._].*\.(py|py\.\w+|ipynb|zip|tar|gz|tgz|7z|rar)", re.IGNORECASE)


class Source(NamedTuple):
    """A plugin's address. It is plain data, and making one runs none of the plugin's code."""

    name: str
    origin: str
    """The distribution and its version, or the drop-in's path."""
    entry_point: str | None = None
    stamp: str = ""
    """It changes with a drop-in's files, so that nothing cached outlasts an edit."""
    libraries: tuple[str, ...] = ()
    """The installed modules that a drop-in mentions, which are worth loading before a fork."""
    helpers: tuple[str, ...] = ()
    """The names of the neighbours that a single file imports, and that offer nothing themselves."""
    workplace: str = ""
    """Set for a Python object, whose `origin` is a copy of it: the folder in which it runs."""
    manifest: str = ""
    """Set for a program: the path of its manifest within its folder."""
    interface: Interface = Interface()
    """What a course lays down for a drop-in."""

    @property
    def is_object(self) -> bool:
        return bool(self.workplace)

    @property
    def build_folder(self) -> Path:
        """The copy of a program's folder in which it is built and run."""
        return cache_dir() / PRIVATE / "programs" / self.stamp

    @property
    def is_bundled(self) -> bool:
        return self.entry_point is not None and self.origin.startswith(f"{DISTRIBUTION} ")

    @property
    def is_drop_in(self) -> bool:
        return self.entry_point is None

    @property
    def package(self) -> str:
        """An installed plugin's top-level module."""
        return re.split(r"[.:]", str(self.entry_point))[0]

    @property
    def path(self) -> Path:
        """A drop-in's file or folder."""
        return Path(self.origin)

    @property
    def folder(self) -> Path:
        """Where a drop-in's helper modules and data files lie."""
        if self.is_object:
            return Path(self.workplace)
        return self.path if self.path.is_dir() else self.path.parent


def find_sources(paths: Sequence[Path], submission: Path | None = None) -> list[Source]:
    """The installed plugins and then the drop-ins, each with a name of its own."""
    sources: dict[str, Source] = {}

    def add(name: str, fallback: str, origin: str, entry_point: str | None = None) -> None:
        names = (name, f"{fallback}-{name}", f"{name}-{len(sources)}")
        unique = next(each for each in map(_plain, names) if each not in sources)
        manifest = "" if entry_point else next(iter(manifests_in(Path(origin))), "")
        sources[unique] = Source(unique, origin, entry_point, manifest=manifest)

    for entry in installed_entry_points(tuple(map(_last_changed, sys.path))):
        add(*entry)
    drop_ins = [each for given in paths for each in _drop_ins(given)]
    if submission:
        drop_ins += [submission] if submission.is_dir() else _drop_ins(submission)
    for path in dict.fromkeys(drop_ins):
        name = path.parent.name if path.name == "__init__.py" else path.name.removesuffix(".py")
        add(name, path.parent.name, str(path))
    return list(sources.values())


def modules_in(folder: Path) -> list[Path]:
    """A folder's `.py` files and subfolders, less tests and what tools leave behind."""
    entries = (each for each in sorted(folder.iterdir()) if not _NOT_PLUGINS.match(each.name))
    return [each for each in entries if each.suffix == ".py" or each.is_dir()]


def strays_in(path: Path) -> list[Path]:
    """The files of a folder that look like submissions, but are passed over."""
    entries = sorted(path.iterdir()) if path.is_dir() else []
    loaded = set(modules_in(path)) if entries else set()
    return [each for each in entries if each not in loaded and _STRAY.fullmatch(each.name)]


@lru_cache(1)
def installed_entry_points(_: Hashable) -> list[tuple[str, str, str, str]]:
    """Each one's name, project, origin and object. They are read again after an installation."""
    from importlib.metadata import entry_points  # It is slow to import, and no agent needs it.

    found = []
    for point in sorted(entry_points(group=PROJECT), key=lambda point: point.value):
        project, version = (point.dist.name, point.dist.version) if point.dist else ("", "")
        target = point.value.partition("[")[0].replace(" ", "")
        found.append((point.name, project, f"{project} {version}", target))
    return found


def _last_changed(folder: str) -> tuple[str, int | None]:
    try:
        return folder, Path(folder).stat().st_mtime_ns
    except OSError:
        return folder, None


def _drop_ins(path: Path) -> Iterator[Path]:
    path = path.resolve()
    try:
        if path.name == PROGRAM_MANIFEST and path.is_file():
            yield path.parent
        elif (path / PROGRAM_MANIFEST).is_file():
            yield path
        elif path.is_dir():
            yield from (each.resolve() for each in modules_in(path))
            if "arena" in read_source(path / "__init__.py"):
                yield path / "__init__.py"
        elif path.suffix == ".py" and path.exists():
            yield path
        else:
            cause = "is not a .py file" if path.exists() else "does not exist"
            raise UsageError(f"{path} {cause}", hint="a plugin is a .py file or a folder")
    except OSError as error:
        raise UsageError(
            f"can't read {path}: {error.strerror}", hint="check its permissions"
        ) from None


def manifests_in(submission: Path) -> list[str]:
    """The programs' manifests nearest the top. An archive often has them a level or two down."""
    for pattern in ("", "[!._]*/", "[!._]*/[!._]*/") if submission.is_dir() else ():
        if found := sorted(submission.glob(pattern + PROGRAM_MANIFEST)):
            return [each.relative_to(submission).as_posix() for each in found]
    return []


def _plain(name: str) -> str:
    """A file may be named anything, but a plugin's name must fit in `plugin/name:options`."""
    return "".join(char if char.isprintable() and char != ":" else "_" for char in name.strip())
