"""Looks up games and agents by name. Each drop-in is described by a process of its own."""

import logging
from collections.abc import Collection, Mapping
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from arena.api.errors import UsageError, suggest, summarise
from arena.api.game import AnyGame
from arena.api.hooks import ExpertJob
from arena.api.limits import Limits
from arena.discovery import options
from arena.discovery.files import code_files
from arena.discovery.imports import import_closure
from arena.discovery.manifest import Manifest, PluginInfo, describe, read_manifest
from arena.discovery.objects import (
    PLUGIN,
    Plugins,
    class_of,
    interface_in,
    kind_of,
    objects_in,
    paths_in,
)
from arena.discovery.paths import is_file_under, is_for_a_log, locate, locate_path
from arena.discovery.plugin import MAX_NAME, Kind, load_plugin
from arena.discovery.probing import offers_nothing, probe
from arena.discovery.sources import Source, find_sources
from arena.discovery.spec import Arguments, Spec
from arena.discovery.version import CODE
from arena.text.escaping import printable

log = logging.getLogger("arena")


class Catalog:
    """The installed plugins, and the drop-ins under `paths`, which load within `limits`.

    An object among `paths` is known by its name, as a drop-in's class is.

    A relative path in an option is looked for in `directory`, and then in the working folder.
    `submission` is one more drop-in, which is loaded whole even if it is a folder. Given `only`,
    the drop-ins at other paths are not loaded.
    """

    def __init__(
        self,
        paths: Plugins = (),
        *,
        sandboxed: bool = False,
        limits: Limits | None = None,
        directory: str | PathLike[str] | None = None,
        submission: Path | None = None,
        only: Collection[Path] | None = None,
    ) -> None:
        if isinstance(paths, str | PathLike):
            raise UsageError("plugins is a list", hint=f"write [{paths!r}]")
        self._directories = list(dict.fromkeys([Path(directory or ".").resolve(), Path.cwd()]))
        self.directory_used: Path | None = None
        """The folder in which a relative path of an option was found, if any was."""
        sources = find_sources([Path(path) for path in paths_in(paths)], submission)
        self.manifests = [_manifest_of(source) for source in sources if not source.is_drop_in]
        interface = interface_in(paths)
        drop_ins = [
            each if each.manifest else each._replace(interface=interface.for_drop_in(each.path))
            for each in sources
            if each.is_drop_in and each.path not in interface.paths
            if only is None or each.path in only
        ]
        self.manifests += probe(drop_ins, limits or Limits(), sandboxed=sandboxed)
        self._by_name: dict[tuple[Kind, str], list[PluginInfo]] = {}
        self._described: dict[tuple[Source, Kind, str], PluginInfo] = {}
        self._warned_of: set[PluginInfo] = set()
        self._unclaimed = [self.describe(each) for each in objects_in(paths)]
        for info in [*(info for each in self.manifests for info in each.infos), *self._unclaimed]:
            self._described[info.source, info.kind, info.name] = info
            for name in (info.name, info.full_name):
                self._by_name.setdefault((info.kind, name.lower()), []).append(info)

    def warn_of_failures(self) -> "Catalog":
        """Warn of each plugin that did not load, and of what is ignored in a drop-in."""
        for each in self.manifests:
            if each.error and not (offers_nothing(each) and each.source.path in self.helpers):
                log.warning(printable(f"plugin {each.source.name} failed to load: {each.error}"))
            for info in each.infos if each.source.is_drop_in else ():
                for problem in info.unused:
                    log.warning(printable(f"in {self.short_name(info)}, {problem}"))
        return self

    @cached_property
    def helpers(self) -> set[Path]:
        """The files, and their folders, that the drop-ins which offer something are made of."""
        offering = (each.source for each in self.manifests if each.infos and each.source.is_drop_in)
        used = {file for source in offering for file in code_files(source)}
        return used | {folder for file in used for folder in file.parents}

    def infos(self, kind: Kind) -> list[PluginInfo]:
        return [info for each in self.manifests for info in each.infos if info.kind == kind]

    def short_name(self, info: PluginInfo) -> str:
        """The game's or agent's name, or `plugin/name` where the name alone is ambiguous."""
        is_clear = self._named(info.kind, info.name) == [info]
        return info.name if is_clear else info.full_name

    def find(self, kind: Kind, name: str) -> PluginInfo:
        found = self._named(kind, name)
        if len(found) > 1:
            choices = " or ".join(info.full_name for info in found[:10])
            raise UsageError(f"{len(found)} {kind}s are named {name!r}", hint=f"write {choices}")
        if found:
            return found[0]
        for each in self.manifests:
            if each.error and each.source.name == name.partition("/")[0]:
                raise UsageError(f"plugin {each.source.name} failed to load: {each.error}")
        raise UsageError(f"there is no {kind} {name[:100]!r}", hint=self._way_out(kind, name))

    def _way_out(self, kind: Kind, name: str) -> str:
        """What to write in place of a name that nothing has."""
        if offered := self._offered_by_file(kind, name):
            return offered
        if name.endswith(".py"):
            return f"load the file with --plugins {name}, and write the {kind}'s name here"
        if name.endswith(".toml"):
            return f"a tournament file is given as --config {name}"
        if "=" in name:
            return "an option follows its name and a colon, with no space: NAME:KEY=VALUE"
        if "," in name:
            return "separate names with spaces, not commas"
        if kind == "game" and self._named("agent", name):
            return "that is an agent, and the game comes first"
        if name.isidentifier() and len(name) <= MAX_NAME and Path(f"{name}.py").is_file():
            return f"to load the file here, add --plugins {name}.py"
        nearest = suggest(name, map(self.short_name, self.infos(kind)))
        if not nearest.startswith("choose"):
            return nearest
        if not any(each.source.is_drop_in for each in self.manifests):
            return f"`arena {kind}s` lists them, and --plugins FILE loads your own"
        if own := [self.short_name(info) for info in self.infos(kind) if info.source.is_drop_in]:
            listed = ", ".join(own[:10]) + (", ..." if len(own) > 10 else "")
            return f"--plugins loaded {listed}, and each further file needs a --plugins of its own"
        return f"--plugins loaded no subclass of arena.{kind.title()}; see `arena {kind}s`"

    def _offered_by_file(self, kind: Kind, name: str) -> str | None:
        """The way out where a loaded drop-in's own name is given for what it defines."""
        stem = Path(name).name.removesuffix(".py").lower()
        for each in self.manifests:
            if each.source.is_drop_in and each.source.name.lower() == stem:
                if each.error:
                    return f"that file failed to load: {each.error}"
                if names := [self.short_name(info) for info in each.infos if info.kind == kind]:
                    return f"write the name of that plugin's {kind}: {' or '.join(names[:10])}"
                return f"that plugin defines no subclass of arena.{kind.title()}"
        return None

    def describe(self, given: object, kind: Kind | None = None) -> PluginInfo:
        """Take a copy of an object."""
        from arena.discovery.objects.describing import describe_object

        info = describe_object(kind or kind_of(given), given)
        self._described[info.source, info.kind, info.name] = info
        return info

    def spec(self, kind: Kind, given: object) -> Spec:
        """Read `name:key=value`, or take an object."""
        text = given if isinstance(given, str) else self._installed_text(kind, given)
        if isinstance(given, str):
            self._warn_of_namesakes(kind, options.split(given)[0])
        if text is not None:
            return self._read(kind, text)
        info = self.describe(given, kind)
        if required := [each.name for each in info.parameters if each.required]:
            raise UsageError(
                f"{info.name} needs {', '.join(required)}", hint="enter an instance of it"
            )
        return self._spec(info, info.name)

    def _warn_of_namesakes(self, kind: Kind, name: str) -> None:
        """A student who calls a class `Minimax` must not take the bundled one's play for its."""
        taken = self.find(kind, name)
        own = [info for info in self._by_name[kind, name.lower()] if info.source.is_drop_in]
        if own and not taken.source.is_drop_in and taken not in self._warned_of:
            self._warned_of.add(taken)
            choices = " or ".join(info.full_name for info in own[:3])
            log.warning(printable(f"{name} is the installed {kind}; for your own, write {choices}"))

    def _read(self, kind: Kind, text: str) -> Spec:
        return self._spec(self.find(kind, options.split(text)[0]), text)

    def stored(self, kind: Kind, text: str, plugin: str, files: Mapping[str, str] | None) -> Spec:
        """What a database holds. Of several objects with its name, `files` tells which it was."""
        name = options.split(text)[0].rpartition("/")[2]
        if plugin != PLUGIN:
            return self._spec(self.find(kind, f"{plugin}/{name}"), text)
        named = self._by_name.get((kind, f"{PLUGIN}/{name}"))
        if not named:
            raise UsageError(
                f"the {kind} {name} was a Python object, which a database does not hold",
                hint="call this from Python, and give each such object again in plugins=[...]",
            )
        same = [info for info in named if info.source.stamp == (files or {}).get(CODE)]
        info = next(iter([*same, *(info for info in named if info in self._unclaimed), *named]))
        self._unclaimed = [each for each in self._unclaimed if each is not info]
        return self._spec(info, text)

    def _installed_text(self, kind: Kind, given: object) -> str | None:
        """The text that means the same as an installed class, or as an instance of one."""
        from arena.discovery.objects.describing import text_for

        for info in (info for info in self.infos(kind) if not info.source.is_drop_in):
            if load_plugin(info.source).classes[kind][info.name] is class_of(given):
                chosen = "" if isinstance(given, type) else text_for(given, info)
                return None if chosen is None else f"{self.short_name(info)}:{chosen}"
        return None

    def _spec(self, info: PluginInfo, text: str) -> Spec:
        name, given = options.split(text)
        converted = options.convert(info.name, info.parameters, given)
        tidy = ",".join(map("=".join, zip(converted, given.values(), strict=True)))
        if not tidy.isprintable():
            raise UsageError(f"{text[:100]!r} holds a control character", hint="remove it")
        tidy = f"{info.full_name if '/' in name else info.name}:{tidy}".removesuffix(":")
        arguments, files = self._located(info, converted)
        scripts = [file for file in files if info.runs_foreign_code and file.suffix == ".py"]
        imported = {each for file in scripts for each in import_closure({file}, file.parent)}
        return Spec(
            info.kind,
            info.name,
            info.source,
            arguments,
            tidy,
            tuple(map(str, files)),
            tuple(map(str, sorted(imported - {*files}))),
            (*info.source.libraries, *info.libraries),
            info.runs_foreign_code,
            info.advice_if_late,
        )

    def info_of(self, spec: Spec) -> PluginInfo:
        return self._described[spec.source, spec.kind, spec.name]

    def settings(self, spec: Spec) -> Mapping[str, options.Value]:
        """Every option's value as it was written, or else its default."""
        declared = (info := self.info_of(spec)).options
        defaults = {each.name: each.default for each in declared if each.name != options.ANY_OTHER}
        given = options.convert(spec.name, declared, options.split(spec.text)[1])
        return defaults | dict(info.attributes) | given

    def objection(self, agent: PluginInfo, game: AnyGame) -> str | None:
        """Why the agent can't play the game, if it can't."""
        if agent.games and game.name not in agent.games:
            return f"it plays only {', '.join(agent.games)}"
        if beyond := game.traits & ~agent.traits:
            return f"it does not play {beyond} games"
        if agent.source.is_drop_in:
            return None
        reason: str | None = load_plugin(agent.source).classes["agent"][agent.name].objection(game)
        return reason

    def agents_for(self, game: AnyGame) -> list[PluginInfo]:
        return [agent for agent in self.infos("agent") if not self.objection(agent, game)]

    def some_names_for(self, game: AnyGame) -> str:
        """The first few agents that can play the game, for a message."""
        return ", ".join(map(self.short_name, self.agents_for(game)[:20]))

    def player(self, given: object, game: AnyGame) -> Spec:
        """The spec of an agent, which is refused if it can't play the game."""
        return self.fitted(self.spec("agent", given), game)

    def fitted(self, spec: Spec, game: AnyGame) -> Spec:
        if reason := self.objection(self.info_of(spec), game):
            fitting = self.some_names_for(game)
            raise UsageError(
                f"{spec.name} can't play {game.name}: {reason}", hint=f"these can: {fitting}"
            )
        return spec

    def experts(self, job: ExpertJob, game: AnyGame) -> list[Spec]:
        """The agents that installed plugins recommend for a job, and that can play the game."""
        specs = [self._read("agent", text) for text in self.ask_installed("arena_experts", job=job)]
        reasons = [self.objection(self.info_of(spec), game) for spec in specs]
        if all(reasons):
            reason = f"{specs[0].name} is the nearest, but {reasons[0]}" if specs else "none is"
            raise UsageError(
                f"no agent can {job} {game.name}: {reason}", hint="try `arena analyse`"
            )
        return [spec for spec, reason in zip(specs, reasons, strict=True) if not reason]

    def ask_installed(self, hook: str, **arguments: Any) -> list[Any]:
        """The items of all the lists that the installed plugins return for a hook."""
        installed = (each for each in self.manifests if not (each.source.is_drop_in or each.error))
        answers = (
            a for each in installed for a in load_plugin(each.source).call(hook, **arguments)
        )
        return [item for answer in answers for item in answer]

    def _linked_files(self, file: Path) -> list[Path]:
        """The file may be a student's, so it reaches only under its folder, and no other's code."""
        names = self.ask_installed("arena_linked_files", file=file)
        linked = {file.parent / name for name in names if is_file_under(file.parent, name)}
        for source in (each.source for each in self.manifests if each.infos and linked):
            if source.is_drop_in and not file.resolve().is_relative_to(source.path):
                linked = {each for each in linked if not each.resolve().is_relative_to(source.path)}
        return sorted(linked)

    def _located(self, info: PluginInfo, given: Mapping[str, Any]) -> tuple[Arguments, list[Path]]:
        """The arguments with their paths made absolute, and the files that decide how it plays."""
        arguments, files = dict(given), [Path(file) for file in info.files]
        has_choices = {option.name for option in info.options if option.choices}
        paths = {option.name for option in info.options if option.kind == "path"}
        for key, value in given.items():
            if isinstance(value, str) and key not in has_choices:
                located, named = self._locate(value, info.source, is_path=key in paths)
                arguments[key] = Path(located) if key in paths else located
                if key in paths and info.runs_foreign_code and Path(located).is_dir():
                    named = [Path(located)]  # The folder is the submission.
                files += [] if is_for_a_log(key) else named
        files += [each for file in files if file.is_file() for each in self._linked_files(file)]
        return tuple(arguments.items()), files

    def _locate(self, value: str, source: Source, *, is_path: bool) -> tuple[str, list[Path]]:
        for directory in self._directories:
            located, files = (locate_path if is_path else locate)(value, source, directory)
            if located != value:
                self.directory_used = self.directory_used or directory
            if files or located != value:
                return located, files
        return value, []

    def _named(self, kind: Kind, name: str) -> list[PluginInfo]:
        """An installed name comes before a drop-in's, and the exact letter case before another.

        A name that was bundled after the first release comes last.
        """
        fitting = self._by_name.get((kind, name.lower()), [])
        fitting = [info for info in fitting if not info.yields_name] or fitting
        exact = [info for info in fitting if name in (info.name, info.full_name)] or fitting
        return [info for info in exact if not info.source.is_drop_in] or exact


@cache
def _manifest_of(source: Source) -> Manifest:
    try:
        return read_manifest(source, describe(load_plugin(source)))
    except (Exception, SystemExit) as error:
        return Manifest(source, error=summarise(error))
