"""Imports a drop-in as a private package, so that two may each have a `helper.py`.

Every module of the package gets an `__import__` of its own, which turns `import helper` into an
import of the package's `helper`. That holds for an import inside a function too. While a package
is `current`, libraries such as `pickle` find its modules by their plain names as well.
"""

import builtins
import hashlib
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import FrozenImporter, ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from arena.api.errors import DROP_IN_PREFIX
from arena.discovery.imports import module_files
from arena.text.source import compile_source

COPIED = "arena_object_"
"""Begins the name of the module that each class of a copied object has to itself."""


class Package:
    """The modules of one folder. Only if `is_own_folder` do they hide installed ones.

    `stamp` tells the folder's states apart, so that an edited file is imported afresh. A folder
    within a submission is a subpackage of its `parent`, whose modules it may import too.
    """

    current: "Package | None" = None

    def __init__(
        self,
        folder: Path,
        entries: Sequence[Path],
        stamp: str,
        parent: "Package | None" = None,
        *,
        is_own_folder: bool,
    ) -> None:
        if parent:
            self.name: str = f"{parent.name}.{folder.name.replace('.', '_')}"
        else:
            identity = ascii([str(folder), [entry.name for entry in entries], stamp])
            self.name = DROP_IN_PREFIX + hashlib.sha256(identity.encode()).hexdigest()[:12]
        self.folder = folder
        self.entries = entries
        self.builtins = vars(builtins) | {"__import__": self._import}
        self._parent = parent
        self._is_own_folder = is_own_folder
        self._owned: dict[str, bool] = {}
        if not _packages:
            sys.meta_path.insert(0, _Finder())
        _packages.setdefault(self.name, self)

    def import_entries(self) -> list[ModuleType]:
        """By path, since a file's name need not be a module's: `alice.v2.py`, `my agent.py`."""
        root, initial = import_module(self.name), self.folder / "__init__.py"
        files = [entry for entry in self.entries if not (entry == initial and self._is_own_folder)]
        return [*([root] if self._is_own_folder else []), *map(self.import_file, files)]

    def spec(self) -> ModuleSpec:
        initial = self.folder / "__init__.py"
        spec = ModuleSpec(self.name, None)
        if self._is_own_folder and initial.is_file():
            spec.loader, spec.origin = _Loader(self.name, str(initial)), str(initial)
            spec.has_location = True
        spec.submodule_search_locations = [str(self.folder)]
        return spec

    def owner_of(self, top: str) -> "Package | None":
        """The nearest package that has a module of this plain name."""
        if top not in self._owned:
            self._owned[top] = self._decide_ownership(top)
        return self if self._owned[top] else self._parent and self._parent.owner_of(top)

    def _decide_ownership(self, top: str) -> bool:
        if not (files := module_files(self.folder, top)) or top in sys.builtin_module_names:
            return False
        file, folder = files[0], self.folder / top
        if not (file.is_file() or folder.is_dir()):
            return False
        is_library = top in sys.stdlib_module_names
        if self._is_own_folder and not top.startswith("arena"):
            if is_library:  # An agent in `random.py` still means the library by `import random`.
                is_module = any(map(Path.is_file, files))
                return is_module and file not in self.entries and not FrozenImporter.find_spec(top)
            if file.is_file() or any(folder.glob("*.py")):
                return True
        elsewhere = [each for each in sys.path if Path(each).absolute() != self.folder]
        others = (each for each in sys.meta_path if each is not PathFinder)
        found = [each.find_spec(top, None) for each in others if not isinstance(each, _Finder)]
        return not (is_library or any(found) or PathFinder.find_spec(top, elsewhere))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or not (owner := self.owner_of(top)):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{owner.name}.{name}", globals, locals, fromlist, 0)
        if (
            Package.current
            and Package.current.owner_of(top) is owner
            and top not in sys.stdlib_module_names
        ):
            # `pickle` imports through this function too, and then looks for the plain name.
            sys.modules.setdefault(name, sys.modules[f"{owner.name}.{name}"])
        return module if fromlist else import_module(f"{owner.name}.{top}")

    def import_file(self, file: Path) -> ModuleType:
        import_module(self.name)
        name = f"{self.name}.{file.stem.replace('.', '_')}"
        if name not in sys.modules:
            loader = _Loader(name, str(file))
            spec = spec_from_file_location(name, file, loader=loader)
            assert spec is not None
            module = sys.modules[name] = module_from_spec(spec)
            try:
                loader.exec_module(module)
            except BaseException:
                del sys.modules[name]
                raise
            setattr(sys.modules[self.name], name.rpartition(".")[2], module)
        return sys.modules[name]


_packages: dict[str, Package] = {}


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        top, dot, rest = name.partition(".")
        if name in _packages:
            return _packages[name].spec()
        if top in _packages:
            spec = PathFinder.find_spec(name, path)
            if spec is not None and isinstance(spec.loader, SourceFileLoader):
                spec.loader = _Loader(name, spec.loader.path)
            return spec
        if (current := Package.current) is None:
            return None
        if top.startswith(DROP_IN_PREFIX):  # An earlier run's pickle has the name that it had then.
            return ModuleSpec(name, _Alias(current.name.partition(".")[0] + dot + rest))
        if top not in sys.stdlib_module_names and (owner := current.owner_of(top)):
            return ModuleSpec(name, _Alias(f"{owner.name}.{name}"))
        return None


class _Alias(Loader):
    """Gives a private module a second name."""

    def __init__(self, target: str) -> None:
        self._target = target

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self._target)


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Always from the source: a `.pyc` misses a quick edit, and litters the folder."""
        return compile_source(Path(self.path))

    def exec_module(self, module: ModuleType) -> None:
        nearest = self.name
        while nearest not in _packages:
            nearest = nearest.rpartition(".")[0]
        vars(module)["__builtins__"] = _packages[nearest].builtins
        super().exec_module(module)
