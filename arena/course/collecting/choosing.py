"""Ranks a student's files and classes by how likely each is to be the agent, running none."""

import ast
from collections.abc import Sequence
from pathlib import Path

from arena.api.errors import UsageError
from arena.course.collecting.copies import parsed, shapes, without_layout
from arena.discovery.candidates import plugin_files
from arena.discovery.entry import ENTRY_FILE, Entry, by_likelihood, looks_throw_away
from arena.discovery.files import quoted_names, walk
from arena.discovery.imports import import_closure
from arena.discovery.sources import PROGRAM_MANIFEST

_OTHER_CODE = {".c", ".cc", ".cpp", ".h", ".hpp", ".java", ".js", ".ts", ".rs", ".go", ".kt", ".cs"}


class Starter:
    """The files that every student was given."""

    def __init__(self, path: Path | None) -> None:
        if path and not path.exists():
            raise UsageError(f"{path} does not exist", hint="check --starter")
        files = files_in(path) if path else []
        self._texts = set(map(_text, files))
        trees = filter(None, map(parsed, files))
        self._classes = {ast.dump(each) for tree in trees for each in _classes(tree)}
        self.shapes = shapes([file for file in files if is_code(file)])

    def has(self, file: Path) -> bool:
        return bool(self._texts) and _text(file) in self._texts

    def has_class(self, cls: ast.ClassDef) -> bool:
        return ast.dump(cls) in self._classes


def files_in(folder: Path) -> list[Path]:
    return sorted(file for file in walk([folder]) if file.is_file() and file.name != ENTRY_FILE)


def is_code(file: Path) -> bool:
    return file.suffix == ".py" or file.suffix in _OTHER_CODE


def is_named(file: Path, wanted: str) -> bool:
    return file.as_posix().lower().endswith(f"/{wanted.lower()}")


def files_behind(folder: Path, entries: Sequence[str]) -> list[Path]:
    """The entry files, what they import, and the data that these name. Of a program, all."""
    everything = files_in(folder)
    if not entries:
        return everything
    modules = {folder / name for name in entries}
    for root in {folder, *(file.parent for file in modules)}:
        modules = import_closure(modules, root)
    names = {name for module in modules for name in quoted_names(module)}
    return [file for file in everything if file in modules or file.name in names]


def choose(folder: Path, wanted: str | None, starter: Starter) -> tuple[Entry, list[str]]:
    """The entry, and the other files that could have been the agent's."""
    everything = files_in(folder)
    if any(file.name == PROGRAM_MANIFEST for file in everything):
        return Entry(), []
    python = [file for file in everything if file.suffix == ".py"]
    if not python:
        found = ", ".join(file.name for file in everything[:3])
        return Entry(problem=f"no code: only {found}" if found else "no file was handed in"), []
    names = [file.relative_to(folder) for file in python]
    ranked = [folder / name for name in by_likelihood(names)]
    offering = plugin_files(ranked)
    imported = {e for f in offering for e in import_closure({f}, f.parent) - {f} if _is_serious(f)}

    def doubts(file: Path) -> tuple[bool, ...]:
        behind = files_behind(folder, [file.relative_to(folder).as_posix()])
        is_given = all(map(starter.has, behind))
        is_other = not (wanted and is_named(file, wanted))
        is_throw_away = not _is_serious(file) and (is_other or is_given)
        return is_throw_away, is_given, is_other, file in imported

    ranked.sort(key=doubts)
    offering = plugin_files(ranked)
    classes = _ranked_classes(offering[0], starter) if offering else ()
    listed = [file.relative_to(folder).as_posix() for file in ranked]
    return Entry(tuple(listed), classes), [e.relative_to(folder).as_posix() for e in offering]


def _is_serious(file: Path) -> bool:
    return not looks_throw_away(file.stem)


def _ranked_classes(file: Path, starter: Starter) -> tuple[str, ...]:
    """The starter's, throw-away names and others' bases last; then the most code first."""
    classes = _classes(tree) if (tree := parsed(file)) else []
    serious = [each for each in classes if not looks_throw_away(each.name)]
    bases = {ast.unparse(base) for each in serious for base in each.bases}

    def doubts(cls: ast.ClassDef) -> tuple[int, ...]:
        size = sum(1 for _ in ast.walk(cls))
        return starter.has_class(cls), cls not in serious, cls.name in bases, -size, -cls.lineno

    return tuple(dict.fromkeys(each.name for each in sorted(classes, key=doubts)))


def _classes(tree: ast.Module) -> list[ast.ClassDef]:
    return [node for node in tree.body if isinstance(node, ast.ClassDef)]


def _text(file: Path) -> str | bytes:
    return without_layout(file) if is_code(file) else file.read_bytes().replace(b"\r\n", b"\n")
