"""Calls an agent's `prepare` once in a process, and hands what it left to each match's agent."""

import hashlib
import io
import math
import pickle
import sys
from collections.abc import Mapping
from typing import Any

from arena.api.agent import Agent
from arena.api.game import AnyGame

MAX_COPIED_BYTES = 2**20
"""A larger attribute is shared by the matches of a process, and not copied for each."""


class Preparation:
    """The attributes that `prepare` set or changed in place, and those that these refer to.

    They are copied together, so that two references to one object remain such.
    """

    def __init__(self, agent: Agent, game: AnyGame) -> None:
        self._shared: dict[str, Any] = {}
        self._copied: bytes | None = None
        self._outside = {"game": game, "agent": agent}
        if type(agent).prepare is Agent.prepare:
            return
        before = {name: self._pickled(value) for name, value in vars(agent).items()}
        agent.prepare(game)
        after = {name: self._pickled(value) for name, value in vars(agent).items()}
        changed = {name: now for name, now in after.items() if before.get(name) != now}
        large = {name: now for name, now in changed.items() if now.size > MAX_COPIED_BYTES}
        self._shared = _with_referents(large, agent)
        copied = _with_referents(changed, agent)
        file = io.BytesIO()
        _Pickler(file, self._outside).dump(
            {name: copied[name] for name in copied if name not in self._shared}
        )
        self._copied = file.getvalue()

    def apply_to(self, agent: Agent) -> None:
        vars(agent).update(self._shared)
        if self._copied:
            vars(agent).update(_Unpickler(self._copied, self._outside | {"agent": agent}).load())

    def _pickled(self, value: Any) -> "_Pickled":
        sink = _Pickled(value)
        pickler = _Pickler(sink, self._outside)
        try:
            pickler.dump(value)
        except Exception:
            sink.size = math.inf
        sink.referents = _in_memo(pickler, vars(self._outside["agent"]))
        return sink


class _Pickled:
    """A file that keeps the size and a hash of one value's pickle."""

    def __init__(self, value: Any) -> None:
        self.size: float = 0
        self.referents: list[str] = []
        """The names of the agent's attributes that the value holds."""
        self._value = value
        self._hash = hashlib.blake2b()

    def write(self, data: Any) -> None:
        self._hash.update(data)
        self.size += len(data)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, _Pickled)
            and self._value is other._value
            and self._hash.digest() == other._hash.digest()
        )


def _in_memo(pickler: pickle.Pickler, attributes: Mapping[str, Any]) -> list[str]:
    """The names of the attributes that the pickler has met. Its memo is cleared.

    A memo can be read only by copying it, which takes more memory than a large table itself. But
    it holds a reference to each object, so those that it has met lose one when it is cleared.
    """
    before = list(map(sys.getrefcount, attributes.values()))
    pickler.clear_memo()
    after = list(map(sys.getrefcount, attributes.values()))
    return [name for name, then, now in zip(attributes, before, after, strict=True) if now < then]


def _with_referents(pickles: Mapping[str, _Pickled], agent: Agent) -> dict[str, Any]:
    names = {*pickles, *(name for each in pickles.values() for name in each.referents)}
    return {name: value for name, value in vars(agent).items() if name in names}


class _Pickler(pickle.Pickler):
    """References to the game and to the agent itself stay references."""

    def __init__(self, file: _Pickled | io.BytesIO, outside: dict[str, Any]) -> None:
        super().__init__(file, protocol=4)
        self._outside = outside

    def reducer_override(self, value: Any) -> Any:
        for name, each in self._outside.items():
            if value is each:
                return _outside, (name,)
        return NotImplemented


def _outside(name: str) -> None:
    """In a pickle, this stands for the game or the agent, which `_Unpickler` puts in its place."""


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, outside: dict[str, Any]) -> None:
        super().__init__(io.BytesIO(pickled))
        self._outside = outside

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _outside.__name__):
            return self._outside.get
        return super().find_class(module, name)
