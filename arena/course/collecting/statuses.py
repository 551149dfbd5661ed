"""Says of each collected folder whether it enters, and what was chosen in it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from arena.api.errors import ArenaError
from arena.course.collecting.choosing import Starter, files_behind, is_code
from arena.course.collecting.copies import shapes
from arena.course.collecting.register import Student, with_id
from arena.discovery.catalog import Catalog
from arena.discovery.entry import ENTRY_FILE, Entry, entry_of
from arena.discovery.manifest import Manifest
from arena.discovery.sources import Source
from arena_db.records import Row

OK = "ok"
NO_AGENT = "no agent: it has no subclass of arena.Agent"
ONLY_STARTER = "only the starter code was handed in"


def is_starter(folder: Path, entries: Sequence[str], starter: Starter) -> bool:
    return all(map(starter.has, files_behind(folder, entries)))


class Statuses:
    """What loading each folder, in a process of its own, tells of it."""

    def __init__(
        self,
        into: Path,
        students: dict[str, Student],
        starter: Starter,
        fresh: dict[str, list[str]],
    ) -> None:
        self._into, self._starter, self._fresh = into, starter, fresh
        self._students = {k: each for k, each in sorted(students.items()) if (into / k).is_dir()}

    def rows(self, catalog: Catalog) -> list[Row]:
        by_path = {each.source.path: each for each in catalog.manifests}
        manifests = {label: by_path[self._into / label] for label in self._students}
        alike: dict[frozenset[str], list[str]] = {}
        for label, manifest in manifests.items():
            files = files_behind(manifest.source.path, manifest.files)
            if own := shapes(list(filter(is_code, files))) - self._starter.shapes:
                alike.setdefault(own, []).append(label)
        copies = {label: group for group in alike.values() for label in group}
        return [self._row(label, each, copies.get(label, [])) for label, each in manifests.items()]

    def _row(self, label: str, manifest: Manifest, copies: Sequence[str]) -> Row:
        student = self._students[label]
        others = [self._students[each] for each in copies if each != label]
        status = self._status(label, manifest)
        return {
            "student": student.student,
            "id": student.id,
            "late": student.late,
            "status": status,
            "folder": str(self._into / label),
            "same_as": [self._name(e) for e in others if not (e.team and e.team == student.team)],
            "notes": [*student.notes, *self._choices(label, manifest)],
        }

    def _name(self, student: Student) -> str:
        has_namesake = sum(each.student == student.student for each in self._students.values()) > 1
        return with_id(student.student, student.id) if has_namesake else student.student

    def _status(self, label: str, manifest: Manifest) -> str:
        folder = self._into / label
        if manifest.error:
            return _stated_problem(manifest.source) or f"failed to load: {manifest.error}"
        if not (agents := [info for info in manifest.infos if info.kind == "agent"]):
            return f"{NO_AGENT}, and --adapter is not given"
        if manifest.files and is_starter(folder, manifest.files, self._starter):
            (folder / ENTRY_FILE).write_text(Entry(problem=ONLY_STARTER).text(), "utf-8")
            return ONLY_STARTER
        if all(info.needs_arguments for info in agents):
            required = ", ".join(each.name for each in agents[0].parameters if each.required)
            return f"can't be built: its constructor has no default for {required}"
        return OK

    def _choices(self, label: str, manifest: Manifest) -> Iterator[str]:
        if label not in self._fresh:
            yield "kept from an earlier download"
        python = list((self._into / label).rglob("*.py"))
        taken = manifest.files or self._fresh.get(label, [])[:1]
        if others := [each for each in self._fresh.get(label, ()) if each not in taken]:
            yield f"took {', '.join(taken)}, not {', '.join(others[:5])}"
        elif taken and len(python) > len(files_behind(self._into / label, taken)):
            yield f"took {', '.join(taken)}"
        if len(manifest.classes) > 1:
            yield f"took class {manifest.classes[0]}, not {', '.join(manifest.classes[1:6])}"


def _stated_problem(source: Source) -> str:
    """What the folder's entry file says against it, if that can be read."""
    with suppress(ArenaError):
        if entry := entry_of(source):
            return entry.problem
    return ""
