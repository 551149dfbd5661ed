"""Drop-ins, packed as bytes to travel to other machines. Nothing here runs their code."""

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from arena.api.errors import ArenaError, UsageError
from arena.discovery.files import code_files, data_roots, is_database_file, walk
from arena.discovery.sources import Source

MAX_BYTES = 256 * 2**20
MAX_FILES = 50_000


log = logging.getLogger("arena")


class Bundle(NamedTuple):
    places: dict[Source, str]
    """Where each drop-in lies within the bundle."""
    files: dict[str, tuple[bytes, bool]]
    """Each file's contents, and whether it is a program."""

    def unpack(self, folder: Path) -> dict[Source, Source]:
        """Write the files out. Returns each drop-in's new address."""
        for name, (contents, is_program) in self.files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents)
            path.chmod(0o700 if is_program else 0o600)
        return {old: old._replace(origin=str(folder / place)) for old, place in self.places.items()}


def pack(sources: Iterable[Source], database: Path) -> Bundle:
    """The drop-ins among `sources`. The database holds the seed, so it never travels."""
    places: dict[Source, str] = {}
    paths: dict[str, Path] = {}
    homes: dict[Path, str] = {}
    weights: dict[Source, int] = {}
    try:
        for source in (each for each in dict.fromkeys(sources) if each.is_drop_in):
            home = homes.setdefault(source.folder, f"{len(homes)}/{source.folder.name}")
            places[source] = f"{home}/{source.path.relative_to(source.folder).as_posix()}"
            for file in _files_of(source):
                name = f"{home}/{file.relative_to(source.folder).as_posix()}"
                if name not in paths and not is_database_file(file.resolve(), database):
                    paths[name] = file
                    weights[source] = weights.get(source, 0) + file.stat().st_size
                    _check_size(weights, len(paths))
        files = {name: (p.read_bytes(), os.access(p, os.X_OK)) for name, p in paths.items()}
    except OSError as error:
        raise ArenaError(
            f"can't read {error.filename}: {error.strerror}", hint="mend that"
        ) from None
    return Bundle(places, files)


def _files_of(source: Source) -> Iterator[Path]:
    """A folder, whole. A single file brings what it imports, and the neighbours that it names."""
    for entry in sorted({*code_files(source), *walk(data_roots(source))}):
        # A link could fetch another's submission, or any file of the host's, into the sandbox.
        is_linked_folder = entry.is_symlink() and entry.is_dir()
        if is_linked_folder or not Path(os.path.realpath(entry)).is_relative_to(source.folder):
            log.warning(f"{entry} is a link, and is not sent to the cluster; put a copy there")
        elif entry.is_file():
            yield entry


def _check_size(weights: dict[Source, int], files: int) -> None:
    if sum(weights.values()) > MAX_BYTES or files > MAX_FILES:
        largest = max(weights, key=weights.__getitem__)
        raise UsageError(
            f"the drop-ins are over the limit of {MAX_BYTES >> 20} MB or {MAX_FILES:,} "
            "files for a cluster",
            hint=f"slim the largest, {largest.origin}, or install it on the workers",
        )
