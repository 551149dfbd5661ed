"""The files that a sandbox must show, so that a process in it can load some plugins."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from arena.discovery.fingerprint import drop_in_files
from arena.discovery.sources import Source, find_sources
from arena.text.source import read_source

_IMPORTS_ARENA = re.compile(r"^\s*(import|from)\s+arena", re.MULTILINE)


def mounts_for(sources: Iterable[Source]) -> list[Path]:
    """The installed packages, and the files of the drop-ins among `sources`."""
    own = [path for source in sources if source.is_drop_in for path in _own_files(source)]
    return [*installed_packages(), *own]


@cache
def installed_packages() -> tuple[Path, ...]:
    """The folders of the arena and of each installed plugin, but never a whole checkout."""
    modules = {"arena", "arena_db"} | {str(source.entry_point) for source in find_sources([])}
    paths: list[Path] = []
    for module in sorted({re.split(r"[.:]", module)[0] for module in modules}):
        if spec := find_spec(module):
            paths += map(Path, spec.submodule_search_locations or [str(spec.origin)])
    return tuple(paths)


def _own_files(source: Source) -> list[Path]:
    """A folder, whole. A single file brings the neighbours that it imports, but no submission."""
    if source.path.is_dir():
        return [source.path]
    neighbours = drop_in_files(source) - {source.path}
    helpers = [file for file in neighbours if not _IMPORTS_ARENA.search(read_source(file))]
    return [source.path, *helpers]
