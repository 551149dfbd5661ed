"""The files that a sandbox must show, so that a process in it can load some plugins."""

import os
import re
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from arena.discovery.sources import Source, find_sources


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


def libraries_among(words: set[str]) -> tuple[str, ...]:
    """The modules to load before a fork, for code that mentions these words."""
    libraries = sorted(words & installed_modules())
    if "numpy" in words:  # It must be loaded for its generator to be seeded.
        libraries.append("numpy.random")
    return tuple(libraries)


@cache
def installed_modules() -> frozenset[str]:
    """The top-level module of each installed plugin."""
    return frozenset(re.split(r"[.:]", str(each.entry_point))[0] for each in find_sources([]))


def added_site_packages() -> list[Path]:
    """The folders of libraries that `PYTHONPATH` adds, as a cluster's `module load` does."""
    added = map(Path, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    named = (each for each in added if each.name in ("site-packages", "dist-packages"))
    return [each.absolute() for each in named if each.is_dir()]


@cache
def installed_packages() -> tuple[Path, ...]:
    """The folders of the arena, of each installed plugin and of the libraries on `PYTHONPATH`,
    but never a whole checkout."""
    paths = added_site_packages()
    for module in sorted({"arena", "arena_db", *installed_modules()}):
        if spec := find_spec(module):
            paths += map(Path, spec.submodule_search_locations or [str(spec.origin)])
    return tuple(paths)
