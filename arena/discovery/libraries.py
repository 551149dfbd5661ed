"""The installed modules that a plugin's code needs, and that are loaded before it."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

from arena.api.cache import cache_dir
from arena.discovery.sources import find_sources


def libraries_among(words: set[str]) -> tuple[str, ...]:
    """The modules to load before a fork, for code that mentions these words."""
    libraries = sorted(words & installed_modules())
    if "numpy" in words:  # It must be loaded for its generator to be seeded.
        libraries.append("numpy.random")
    return tuple(libraries)


def import_libraries(names: Sequence[str]) -> None:
    """Load what a drop-in will need, the arena's own lazy imports included."""
    cache_dir()
    for name in names:
        with suppress(Exception):  # A drop-in that needs it will meet the error itself.
            import_module(name)


@cache
def installed_modules() -> frozenset[str]:
    """The top-level module of each installed plugin."""
    return frozenset(each.package for each in find_sources([]))


def added_site_packages() -> list[Path]:
    """The folders of libraries that `PYTHONPATH` adds, as a cluster's `module load` does."""
    added = map(Path, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    named = (each for each in added if each.name in ("site-packages", "dist-packages"))
    return [each.absolute() for each in named if each.is_dir()]
