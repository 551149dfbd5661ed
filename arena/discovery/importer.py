"""Imports a drop-in as a private package, so that two may each have a `helper.py`.

Every module of the package gets an `__import__` of its own, which turns `import helper` into an
import of the package's `helper`. That holds for an import inside a function too.
"""

import builtins
import hashlib
import re
import sys
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from arena.discovery.sources import Source, modules_in
from arena.text.source import compile_source, read_source

_PREFIX = "arena_drop_in_"
# A folder's other files, such as a training script, run only if one of these imports them.
_MAY_OFFER = re.compile(r"class\s+\w+\s*[(\[]|hookimpl|def arena_")

_builtins: dict[str, dict[str, Any]] = {}


def import_drop_in(source: Source) -> list[ModuleType]:
    """The modules that may hold the drop-in's hooks and classes."""
    package = _PREFIX + hashlib.sha256(bytes(source.path)).hexdigest()[:12]
    is_folder = source.path.is_dir()
    root = _add_package(package, source.folder, is_folder)
    if not is_folder:
        return [_import_file(package, source.path)]
    if (initial := source.path / "__init__.py").exists():
        root.__file__ = str(initial)
        _Loader(package, str(initial)).exec_module(root)
    return [root, *(_import_file(package, file) for file in _candidates(source.path))]


def _candidates(folder: Path, depth: int = 2) -> list[Path]:
    """A folder's likely modules. An unpacked archive often has them a level or two down."""
    entries = modules_in(folder)
    files = [each for each in entries if each.is_file() and _MAY_OFFER.search(read_source(each))]
    if files or depth == 0 or (folder / "__init__.py").exists():
        return files
    return [file for each in entries if each.is_dir() for file in _candidates(each, depth - 1)]


def _import_file(package: str, file: Path) -> ModuleType:
    """By path, since a file's name need not be a module's: `alice.v2.py`, `my agent.py`."""
    if [str(file.parent)] != sys.modules[package].__path__:
        package = f"{package}_{hashlib.sha256(bytes(file.parent)).hexdigest()[:6]}"
        _add_package(package, file.parent, is_folder=True)
    name = f"{package}.{file.stem.replace('.', '_')}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, file, loader=_Loader(name, str(file)))
        assert spec is not None
        module = sys.modules[name] = module_from_spec(spec)
        try:
            _Loader(name, str(file)).exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _add_package(package: str, folder: Path, is_folder: bool) -> ModuleType:
    @cache
    def is_own(top: str) -> bool:
        """A folder's module hides an installed one. A single file's neighbour is a stranger."""
        if top in sys.stdlib_module_names or top.split("_")[0] == "arena":
            return False
        if is_folder and ((folder / f"{top}.py").exists() or any((folder / top).glob("*.py"))):
            return True
        exists = (folder / f"{top}.py").exists() or (folder / top).is_dir()
        return exists and top not in sys.modules and find_spec(top) is None

    def own_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or not is_own(top):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{package}.{name}", globals, locals, fromlist, 0)
        return module if fromlist else import_module(f"{package}.{top}")

    if not _builtins:
        sys.meta_path.insert(0, _Finder())
    if package not in _builtins:
        _builtins[package] = vars(builtins) | {"__import__": own_import}
        spec = ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[package] = module_from_spec(spec)
    return sys.modules[package]


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(_PREFIX) else None
        if spec is not None and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Always from the source: a `.pyc` misses a quick edit, and litters the folder."""
        return compile_source(Path(self.path))

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = _builtins[self.name.partition(".")[0]]
        super().exec_module(module)
