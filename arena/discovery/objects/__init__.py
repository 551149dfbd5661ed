"""Games and agents that are given as Python objects, and not by name.

pickling     copies an object, with the user's code that it needs, into bytes
fingerprint  hashes what such a copy holds, for its version
snapshot     writes the copy to a private file, which is then loaded as a drop-in is
loading      reads that file, in any process
describing   describes the object for the catalog
"""

from collections.abc import Callable, Sequence
from functools import partial
from os import PathLike
from typing import Any, Literal

from arena.api.agent import Agent
from arena.api.game import AnyGame, Game
from arena.api.turn import Turn
from arena.discovery.interface import Interface

PLUGIN = "<object>"
"""The plugin's name that is stored for an object."""

GameLike = str | type[AnyGame] | AnyGame
AgentLike = str | type[Agent] | Agent | Callable[[Turn], Any]
Plugins = Sequence[PathLike[str] | GameLike | AgentLike | Interface]
"""Files and folders of drop-ins, and objects that are then known by their names.
An `Interface` among them holds for the drop-ins."""


def name_of(given: object) -> str:
    """A text as it is, or an object's name in lower case."""
    if isinstance(given, str):
        return given
    if isinstance(given, partial):
        return name_of(given.func)
    if issubclass(class_of(given), Agent | Game):
        return str(getattr(given, "name", "")).lower()
    return str(getattr(given, "__name__", type(given).__name__)).strip("<>").lower()


def class_of(given: object) -> type:
    return given if isinstance(given, type) else type(given)


def kind_of(given: object) -> Literal["game", "agent"]:
    return "game" if issubclass(class_of(given), Game) else "agent"


def paths_in(plugins: Plugins) -> list[str | PathLike[str]]:
    return [each for each in plugins if isinstance(each, str | PathLike)]


def objects_in(plugins: Plugins) -> list[Any]:
    return [each for each in plugins if not isinstance(each, str | PathLike | Interface)]


def interface_in(plugins: Plugins) -> Interface:
    return next((each for each in plugins if isinstance(each, Interface)), Interface())
