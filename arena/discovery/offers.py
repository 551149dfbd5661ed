"""What a plugin offers, described as plain data so that it can cross from another process."""

from typing import Any, NamedTuple

from arena.agent import Agent
from arena.discovery.options import Option, Value, options_of
from arena.discovery.plugin import OBSERVER_HOOKS, Kind, Plugin, check_name
from arena.discovery.sources import Source
from arena.errors import ArenaError
from arena.game import AnyGame
from arena.text import storable
from arena.traits import Trait

_MAX_TEXT = 200


class Offer(NamedTuple):
    """A game or an agent, before any options are chosen."""

    kind: Kind
    name: str
    source: Source
    summary: str
    options: tuple[Option, ...]
    traits: Trait
    """A game's own, or those that an agent can play."""
    players: int
    games: tuple[str, ...]
    """The only games that an agent plays, if it names any."""
    bases: tuple[str, ...]
    """The names of the agents that an agent derives from."""

    @property
    def full_name(self) -> str:
        return f"{self.source.name}/{self.name}"


class Inventory(NamedTuple):
    """One plugin's offers, or the reason why it has none."""

    source: Source
    offers: tuple[Offer, ...] = ()
    observes: bool = False
    error: str | None = None


def describe(plugin: Plugin) -> dict[str, Any]:
    """The plugin's offers, fit for JSON."""
    offers = [_describe_game(cls) for cls in plugin.classes["game"].values()]
    offers += [_describe_agent(cls) for cls in plugin.classes["agent"].values()]
    return {"offers": offers, "observes": plugin.implements(*OBSERVER_HOOKS)}


def read_inventory(source: Source, described: Any) -> Inventory:
    """The inverse of `describe`. It trusts nothing, since a drop-in's process wrote the text."""
    try:
        offers = tuple(_read_offer(source, offer) for offer in described["offers"])
        return Inventory(source, offers, bool(described["observes"]))
    except (TypeError, ValueError, LookupError, OverflowError):
        return Inventory(source, error="its description is malformed; check its declarations")
    except ArenaError as error:
        return Inventory(source, error=str(error))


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
    }


def _common(kind: Kind, cls: Any) -> dict[str, Any]:
    summary = " ".join((cls.__doc__ or "").strip().split("\n\n")[0].split())[:_MAX_TEXT]
    return {"kind": kind, "name": cls.name, "summary": summary, "options": options_of(cls)}


def _read_offer(source: Source, offer: Any) -> Offer:
    return Offer(
        "game" if offer["kind"] == "game" else "agent",
        check_name(offer["name"]),
        source,
        _text(offer["summary"]),
        tuple(_read_option(*option) for option in offer["options"]),
        Trait(offer["traits"]),
        int(offer.get("players", 0)),
        tuple(map(_text, offer.get("games", ()))),
        tuple(map(_text, offer.get("bases", ()))),
    )


def _read_option(
    name: Any, kind: Any, default: Any, required: Any, nullable: Any, choices: Any
) -> Option:
    if kind not in ("bool", "int", "float", "str", "value") or not isinstance(default, Value):
        raise ValueError(kind)
    if isinstance(default, str) or (isinstance(default, float) and default - default != 0):
        default = _text(default)  # JSON has no infinity and no NaN.
    texts = tuple(map(_text, choices))
    return Option(_text(name), kind, default, bool(required), bool(nullable), texts)


def _text(value: object) -> str:
    return storable(str(value), _MAX_TEXT)
