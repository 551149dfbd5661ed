"""The version of a game or an agent: a hash of all the files that decide how it plays."""

import sys
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from arena.discovery.accesses import WRITE_AHEAD_LOG
from arena.discovery.files import (
    Signature,
    code_files,
    course_files,
    data_roots,
    is_database_file,
    signature,
    walk,
)
from arena.discovery.imports import import_closure
from arena.discovery.ledger import Ledger
from arena.discovery.lineage import Lineages
from arena.discovery.plugin import load_plugin
from arena.discovery.sources import Source
from arena.discovery.spec import Spec, build_trusted
from arena.text.source import hash_contents, hash_source

CODE = "*.py"
"""In `Version.digests`, the name of all the Python files together."""
_LENGTH = 12
_OUTPUTS = (".log", ".pyc")
_SIZE = 1


class Version:
    """The files as they are now. The libraries that the code uses are not among them.

    A file that the agent writes and never reads, such as a log, is left out. So is `database`.
    """

    def __init__(self, spec: Spec, database: Path) -> None:
        self._spec, self._database = spec, database
        self._ledger = Ledger(spec.source)
        source, written = spec.source, self._ledger.read()
        code = code_files(source) if source.is_drop_in else installed_files(spec)
        if source.is_drop_in:
            code -= written.files - {source.path}
        outputs = written.files - written.read
        entries = self._entries = _data_entries(spec)
        self._data = {
            name: path
            for name, path in entries.items()
            if path.is_file() and path not in code and path not in outputs
            if path.suffix not in _OUTPUTS and not is_database_file(path, database)
            if not (name.endswith(WRITE_AHEAD_LOG) and _is_empty(path))
        }
        folders = [path for path in entries.values() if path.is_dir()]  # They show a new file.
        watched = {*code, *self._data.values(), *folders} - written.files
        self._signatures = {path: signature(path) for path in watched}
        self.digests = {CODE: source.stamp if source.is_object else hash_source(code)[:_LENGTH]} | {
            name: _digest(path, signature(path)) for name, path in sorted(self._data.items())
        }
        # With no data, it is the first release's fingerprint, so that old results still count.
        everything = hash_source([], salt=ascii(self.digests))[:_LENGTH]
        self.fingerprint = everything if self._data else self.digests[CODE]

    def remember(self) -> None:
        """Note these files, so that a later version can tell whether it `continues` this one."""
        lineages = Lineages(self._ledger, self._data.values())
        lineages.extend({path: self.digests.get(name) for name, path in self._entries.items()})
        lineages.save()

    def continues(self, digests: Mapping[str, str]) -> bool:
        """Whether only the agent has changed its files since they had these digests."""
        lineages = Lineages(self._ledger, self._data.values())
        # Objects share a ledger, as do entrants that differ in an option, so it holds others' too.
        learnt = {_name(path, self._spec.source): path for path in self._ledger.read().learnt}
        own = learnt.keys() & {*digests, *self.digests}
        return not self.changes_since(digests) and all(
            digests.get(name) in lineages.of(learnt[name]) for name in own
        )

    def changes_since(self, digests: Mapping[str, str]) -> list[str]:
        """The names of the files that differ from earlier digests, unless the agent wrote them."""
        own = {_name(path, self._spec.source) for path in self._ledger.read().files}
        names = sorted((digests.keys() | self.digests.keys()) - own)
        return [name for name in names if digests.get(name) != self.digests.get(name)]

    def end_run(self) -> list[str]:
        """Note what the agent leaves. Returns the names of the changed files that it has read."""
        written = self._ledger.read()
        if not written.read:
            return []
        for path in written.learnt:  # Its last call may have been cut short.
            self._ledger.write_receipt(path)
        now = Version(self._spec, self._database)
        read = [name for name, path in now._data.items() if path in written.read]
        return [name for name in read if now.digests[name] != self.digests.get(name)]

    def changes_during_play(self, *, may_write: bool = True) -> list[str]:
        """The names of the files that someone has edited or removed since this was made.

        If the agent `may_write`, a data file that has appeared meanwhile is taken for its output.
        So is one that has only grown, if the agent is a program, whose writes can't be seen.
        """
        if all(signature(path) == then for path, then in self._signatures.items()):
            return []
        if self._spec.source.is_drop_in and not self._spec.source.path.exists():
            return [CODE]
        now = Version(self._spec, self._database)
        own = self._ledger.read().files
        added = [path for name, path in now._data.items() if name not in self.digests]
        if self._spec.runs_foreign_code and not self._spec.source.manifest:
            added += [path for name, path in self._data.items() if self._has_only_grown(name)]
        if may_write and (added := [path for path in added if path not in own]):
            self._ledger.note("w", added)
        if not (changed := now.changes_since(self.digests)):
            self._signatures = now._signatures
        return changed

    def _has_only_grown(self, name: str) -> bool:
        path = self._data[name]
        then, now = self._signatures.get(path), signature(path)
        if not (then and now and now[_SIZE] > then[_SIZE]) or path.suffix == ".py":
            return False
        with path.open("rb") as file:
            return hash_contents([file.read(then[_SIZE])])[:_LENGTH] == self.digests[name]


def stamp_of(source: Source) -> str:
    """A quick mark of a drop-in's files as they are now. Its data is not read."""
    paths = *walk(data_roots(source)), *course_files(source)
    data = sorted((str(path), signature(path)) for path in paths)
    return hash_source(code_files(source), salt=ascii(data))[:_LENGTH]


def notice_edits(source: Source) -> None:
    """Call it before a drop-in's code runs, whose own writes would hide what a person has done."""
    data = (path for path in walk(data_roots(source)) if path.is_file() and path.suffix != ".py")
    Lineages(Ledger(source), data).save()


def installed_files(spec: Spec) -> set[Path]:
    """The class's module, and what that imports from the same package."""
    name = spec.load().__module__
    file = Path(sys.modules[name].__file__ or "")
    depth = name.count(".") + (1 if file.name == "__init__.py" else 0)
    return import_closure({file}, file.parents[depth], package=name.partition(".")[0])


def _data_entries(spec: Spec) -> dict[str, Path]:
    source, roots = spec.source, [Path(file) for file in (*spec.files, *spec.imported)]
    if source.is_drop_in:
        roots += [*data_roots(source), *source.interface.paths]
    elif spec.kind == "agent" and (plugin := load_plugin(source)).implements("arena_agent_files"):
        answers = plugin.call("arena_agent_files", agent=build_trusted(spec))
        roots += [Path(file).resolve() for answer in answers for file in answer]
    entries: dict[str, Path] = {}
    for path in sorted(set(walk(roots))):
        name = _name(path, source)
        entries[f"{name}#{len(entries)}" if name in entries else name] = path
    return entries


def _is_empty(path: Path) -> bool:
    return not (found := signature(path)) or not found[_SIZE]


def _name(path: Path, source: Source) -> str:
    """A name that stays the same when the files are moved together."""
    for root in source.interface.paths:
        if path.is_relative_to(root):
            folder = root.parent if path == root else root
            return f"the course's {path.relative_to(folder).as_posix()}"
    if source.is_drop_in and path.is_relative_to(source.folder):
        return path.relative_to(source.folder).as_posix()
    return path.name


@lru_cache(2**16)
def _digest(path: Path, _: Signature) -> str:
    try:
        return hash_source([path])[:_LENGTH]
    except OSError:
        return "unreadable"
