"""Learns what drop-ins offer. Each is loaded in a process of its own, and never in the host."""

import re
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from arena.api.errors import ArenaError, summarise
from arena.api.limits import Limits
from arena.discovery.adapting import NOT_DEFINED
from arena.discovery.candidates import entry_files
from arena.discovery.entry import by_likelihood
from arena.discovery.files import code_files, course_files
from arena.discovery.libraries import libraries_among
from arena.discovery.manifest import Manifest, describe, read_manifest
from arena.discovery.mounts import mounts_for
from arena.discovery.plugin import load_plugin
from arena.discovery.plugin_server import PluginServer
from arena.discovery.sources import Source
from arena.discovery.version import notice_edits, stamp_of
from arena.process.agent_process import AgentProcess
from arena.process.cores import core_count
from arena.process.forfeit import Forfeit
from arena.process.template import shared_template
from arena.text.source import read_source


def probe(sources: Sequence[Source], limits: Limits, *, sandboxed: bool) -> list[Manifest]:
    sources = [source if source.manifest else _as_it_is_now(source) for source in sources]
    if sandboxed:
        return _probe_with_helpers(sources, limits)
    return _probe_all(sources, limits, sandboxed=False)


def plugin_process(source: Source, limits: Limits, *, sandboxed: bool) -> AgentProcess:
    """A new process that can describe a drop-in and call its hooks."""
    mounts = mounts_for([source]) if sandboxed else []
    return AgentProcess(
        shared_template(sandboxed=sandboxed), PluginServer, limits, [source.libraries], mounts
    )


def _as_it_is_now(source: Source) -> Source:
    notice_edits(source)
    files = code_files(source) | {file for file in course_files(source) if file.suffix == ".py"}
    words = {word for file in files for word in re.findall(r"\w+", read_source(file))}
    return source._replace(stamp=stamp_of(source), libraries=libraries_among(words))


def _probe_with_helpers(sources: Sequence[Source], limits: Limits) -> list[Manifest]:
    """A sandbox shows a file only those neighbours that load, and offer no agent and no game.

    A helper may need another, so the files are tried again until no more helpers are found.
    """
    pending, imported = _with_neighbours(sources)
    manifests: dict[Path, Manifest] = {}
    while pending:
        probed = _probe_all(pending.values(), limits, sandboxed=True)
        manifests.update(zip(pending, probed, strict=True))
        helpers = {path for path, each in manifests.items() if offers_nothing(each)}
        pending = {}
        for path, manifest in manifests.items():
            shown = manifest.source.helpers
            if new := {helper.name for helper in imported[path] & helpers}.difference(shown):
                pending[path] = manifest.source._replace(helpers=(*shown, *sorted(new)))
    return [
        _explained(manifests[source.path], [manifests[each] for each in imported[source.path]])
        for source in sources
    ]


def _explained(manifest: Manifest, neighbours: Iterable[Manifest]) -> Manifest:
    """Say why an import found nothing. The neighbour's own error may be a rival's secret."""
    for each in neighbours:
        is_missed = f"No module named {each.source.path.stem!r}" in (manifest.error or "")
        if is_missed and not offers_nothing(each):
            reason = "offers an agent or a game" if each.infos else "itself fails to load"
            hidden = f"the sandbox hides {each.source.path.name}, which {reason}"
            return manifest._replace(error=f"{manifest.error}; {hidden}")
    return manifest


def _with_neighbours(sources: Sequence[Source]) -> tuple[dict[Path, Source], dict[Path, set[Path]]]:
    """The drop-ins and all the neighbours that they import, and what each of those imports."""
    found = {source.path: source for source in sources}
    imported: dict[Path, set[Path]] = {}
    while unread := found.keys() - imported.keys():
        for path in unread:
            imported[path] = _imported_neighbours(found[path])
            for other in imported[path] - found.keys():
                neighbour = Source(other.stem, str(other), interface=found[path].interface)
                found[other] = _as_it_is_now(neighbour)
    return found, imported


def offers_nothing(manifest: Manifest) -> bool:
    return not manifest.infos and (manifest.error or NOT_DEFINED).startswith(NOT_DEFINED)


def _built(program: Source, limits: Limits, *, sandboxed: bool) -> Manifest:
    """A program's manifest is only data, so it is read here."""
    from arena.discovery.programs.building import build_program, stamp_of_program

    try:
        program = program._replace(stamp=stamp_of_program(program, sandboxed=sandboxed))
        described = describe(load_plugin(program))
        build_program(program, limits, sandboxed=sandboxed)
    except (ArenaError, OSError) as error:
        return Manifest(program, error=summarise(error))
    return read_manifest(program, described)


def _imported_neighbours(source: Source) -> set[Path]:
    """The files and packages beside a single file that it imports. A link is never one."""
    if source.path.is_dir():
        return set()
    tops = {source.folder / file.relative_to(source.folder).parts[0] for file in code_files(source)}
    return {top for top in tops - {source.path} if not top.is_symlink()}


def _advice_on_a_script(source: Source, error: str) -> str:
    """A script that defines an agent, such as a human opponent, is run with the submission.

    So is the part of the agent's own file that was meant for the command line.
    """
    files = by_likelihood(entry_files(source.path)) if source.path.is_dir() else []
    for file in files[1:]:
        if f"({file.name}, line " in error:
            return f"; if {file.name} is only a script, begin its class names with _"
    if error.startswith("SystemExit"):
        return '; it exits when imported, so put that code under `if __name__ == "__main__":`'
    return ""


def _probe_all(sources: Iterable[Source], limits: Limits, *, sandboxed: bool) -> list[Manifest]:
    processes: set[AgentProcess] = set()

    def probe_one(source: Source) -> Manifest:
        if source.manifest:
            return _built(source, limits, sandboxed=sandboxed)
        process = plugin_process(source, limits, sandboxed=sandboxed)
        processes.add(process)
        try:
            return read_manifest(source, process.set_up("describe", source))
        except Forfeit as failure:
            error = failure.message + _advice_on_a_script(source, failure.message)
            return Manifest(source, error=error, traceback=failure.traceback)
        finally:
            processes.discard(process)
            process.close()

    pool = ThreadPoolExecutor(core_count())
    try:
        return list(pool.map(probe_one, sources))
    finally:  # After Ctrl-C, don't wait for an import that hangs.
        pool.shutdown(wait=False, cancel_futures=True)
        for process in list(processes):
            process.kill()
