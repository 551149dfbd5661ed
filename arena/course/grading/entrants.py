"""The students under some paths, each with one agent or with the reason why there is none."""

import logging
from collections.abc import Iterator
from typing import NamedTuple

from arena.api.errors import UsageError
from arena.api.game import AnyGame
from arena.course.collecting.register import Student, read_register
from arena.course.collecting.statuses import NO_AGENT
from arena.discovery.catalog import Catalog
from arena.discovery.entry import looks_throw_away
from arena.discovery.files import code_files
from arena.discovery.interface import Interface
from arena.discovery.manifest import Manifest
from arena.discovery.spec import Spec
from arena.text.escaping import printable

log = logging.getLogger("arena")


class Candidate(NamedTuple):
    label: str
    who: Student
    agent: Spec | None
    error: str | None = None
    traceback: str | None = None


def candidates(catalog: Catalog, game: AnyGame, interface: Interface) -> Iterator[Candidate]:
    own = [each for each in catalog.manifests if each.source.is_drop_in]
    own = [each for each in own if not interface.exempts(each.source.path)]
    registers = {folder: read_register(folder) for folder in {e.source.path.parent for e in own}}
    files = [each.source for each in own if each.source.path.is_file()]
    helpers = {file for source in files for file in code_files(source) - {source.path}}
    for manifest in own:
        source, agents = manifest.source, [e for e in manifest.infos if e.kind == "agent"]
        is_game = source.path.is_file() and manifest.infos
        if agents or not (source.path in helpers or is_game):
            who = registers[source.path.parent].get(source.path.name) or Student(source.name)
            try:
                yield Candidate(source.name, who, _agent_of(manifest, catalog, game))
            except UsageError as error:
                yield Candidate(source.name, who, None, error.problem, manifest.traceback)


def _agent_of(manifest: Manifest, catalog: Catalog, game: AnyGame) -> Spec:
    """A folder that was not collected may offer several. The last that looks meant is taken."""
    if not (agents := [each for each in manifest.infos if each.kind == "agent"]):
        raise UsageError(manifest.error or NO_AGENT)
    bases = {name for each in agents if not looks_throw_away(each.name) for name in each.bases}
    taken = min(agents[::-1], key=lambda each: (looks_throw_away(each.name), each.name in bases))
    if others := [each.name for each in agents if each is not taken]:
        choice = f"{manifest.source.name} is graded on {taken.name}, not {', '.join(others)}"
        log.warning(printable(f"{choice}; `arena collect` lets you choose"))
    return catalog.player(taken.full_name, game)
