"""Runs a drop-in's code as `python agent.py` would run it in its own folder.

Within a `Home`, the working folder, `sys.argv`, `sys.path`, `__main__`, the start method of
`multiprocessing` and the plain names of modules are the drop-in's. Leaving it puts them back, so
that several can share a process.
"""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, NamedTuple

from arena.api.errors import DROP_IN_PREFIX
from arena.discovery.candidates import entry_files, imports_arena, plugin_files
from arena.discovery.entry import entry_of, likely_files
from arena.discovery.files import quoted_names
from arena.discovery.importer import COPIED, Package
from arena.discovery.recorder import Recorder
from arena.discovery.sources import Source
from arena.text.source import read_source


class WayHome(str):
    """A string that enters a drop-in's home in the process that unpickles it.

    Before any function, `multiprocessing` sends a new process the name of the main module, and
    joblib sends it `sys.path`. So each of those holds one.
    """

    _source: Source

    def __new__(cls, text: str, source: Source) -> "WayHome":
        way = super().__new__(cls, text)
        way._source = source
        return way

    def __reduce__(self) -> tuple[Any, ...]:
        return resolve_name(f"{__package__}.spawned:come_home"), (str(self), self._source)


class _Surroundings(NamedTuple):
    folder: str
    argv: list[str]
    path: list[str]
    main: ModuleType
    package: Package | None
    recorder: Recorder | None
    start_method: str | None = None

    @classmethod
    def now(cls) -> "_Surroundings":
        folder, main = os.getcwd(), sys.modules["__main__"]  # noqa: PTH109
        return cls(
            folder, sys.argv, sys.path, main, Package.current, Recorder.current, _start_method()
        )

    def restore(self) -> None:
        sys.argv, sys.path, sys.modules["__main__"] = self.argv, self.path, self.main
        Package.current, Recorder.current = self.package, self.recorder
        if self.start_method != _start_method():
            sys.modules["multiprocessing"].set_start_method(self.start_method, force=True)
        os.chdir(self.folder)


def _start_method() -> str | None:
    get = getattr(sys.modules.get("multiprocessing"), "get_start_method", None)
    return get(allow_none=True) if get else None


class Home:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._packages = _packages_of(source)
        self._recorder = Recorder(source)
        self.entries = [file for each in self._packages for file in each.entries]
        """The files that may hold the drop-in's hooks and classes."""
        first = next((each for each in self._packages if each.entries), self._packages[0])
        script = str(first.entries[0] if first.entries else source.path)
        folder = str(_working_folder(source, first))
        *path, last = *_first_on_path(source, first), *source.interface.library, *map(str, sys.path)
        self._inside = _Surroundings(
            folder,
            [script],
            [*path, WayHome(last, source)],
            self._main(script),
            first,
            self._recorder,
        )
        self._outside: list[tuple[_Surroundings, int]] = []
        self._modules: dict[str, ModuleType] = {}
        """Its modules that have plain names, which are taken out of `sys.modules` on leaving."""

    def import_modules(self) -> list[ModuleType]:
        """The modules that may hold the drop-in's hooks and classes."""
        with self:
            return [module for each in self._packages for module in each.import_entries()]

    def import_file(self, file: Path) -> ModuleType:
        """Any file of the drop-in's. If it is the first to be run, its folder becomes the home."""
        package = _package_for(file.parent, self._packages, self._source)
        if not self.entries and Package.current is self._inside.package:
            self.entries = [file]
            folder = str(_working_folder(self._source, package))
            self._inside = self._inside._replace(folder=folder, argv=[str(file)], package=package)
            self._inside.restore()
        return package.import_file(file)

    def watch(self, files: Iterable[str]) -> None:
        """Note it if the drop-in writes to these files too, which lie outside its folder."""
        self._recorder.places.update(files)

    def __enter__(self) -> None:
        outside = _Surroundings.now()
        if outside.recorder is not self._recorder:
            self._inside.restore()
            sys.modules.update(self._modules)
        self._outside.append((outside, len(sys.modules)))

    def __exit__(self, *_: object) -> None:
        outside, modules_before = self._outside.pop()
        if outside.recorder is self._recorder:
            return
        if len(sys.modules) != modules_before:
            newest = list(sys.modules.items())[min(modules_before, len(sys.modules)) :]
            self._modules |= {name: each for name, each in newest if self._is_own(name, each)}
        for name in self._modules:
            sys.modules.pop(name, None)
        self._recorder.end_call()
        with suppress(FileNotFoundError):  # Its working folder has been removed.
            self._inside = _Surroundings.now()
        outside.restore()

    def _is_own(self, name: str, module: ModuleType) -> bool:
        """Whether it is an alias, or was imported from the folder after a change to `sys.path`."""
        real = str(getattr(module, "__name__", name))
        if real.startswith(DROP_IN_PREFIX):
            return real != name
        file = Path(getattr(module, "__dict__", {}).get("__file__") or "/")
        is_within = self._source.path.is_dir() and file.is_relative_to(self._source.path)
        return is_within and "site-packages" not in file.parts and not name.startswith("arena")

    def _main(self, script: str) -> ModuleType:
        """A pickle that `python agent.py` wrote looks for its classes in `__main__`."""

        def find(name: str) -> Any:
            prefixes = (*(package.name for package in self._packages), COPIED)
            own = [each for key, each in list(sys.modules.items()) if key.startswith(prefixes)]
            for module in own if not name.startswith("__") else ():
                if name in vars(module):
                    return vars(module)[name]
            raise AttributeError(f"none of the modules that the agent imports defines {name!r}")

        main = ModuleType("__main__")
        # By this name, a spawned process runs no script.
        spec = ModuleSpec(WayHome("__main__", self._source), None)
        vars(main).update(__getattr__=find, __spec__=spec, __file__=script)
        return main


@cache
def home_of(source: Source) -> Home:
    return Home(source)


def _entry_files(source: Source) -> list[Path]:
    """Under an adapter, only code that is written for the arena is run unasked."""
    if not source.path.is_dir():
        files = [source.path]
    elif entry_of(source):
        files = plugin_files(likely_files(source))[:1]
    else:
        files = entry_files(source.path)
    return [file for file in files if not source.interface.adapter or imports_arena(file)]


def _package_for(folder: Path, packages: list[Package], source: Source) -> Package:
    """A folder's package. If it is new it is added to `packages`, as are those above it."""
    for package in packages:
        if package.folder == folder:
            return package
    parent = _package_for(folder.parent, packages, source)
    packages.append(Package(folder, [], source.stamp, parent, is_own_folder=True))
    return packages[-1]


def _packages_of(source: Source) -> list[Package]:
    """A package for the drop-in's folder, and one for each folder down to its entry files."""
    if source.is_object:  # A sandbox lacks its folder, unless it names a file there.
        folder = source.folder if source.folder.is_dir() else Path.cwd()
        return [Package(folder, [], source.stamp, is_own_folder=False)]
    if source.manifest:
        return [Package(source.folder, [], source.stamp, is_own_folder=False)]
    if not source.path.is_dir():
        return [Package(source.folder, _entry_files(source), source.stamp, is_own_folder=False)]
    entries: dict[Path, list[Path]] = {source.path: []}
    for file in _entry_files(source):
        for folder in reversed(file.relative_to(source.path).parents):
            entries.setdefault(source.path / folder, [])
        entries[file.parent].append(file)
    packages: dict[Path, Package] = {}
    for folder, files in entries.items():
        parent = packages.get(folder.parent)
        packages[folder] = Package(folder, files, source.stamp, parent, is_own_folder=True)
    return list(packages.values())


def _first_on_path(source: Source, package: Package) -> list[str]:
    """The agent's folder, only if its code looks for it there: it hides libraries from all code."""
    files = package.folder.glob("*.py") if source.path.is_dir() else package.entries
    is_asked_for = any("sys.path[0]" in read_source(file) for file in files)
    return [str(package.folder)] if is_asked_for else []


def _working_folder(source: Source, package: Package) -> Path:
    """The agent's own folder, unless it names data that only the submission's top folder has."""
    if package.folder == source.folder or source.is_object:
        return package.folder
    names = {name for file in package.folder.glob("*.py") for name in quoted_names(file)}

    def has_data(folder: Path) -> bool:
        return any(each.name in names for each in folder.iterdir())

    is_at_the_top = has_data(source.folder) and not has_data(package.folder)
    return source.folder if is_at_the_top else package.folder
