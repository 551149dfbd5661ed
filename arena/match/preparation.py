"""Calls an agent's `prepare` once in a process, and hands what it left to each match's agent."""

import hashlib
import io
import pickle
from typing import Any

from arena.api.agent import Agent
from arena.api.game import AnyGame

MAX_COPIED_BYTES = 2**20
"""A larger attribute is shared by the matches of a process, and not copied for each."""


class Preparation:
    """The attributes that `prepare` set, or changed in place."""

    def __init__(self, agent: Agent, game: AnyGame) -> None:
        self._shared: dict[str, Any] = {}
        self._copied: dict[str, bytes] = {}
        self._outside = {"game": game, "agent": agent}
        if type(agent).prepare is Agent.prepare:
            return
        before = {name: (value, self._pickled(value)) for name, value in vars(agent).items()}
        agent.prepare(game)
        for name, value in vars(agent).items():
            pickled = self._pickled(value)
            if name in before and before[name][0] is value and before[name][1] == pickled:
                continue
            if pickled.whole is None:
                self._shared[name] = value
            else:
                self._copied[name] = pickled.whole

    def apply_to(self, agent: Agent) -> None:
        vars(agent).update(self._shared)
        for name, pickled in self._copied.items():
            vars(agent)[name] = _Unpickler(pickled, self._outside | {"agent": agent}).load()

    def _pickled(self, value: Any) -> "_Pickled":
        sink = _Pickled()
        try:
            _Pickler(sink, self._outside).dump(value)
        except Exception:
            sink.whole = None
        return sink


class _Pickled:
    """A file that keeps a hash of what is written, and the bytes too while they are few."""

    def __init__(self) -> None:
        self.whole: bytes | None = b""
        self._hash = hashlib.blake2b()

    def write(self, data: Any) -> None:
        self._hash.update(data)
        if self.whole is not None:
            fits = len(self.whole) + len(data) <= MAX_COPIED_BYTES
            self.whole = self.whole + data if fits else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Pickled) and self._hash.digest() == other._hash.digest()


class _Pickler(pickle.Pickler):
    """References to the game and to the agent itself stay references."""

    def __init__(self, file: _Pickled, outside: dict[str, Any]) -> None:
        super().__init__(file, protocol=4)
        self._outside = outside

    def reducer_override(self, value: Any) -> Any:
        for name, each in self._outside.items():
            if value is each:
                return _outside, (name,)
        return NotImplemented


def _outside(name: str) -> None:
    """It stands for an object that `_Unpickler` is given."""


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, outside: dict[str, Any]) -> None:
        super().__init__(io.BytesIO(pickled))
        self._outside = outside

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _outside.__name__):
            return self._outside.get
        return super().find_class(module, name)
