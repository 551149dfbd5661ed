"""Which code a machine has, so that two can be compared. It is read from files, and not run."""

import sys
from collections.abc import Container, Mapping
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from arena.api.errors import ArenaError
from arena.discovery.sources import DISTRIBUTION, find_sources, installed_entry_points
from arena.text.source import hash_source

_DIGITS = 8

Versions = Mapping[str, str]


def versions(plugins: Container[str] | None = None) -> dict[str, str]:
    """Python, the arena and the installed plugins, by default all, each with its version.

    A hash of the code is part of it, since a checkout changes while its number stays.
    """
    found = {
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "the arena": f"{version(DISTRIBUTION)} (code {_hash('arena', 'arena_db')})",
    }
    installed_entry_points.cache_clear()  # A Dask worker may outlive an upgrade.
    for source in find_sources([]):
        if plugins is None or source.name in plugins:
            code = _hash(source.package)
            found[f"the plugin {source.name}"] = f"{source.origin} (code {code})"
    return found


def check_versions(hosts: Versions) -> None:
    """On a worker: refuse unless it has all that the host has."""
    own = versions()
    for part, wanted in hosts.items():
        if own.get(part) != wanted:
            has = f"has {part} at {own[part]}" if part in own else f"lacks {part}"
            raise ArenaError(
                f"it {has}, and the host has {wanted}", hint="install the same on both"
            )


def _hash(*packages: str) -> str:
    files: list[Path] = []
    for spec in filter(None, map(find_spec, packages)):
        folders = spec.submodule_search_locations
        files += [f for d in folders or () for f in Path(d).rglob("*.py")]
        files += [] if folders else [Path(str(spec.origin))]
    return hash_source(files)[:_DIGITS]
