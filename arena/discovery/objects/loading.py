"""Reads an object's snapshot. The pickle names this module's functions, to rebuild its classes."""

import linecache
import os
import pickle
import sys
from collections.abc import Callable, Mapping
from functools import cache
from itertools import zip_longest
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from arena.api.agent import Agent
from arena.api.errors import UsageError
from arena.api.game import Game
from arena.api.turn import Turn
from arena.text.source import shipped_definitions


class Contents(NamedTuple):
    """What a snapshot's file holds."""

    pickled: bytes
    lines: Mapping[str, list[str]]
    """For each file or cell, the lines of the copied functions. Its other lines are blank."""
    definitions: bytes
    """The pickle of each function's syntax tree, by its code."""
    author: int
    """The id of the process that wrote it, which has the source itself."""


class Snapshot:
    def __init__(self, contents: Contents) -> None:
        self._pickled = contents.pickled
        shipped_definitions.update(pickle.loads(contents.definitions))
        if contents.author != os.getpid():
            for file, lines in contents.lines.items():
                _add_lines(file, lines)
        copy = pickle.loads(self._pickled)
        self._is_class = isinstance(copy, type)
        self.cls: Any = copy if self._is_class else type(_as_instance(copy))

    def build(self, arguments: Mapping[str, Any]) -> Any:
        if self._is_class:
            return self.cls(**arguments)
        if arguments:
            raise UsageError("an instance takes no options", hint="give its class")
        return _as_instance(pickle.loads(self._pickled))


@cache
def load_snapshot(file: Path) -> Snapshot:
    return Snapshot(pickle.loads(file.read_bytes()))


class FunctionAgent(Agent):
    def __init__(self, function: Callable[[Turn], Any]) -> None:
        self._function = function

    def choose(self, turn: Turn) -> Any:
        return self._function(turn)


def _as_instance(copy: Any) -> Any:
    return copy if isinstance(copy, Agent | Game) else FunctionAgent(copy)


def _add_lines(file: str, lines: list[str]) -> None:
    """Tracebacks read `linecache`, which keeps an entry that has no time of change."""
    entry: Any = linecache.cache.get(file, ())
    known = entry[2] if len(entry) > 2 else []
    merged = [max(pair, key=len) for pair in zip_longest(known, lines, fillvalue="\n")]
    linecache.cache[file] = sum(map(len, merged)), None, merged, file


def empty_class(module: str, name: str, make: Callable[..., type], arguments: Any) -> Any:
    """A class is made once in a process, so a game and an agent that both use it agree on it."""
    return getattr(sys.modules.get(module), name, None) or make(*arguments)


def fill_class(cls: type, state: tuple[str, Callable[[type, Any], None], Any]) -> None:
    """Give a class its attributes and a module, so that plain `pickle` can send its instances."""
    module, fill, attributes = state
    if module not in sys.modules:
        fill(cls, attributes)
        cls.__module__, cls.__qualname__ = module, cls.__name__
        sys.modules[module] = ModuleType(module)
        setattr(sys.modules[module], cls.__name__, cls)
