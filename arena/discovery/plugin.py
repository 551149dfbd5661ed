"""Loading one plugin. Each has a pluggy manager of its own, so a fault in it stays in it."""

import inspect
from collections.abc import Iterable, Sequence
from functools import cache
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, Literal

import pluggy

from arena.api import hooks
from arena.api.agent import Agent
from arena.api.errors import DROP_IN_PREFIX, ArenaError, suggest
from arena.api.game import Game
from arena.discovery.adapting import adapted
from arena.discovery.entry import Entry, entry_of
from arena.discovery.forbidding import check_imports, check_loaded
from arena.discovery.home import home_of
from arena.discovery.sources import Source

Kind = Literal["game", "agent"]

MAX_NAME = 100
OBSERVER_HOOKS = ("arena_match_finished", "arena_tournament_finished")

_BASES: dict[Kind, type] = {"game": Game, "agent": Agent}
_HOOKS = [name for name in vars(hooks) if name.startswith("arena_")]


class Plugin:
    """A plugin whose code has run in this process."""

    def __init__(self, modules: Iterable[object]) -> None:
        self._manager = pluggy.PluginManager(hooks.PROJECT)
        self._manager.add_hookspecs(hooks)
        self._modules = list(modules)
        for module in self._modules:
            self._check_hooks(module)
            self._manager.register(module)
        self.classes = {kind: self._offered(kind) for kind in _BASES}
        self.chosen: tuple[Sequence[str], Sequence[str]] = (), ()
        """The `files` and `classes` of its manifest."""

    def implements(self, *names: str) -> bool:
        return any(getattr(self._manager.hook, name).get_hookimpls() for name in names)

    def call(self, hook: str, **arguments: Any) -> list[Any]:
        """What each of the plugin's implementations of a hook returns."""
        return list(getattr(self._manager.hook, hook)(**arguments))

    def _check_hooks(self, module: object) -> None:
        """pluggy is silent about a missing marker, and about a misspelt name."""
        for name, _ in inspect.getmembers(module, inspect.isroutine):
            is_marked = self._manager.parse_hookimpl_opts(module, name) is not None
            if name in _HOOKS and not is_marked:
                raise ArenaError(
                    f"{name} is not marked as a hook", hint="put @arena.hookimpl above it"
                )
            if is_marked and name not in _HOOKS:
                raise ArenaError(f"there is no hook {name!r}", hint=suggest(name, _HOOKS))

    def _offered(self, kind: Kind) -> dict[str, Any]:
        if self.implements("arena_games", "arena_agents"):
            found = [cls for answer in self.call(f"arena_{kind}s") for cls in _listed(answer)]
        else:
            found = self._defined(_BASES[kind])
        offered: dict[str, Any] = {}
        for cls in found:
            check_class(kind, cls)
            if offered.setdefault(cls.name, cls) is not cls:
                places = " and ".join(_place(each) for each in (offered[cls.name], cls))
                raise ArenaError(
                    f"{places} are both named {cls.name!r}", hint="rename or remove one"
                )
        return offered

    def _defined(self, base: type) -> list[type]:
        """Its own subclasses, less private ones and unfinished bases of others."""
        own = [
            cls
            for module in self._modules
            for name, cls in vars(module).items()
            if isinstance(cls, type) and issubclass(cls, base) and not name.startswith("_")
            if cls.__module__ == getattr(module, "__name__", None)
        ]
        return [cls for cls in own if not inspect.isabstract(cls)] or own


@cache
def load_plugin(source: Source) -> Plugin:
    """Run a plugin's code here. The host does so only for code that it trusts."""
    if (entry := entry_of(source)) and entry.problem:
        raise ArenaError(entry.problem)
    if source.manifest:
        from arena.discovery.programs.settings import agent_class

        program = agent_class(source)
        return _offering(program, source.name if entry else program.name)
    if source.entry_point is None:
        with home_of(source):
            return _load_drop_in(source, entry)
    return Plugin([resolve_name(source.entry_point)])


def _load_drop_in(source: Source, entry: Entry | None) -> Plugin:
    home, interface = home_of(source), source.interface
    files = list(home.entries)
    check_imports(source, files)
    plugin = Plugin(home.import_modules())
    agents = list(plugin.classes["agent"].values())
    if interface.adapter and not (any(plugin.classes.values()) or plugin.implements(*_HOOKS)):
        agent, files = adapted(source)
        plugin = _offering(agent, source.name)
        plugin.chosen = [file.relative_to(source.folder).as_posix() for file in files], ()
    elif entry and agents:
        places = {name: place for place, name in enumerate(entry.classes)}
        agents.sort(key=lambda cls: places.get(cls.__name__, len(places)))
        plugin = _offering(agents[0], source.name)
        names = [file.relative_to(source.folder).as_posix() for file in files]
        plugin.chosen = names, [cls.__name__ for cls in agents]
    if interface.forbid:
        check_loaded(source, plugin.classes["agent"].values())
    return plugin


def _offering(agent: type[Agent], name: str) -> Plugin:
    """A plugin of one agent, which takes this name."""
    if not agent.__module__.startswith(DROP_IN_PREFIX):  # Others may use that class too.
        agent = type(agent.__name__, (agent,), {"__doc__": agent.__doc__})
    agent.name = name
    vars(module := ModuleType(name)).update(arena_agents=hooks.hookimpl(lambda: [agent]))
    return Plugin([module])


def check_name(name: object) -> str:
    fits = isinstance(name, str) and 0 < len(name) <= MAX_NAME and name.isprintable()
    if not (isinstance(name, str) and fits and name == name.strip() and not set(name) & set(":/")):
        raise ArenaError(
            f"{ascii(name)[:60]} can't be a name",
            hint=f"use 1 to {MAX_NAME} printable characters, without : or /",
        )
    return name


def _place(cls: type) -> str:
    return f"{cls.__name__} in {cls.__module__.rpartition('.')[2]}.py"


def _listed(answer: Any) -> list[Any]:
    if not isinstance(answer, Iterable):
        raise ArenaError(f"a hook returned {answer!r}", hint="return a list of classes")
    return list(answer)


def check_class(kind: Kind, cls: Any) -> None:
    base = _BASES[kind]
    if not (isinstance(cls, type) and issubclass(cls, base)):
        raise ArenaError(
            f"arena_{kind}s returned {cls!r}", hint=f"return subclasses of {base.__name__}"
        )
    if missing := sorted(getattr(cls, "__abstractmethods__", ())):
        raise ArenaError(f"{cls.__name__} is unfinished", hint=f"define {', '.join(missing)}")
    check_name(vars(cls)["name"])
