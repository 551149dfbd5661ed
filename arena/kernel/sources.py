"""The files that a piece of compiled code is built from."""

import ast
import importlib.util
import sys
from collections.abc import Iterator
from pathlib import Path

from arena.api.errors import ArenaError
from arena.text.source import read_source

_TOOLS = {"arena", "llvmlite", "numba", "numpy", *sys.stdlib_module_names}

COMPILER = [
    Path(__file__).parent / f"{name}.py"
    for name in (
        "boards/scores",
        "chance_interface",
        "compiler",
        "interface",
        "loading",
        "lowering",
        "native",
        "primitives",
        "rules",
    )
] + sorted(Path(__file__).with_name("target").glob("*.py"))
"""The compiler and the loader, whose text is their version."""


def file_of(module: str) -> Path:
    """A module's file, found without importing it."""
    if file := getattr(sys.modules.get(module), "__file__", None):
        return Path(file)
    try:
        spec = importlib.util.find_spec(module)
    except (ImportError, ValueError):
        spec = None
    if spec is None or spec.origin is None:
        raise ArenaError(
            f"there is no module {module!r} to compile", hint="give its full dotted name"
        )
    return Path(spec.origin)


def closure(module: str) -> list[Path]:
    """The files of an imported module and of all that it imports, short of the tools."""
    files: dict[str, Path] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        file = getattr(sys.modules.get(name), "__file__", None)
        if file and name not in files:
            files[name] = Path(file)
            waiting += [each for each in _imports(name) if each.partition(".")[0] not in _TOOLS]
    return sorted(files.values())


def _imports(name: str) -> Iterator[str]:
    file = file_of(name)
    if file.suffix != ".py":
        return
    for node in ast.walk(ast.parse(read_source(file))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            relative = "." * node.level + (node.module or "")
            parent = importlib.util.resolve_name(relative, sys.modules[name].__package__)
            for alias in node.names:
                child = f"{parent}.{alias.name}"
                yield child if child in sys.modules else parent
