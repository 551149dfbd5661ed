"""A plugin's games and agents as plain data, which another process can send as JSON."""

from typing import Any, NamedTuple

from arena.api.agent import Agent
from arena.api.errors import ArenaError
from arena.api.game import AnyGame
from arena.api.traits import Trait
from arena.discovery.options import (
    KINDS,
    NO_OPTION,
    Option,
    Value,
    as_value,
    can_be_written,
    options_of,
)
from arena.discovery.plugin import OBSERVER_HOOKS, Kind, Plugin, check_name
from arena.discovery.sources import Source
from arena.discovery.unused import evaluates_board, unused_attributes, unused_methods
from arena.text.escaping import storable

_MAX_TEXT = 200


class PluginInfo(NamedTuple):
    """A game or an agent, before any options are chosen."""

    kind: Kind
    name: str
    source: Source
    summary: str
    parameters: tuple[Option, ...]
    traits: Trait
    """A game's own, or those that an agent can play."""
    players: int
    games: tuple[str, ...]
    """The only games that an agent plays, if it names any."""
    bases: tuple[str, ...]
    """The names of the agents that an agent derives from."""
    evaluates_board: bool = False
    unused: tuple[str, ...] = ()
    """What `arena check` says of the methods and attributes that nothing uses."""
    yields_name: bool = False
    runs_foreign_code: bool = False
    libraries: tuple[str, ...] = ()
    advice_if_late: str = ""
    files: tuple[str, ...] = ()
    """The files that an object's code names."""
    attributes: tuple[tuple[str, Value], ...] = ()
    """What an instance keeps under the names of its class's options."""

    @property
    def options(self) -> tuple[Option, ...]:
        return tuple(each for each in self.parameters if each.kind != NO_OPTION)

    @property
    def needs_arguments(self) -> bool:
        return any(each.required for each in self.parameters)

    @property
    def full_name(self) -> str:
        return f"{self.source.name}/{self.name}"


class Manifest(NamedTuple):
    """One plugin's games and agents, or the reason why it failed to load."""

    source: Source
    infos: tuple[PluginInfo, ...] = ()
    observes: bool = False
    error: str | None = None
    traceback: str | None = None
    files: tuple[str, ...] = ()
    """Of a submission that offers one agent: the files that were run for it."""
    classes: tuple[str, ...] = ()
    """Its agent's class, and then those that were passed over."""


def describe(plugin: Plugin) -> dict[str, Any]:
    """The plugin's manifest, in a form that JSON can hold."""
    infos = [_describe_game(cls) for cls in plugin.classes["game"].values()]
    infos += [_describe_agent(cls) for cls in plugin.classes["agent"].values()]
    observes = plugin.implements(*OBSERVER_HOOKS)
    return {"offers": infos, "observes": observes, "chosen": plugin.chosen}


def read_manifest(source: Source, described: Any) -> Manifest:
    """The inverse of `describe`. It trusts nothing, since a drop-in's process wrote the text."""
    try:
        infos = tuple(_read_info(source, info) for info in described["offers"])
        files, classes = (tuple(map(_text, each)) for each in described["chosen"])
        return Manifest(source, infos, bool(described["observes"]), files=files, classes=classes)
    except (TypeError, ValueError, LookupError, OverflowError):
        return Manifest(source, error="its description is malformed; check its declarations")
    except ArenaError as error:
        return Manifest(source, error=str(error))


def info_of_class(source: Source, kind: Kind, cls: Any) -> PluginInfo:
    """A class of this process. It is not built, so a game's traits are left out."""
    is_agent = kind == "agent"
    return _read_info(
        source, _describe_agent(cls) if is_agent else _common(kind, cls) | {"traits": 0}
    )


def _describe_game(cls: type[AnyGame]) -> dict[str, Any]:
    try:
        game = cls()
    except Exception:  # It needs options or an extra, so the class's own declarations must do.
        game = object.__new__(cls)
    return _common("game", cls) | {"traits": game.traits.value, "players": game.players}


def _describe_agent(cls: type[Agent]) -> dict[str, Any]:
    if not isinstance(cls.plays, Trait):
        raise ArenaError(f"{cls.__name__}.plays must be an arena.Trait, such as Trait.CHANCE")
    return _common("agent", cls) | {
        "traits": cls.plays.value,
        "games": [cls.games] if isinstance(cls.games, str) else list(cls.games),
        "bases": [vars(base)["name"] for base in cls.__mro__[1:] if "name" in vars(base)],
        "yields_name": vars(cls).get("_yields_name"),
        "runs_foreign_code": cls._runs_foreign_code,
        "libraries": cls._libraries,
        "advice_if_late": cls._advice_if_late,
    }


def _common(kind: Kind, cls: Any) -> dict[str, Any]:
    summary = " ".join((cls.__doc__ or "").strip().split("\n\n")[0].split())[:_MAX_TEXT]
    common = {"kind": kind, "name": cls.name, "summary": summary, "options": options_of(cls)}
    return common | {
        "evaluates_board": evaluates_board(cls),
        "unused": [*unused_methods(cls), *unused_attributes(cls)],
    }


def _read_info(source: Source, info: Any) -> PluginInfo:
    return PluginInfo(
        "game" if info["kind"] == "game" else "agent",
        check_name(info["name"]),
        source,
        _text(info["summary"]),
        tuple(_read_option(*option) for option in info["options"]),
        Trait(info["traits"]),
        int(info.get("players", 0)),
        tuple(map(_text, info.get("games", ()))),
        tuple(map(_text, info.get("bases", ()))),
        bool(info.get("evaluates_board")),
        tuple(map(_text, info.get("unused", ()))),
        bool(info.get("yields_name")),
        bool(info.get("runs_foreign_code")),
        () if source.is_drop_in else tuple(info.get("libraries", ())),
        _text(info.get("advice_if_late", "")),
    )


def _read_option(
    name: Any, kind: Any, default: Any, required: Any, nullable: Any, choices: Any, length: Any
) -> Option:
    if kind not in KINDS or not can_be_written(default):
        raise ValueError(kind)
    if isinstance(default, str) or (isinstance(default, float) and default - default != 0):
        default = _text(default)  # JSON has no infinity and no NaN.
    terms = bool(required), bool(nullable), tuple(map(_text, choices)), length and int(length)
    return Option(_text(name), kind, as_value(default), *terms)


def _text(value: object) -> str:
    return storable(str(value), _MAX_TEXT)
