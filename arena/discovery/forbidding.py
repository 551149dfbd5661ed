"""Fails a submission that imports a forbidden module. It holds a rule, and is no sandbox."""

import ast
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from arena.api.errors import ArenaError
from arena.discovery.imports import import_closure
from arena.discovery.sources import Source
from arena.text.source import read_source

_IMPORTERS = ("import_module", "__import__")


def check_imports(source: Source, entries: Iterable[Path]) -> None:
    """Read the files that have the agent, and all that these import, without running any."""
    files = set(entries) if source.interface.forbid else set()
    for root in {source.folder, *(file.parent for file in files)}:
        files = import_closure(files, root)
    for file in sorted(files):
        with suppress(SyntaxError, ValueError):
            for name, line in _imports(ast.parse(read_source(file))):
                _refuse(source, name, f"{file.name}, line {line}")


def check_loaded(source: Source, classes: Iterable[type]) -> None:
    """Find what a computed import, or another module's re-export, has brought in."""
    for cls in classes:
        for base in cls.__mro__ if _is_own(cls.__module__, source) else ():
            _refuse(source, base.__module__, f"the base class {base.__name__}")
    for name, module in list(sys.modules.items()):
        for key, value in list(vars(module).items()) if _is_own(name, source) else ():
            if isinstance(value, ModuleType):
                _refuse(source, value.__name__, f"as {key}")
            elif callable(value) and not key.startswith("__"):
                _refuse(source, str(getattr(value, "__module__", "")), f"for {key}")


def _is_own(module: str, source: Source) -> bool:
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    return isinstance(file, str) and f"{file}{os.sep}".startswith(f"{source.origin}{os.sep}")


def _refuse(source: Source, name: str, place: str) -> None:
    for module in source.interface.forbid:
        if f"{name}.".startswith(f"{module}."):
            raise ArenaError(f"it imports {module}, which is forbidden ({place})")


def _imports(node: ast.AST) -> Iterator[tuple[str, int]]:
    """Each module's name and line. What runs only as a script, to spar, does not count."""
    children: Sequence[ast.AST] = list(ast.iter_child_nodes(node))
    match node:
        case ast.If(test=test) if ast.unparse(test) == "__name__ == '__main__'":
            children = node.orelse
        case ast.Import(names=names):
            yield from ((alias.name, node.lineno) for alias in names)
        case ast.ImportFrom(module=module, names=names, level=0):
            yield from ((f"{module}.{alias.name}", node.lineno) for alias in names)
        case ast.Call(func=function, args=[ast.Constant(str(name)), *_]):
            if ast.unparse(function).endswith(_IMPORTERS):
                yield name, node.lineno
    for child in children:
        yield from _imports(child)
