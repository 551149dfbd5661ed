"""Picks the files of a folder that may define an agent or a game, without running any."""

import ast
import builtins
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from arena.discovery.sources import modules_in
from arena.text.source import read_source

_HOOK = re.compile(r"hookimpl|def arena_")
_SUBCLASS = re.compile(r"class\s+\w+\s*[(\[]")
_ARENA = re.compile(r"^\s*(import|from)\s.*\barena", re.MULTILINE)
_LEVELS_DOWN = 2


def entry_files(folder: Path) -> list[Path]:
    """The files to import. The others, such as a training script, run only if these import them.

    An unpacked archive often has them a level or two down.
    """
    levels = list(_levels(folder))
    own = {path.stem for level in levels for path in level} | {
        path.parent.name for level in levels for path in level
    }
    trees = {file: _parsed(file) for level in levels for file in level}
    plain = _plain_classes(trees, own)
    for level in levels:
        if files := [file for file in level if _may_offer(file, trees[file], plain, own)]:
            return files
    # A base class may also come from a library, such as a course's own.
    subclassing = ([f for f in level if _SUBCLASS.search(read_source(f))] for level in levels)
    return next(filter(None, subclassing), [])


def plugin_files(files: Sequence[Path]) -> list[Path]:
    """Those of a submission's files that may define an agent or a game, in the order given."""
    own = {name for file in files for name in (file.stem, file.parent.name)}
    trees = {file: _parsed(file) for file in files}
    plain = _plain_classes(trees, own)
    offering = [file for file in files if _may_offer(file, trees[file], plain, own)]
    return offering or [file for file in files if _SUBCLASS.search(read_source(file))]


def imports_arena(file: Path) -> bool:
    return bool(_ARENA.search(read_source(file)))


def is_script(file: Path) -> bool:
    """Whether a single file plainly offers nothing, so that there is no reason to run it."""
    code = read_source(file)
    return "arena" not in code and not _SUBCLASS.search(code) and _parsed(file) is not None


def _levels(folder: Path) -> Iterator[list[Path]]:
    folders = [folder]
    for _ in range(_LEVELS_DOWN + 1):
        entries = [entry for each in folders for entry in modules_in(each)]
        initial = [each / "__init__.py" for each in folders if (each / "__init__.py").is_file()]
        yield [*initial, *(entry for entry in entries if entry.is_file())]
        folders = [entry for entry in entries if entry.is_dir()]


def _parsed(file: Path) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(read_source(file))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _may_offer(file: Path, tree: ast.Module | None, plain: set[str], own: set[str]) -> bool:
    code = read_source(file)
    if tree is None:  # Its error is worth showing if it was meant as the agent.
        return "arena" in code and bool(_SUBCLASS.search(code) or _HOOK.search(code))
    public = [each for each in _classes(tree) if not each.name.startswith("_")]
    return bool(_HOOK.search(code)) or not all(
        _are_plain(each.bases, plain, _foreign_names(tree, own)) for each in public
    )


def _plain_classes(trees: Mapping[Path, ast.Module | None], own: set[str]) -> set[str]:
    """The names of the classes that derive from nothing of the arena's."""
    classes = [
        (each, _foreign_names(tree, own))
        for tree in filter(None, trees.values())
        for each in _classes(tree)
    ]
    plain: set[str] = set()
    while True:
        doubtful = {each.name for each, ours in classes if not _are_plain(each.bases, plain, ours)}
        if plain == (found := {each.name for each, _ in classes} - doubtful):
            return plain
        plain = found


def _are_plain(bases: Sequence[ast.expr], plain: set[str], foreign: set[str]) -> bool:
    names = [ast.unparse(base).partition("[")[0].split(".") for base in bases]
    return all(
        parts[0].partition("(")[0] in foreign or (parts[-1] in plain and parts[0] != "arena")
        for parts in names
    )


def _classes(tree: ast.Module) -> list[ast.ClassDef]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]


def _foreign_names(tree: ast.Module, own: set[str]) -> set[str]:
    """The names that a module gets from Python itself, or from libraries other than the arena."""
    names = set(vars(builtins))
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
            for alias in node.names:
                top = (getattr(node, "module", None) or alias.name).partition(".")[0]
                if top not in own and not top.startswith("arena"):
                    names.add(alias.asname or alias.name.partition(".")[0])
    return names
