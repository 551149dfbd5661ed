"""Drop-ins and the files that options name, packed to travel to other machines. None is run."""

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from arena.api.errors import ArenaError, UsageError
from arena.discovery.files import code_files, data_roots, is_database_file, walk
from arena.discovery.sources import Source
from arena.discovery.spec import Spec
from arena.text.commands import quote

MAX_BYTES = 256 * 2**20
MAX_FILES = 50_000

_COURSE = Source("course", "the course's library", entry_point="")
"""The owner of a library and an adapter, which travel once for all the submissions."""

log = logging.getLogger("arena")


class Bundle(NamedTuple):
    specs: list[Spec]
    places: dict[str, str]
    """Where each of the host's paths lies within the bundle."""
    files: dict[str, tuple[bytes, bool]]
    """Each file's contents, and whether it is a program."""

    def unpack(self, folder: Path) -> dict[Spec, Spec]:
        """Write the files out. Returns each spec with its paths as they are here."""
        for name, (contents, is_program) in self.files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents)
            path.chmod(0o700 if is_program else 0o600)
        return {spec: self._moved(spec, folder) for spec in self.specs}

    def _moved(self, spec: Spec, folder: Path) -> Spec:
        def here(path: str) -> str:
            return str(folder / self.places[path]) if path in self.places else path

        if (source := spec.source).is_drop_in:
            source = source._replace(origin=here(source.origin), workplace=here(source.workplace))
            library, adapter = tuple(map(here, source.interface.library)), source.interface.adapter
            interface = source.interface._replace(library=library, adapter=here(adapter))
            source = source._replace(interface=interface)
            if source.is_object:
                source.folder.mkdir(parents=True, exist_ok=True)
        elif all(map(self._is_already_here, self.places.keys() & {*spec.files, *spec.imported})):
            return spec  # An installed program may need the files beside it.
        moved = {file: here(file) for file in spec.files}
        arguments = tuple((key, _with_paths(value, moved)) for key, value in spec.arguments)
        return spec._replace(source=source, arguments=arguments, files=tuple(moved.values()))

    def _is_already_here(self, path: str) -> bool:
        sent = self.files.get(self.places.get(path, ""))
        try:
            return sent is not None and Path(path).read_bytes() == sent[0]
        except OSError:
            return False


def _with_paths(value: Any, moved: dict[str, str]) -> Any:
    """An option's value, which is one path or a command with paths among its words."""
    if not isinstance(value, str | Path):
        return value
    if str(value) in moved:
        return type(value)(moved[str(value)])
    for old, new in moved.items() if isinstance(value, str) else ():
        value = f" {value} ".replace(f" {quote(old)} ", f" {quote(new)} ")[1:-1]
    return value


def pack(specs: Iterable[Spec], database: Path) -> Bundle:
    """Bundle all that these specs need. The database holds the seed, so it never travels."""
    packer, specs = _Packer(database), list(dict.fromkeys(specs))
    try:
        for source in dict.fromkeys(each.source for each in specs if each.source.is_drop_in):
            packer.add_drop_in(source)
        for path in {path for each in specs for path in each.source.interface.paths}:
            packer.add_named(path, _COURSE)
        for spec in specs:
            for named in (*spec.files, *spec.imported):
                packer.add_named(Path(named), spec.source)
        paths = packer.paths.items()
        files = {name: (path.read_bytes(), os.access(path, os.X_OK)) for name, path in paths}
    except OSError as error:
        raise ArenaError(
            f"can't read {error.filename}: {error.strerror}", hint="mend that"
        ) from None
    return Bundle(specs, packer.places, files)


class _Packer:
    def __init__(self, database: Path) -> None:
        self.places: dict[str, str] = {}
        self.paths: dict[str, Path] = {}
        self._database = database
        self._homes: dict[Path, str] = {}
        self._sizes: dict[Source, int] = {}

    def add_drop_in(self, source: Source) -> None:
        home = self._homes.setdefault(source.folder, f"{len(self._homes)}/{source.folder.name}")
        self.places[source.origin] = self._place(source.path, source)
        if source.is_object:
            self.places[source.workplace] = home
        for file in [source.path] if source.is_object else _files_of(source):
            self._add(file, source)
            _check_size(self._sizes, len(self.paths))

    def add_named(self, path: Path, source: Source) -> None:
        """Add a file or a folder. One that is too large is left, for workers that share a disk."""
        files = [each for each in walk([path]) if each.is_file()]
        files = [each for each in files if each == path or not each.is_symlink()]
        new = [each for each in files if self._place(each, source) not in self.paths]
        size = sum(each.stat().st_size for each in new) + sum(self._sizes.values())
        if size > MAX_BYTES or len(new) + len(self.paths) > MAX_FILES:
            log.warning(f"{path} is too large to send; each worker must have it at that path")
            return
        self.places[str(path)] = self._place(path, source)
        for file in new:
            self._add(file, source)

    def _add(self, file: Path, source: Source) -> None:
        name = self._place(file, source)
        if name not in self.paths and not is_database_file(file.resolve(), self._database):
            self.paths[name] = file
            self._sizes[source] = self._sizes.get(source, 0) + file.stat().st_size

    def _place(self, path: Path, source: Source) -> str:
        """Files keep their places among each other."""
        path = Path(os.path.normpath(path))
        if source.is_drop_in and path.is_relative_to(source.folder):
            return f"{self._homes[source.folder]}/{path.relative_to(source.folder).as_posix()}"
        return f"named/{path.relative_to(path.anchor).as_posix()}"


def _files_of(source: Source) -> Iterator[Path]:
    """A folder, whole. A single file brings what it imports, and the neighbours that it names."""
    for entry in sorted({*code_files(source), *walk(data_roots(source))}):
        # A link could fetch another's submission, or any file of the host's, into the sandbox.
        is_linked_folder = entry.is_symlink() and entry.is_dir()
        if is_linked_folder or not Path(os.path.realpath(entry)).is_relative_to(source.folder):
            log.warning(f"{entry} is a link, and is not sent to the cluster; put a copy there")
        elif entry.is_file():
            yield entry


def _check_size(sizes: dict[Source, int], files: int) -> None:
    if sum(sizes.values()) > MAX_BYTES or files > MAX_FILES:
        largest = max(sizes, key=sizes.__getitem__)
        raise UsageError(
            f"the drop-ins are over the limit of {MAX_BYTES >> 20} MB or {MAX_FILES:,} "
            "files for a cluster",
            hint=f"slim the largest, {largest.origin}, or install it on the workers",
        )
