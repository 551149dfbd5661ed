"""The files that a sandbox must show, so that a process in it can load some plugins."""

from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from arena.discovery.libraries import added_site_packages, installed_modules
from arena.discovery.sources import Source


def mounts_for(sources: Iterable[Source], files: Iterable[str] = ()) -> list[Path]:
    """The installed packages, each drop-in with its helpers, and `files`."""
    paths = [*installed_packages(), *map(Path, files)]
    for source in sources:
        if source.manifest:
            paths.append(source.build_folder)
        if source.is_drop_in:
            paths += [source.path, *(source.path.with_name(name) for name in source.helpers)]
            paths += source.interface.paths
    return paths


@cache
def installed_packages() -> tuple[Path, ...]:
    """The folders of the arena, of each installed plugin and of the libraries on `PYTHONPATH`,
    but never a whole checkout."""
    paths = added_site_packages()
    for module in sorted({"arena", "arena_db", *installed_modules()}):
        if spec := find_spec(module):
            paths += map(Path, spec.submodule_search_locations or [str(spec.origin)])
    return tuple(paths)
