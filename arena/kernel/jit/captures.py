"""What compiled code reads from outside itself: attributes, globals, closures and defaults.

Each is reached by a path from one owner, so the same paths serve another instance with other
options. The code fits that instance if every path leads to the same function, the same constant,
or data of the same type.
"""

import builtins
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from types import FunctionType, MethodType
from typing import Any, NamedTuple

import numpy as np

from arena.kernel.jit.source import NotCompilable
from arena.kernel.jit.values import CONTAINERS, SCALARS, Kind, kind_of

_LIBRARIES = (
    *("builtins", "collections", "itertools", "math", "numpy"),
    *("_functools", "_heapq", "_operator"),
)
MISSING = object()
"""The value at the end of a path that leads nowhere."""


class Step(NamedTuple):
    read: Callable[[Any, Any], Any]
    key: Any

    def take(self, start: Any) -> Any:
        try:
            return self.read(start, self.key)
        except Exception:  # A property may raise anything. Python will then raise it again.
            return MISSING


def global_of(function: Any, name: str) -> Any:
    return function.__globals__[name] if name in function.__globals__ else getattr(builtins, name)


def cell_of(function: Any, name: str) -> Any:
    return function.__closure__[function.__code__.co_freevars.index(name)].cell_contents


def default_of(function: Any, name: str) -> Any:
    positional = function.__code__.co_varnames[: function.__code__.co_argcount]
    defaults = dict(zip(positional[::-1], (function.__defaults__ or ())[::-1], strict=False))
    return (defaults | (function.__kwdefaults__ or {}))[name]


def parent_of(instance: Any, cls: type) -> Any:
    return super(cls, instance)


def imported(_: Any, names: tuple[str, str | None]) -> Any:
    """A module, or one of its members."""
    module, member = names
    return getattr(import_module(module), member) if member else import_module(module)


def fields_in(value: Any, _: Any = None) -> list[tuple[str, int]]:
    """The name and the place of each field of a namedtuple's class, or of those in a table."""
    found = {(name, at) for at, name in enumerate(getattr(value, "_fields", ()))}
    if isinstance(value, list | tuple | set | frozenset | dict):
        items = [*value, *value.values()] if isinstance(value, dict) else value
        found.update(*map(fields_in, items))
    return sorted(found)


def literal(_: Any, pickled: bytes) -> Any:
    return pickle.loads(pickled)


@dataclass(eq=False)
class Capture:
    """One value, while code is being translated."""

    value: Any
    number: int
    name: str
    is_constant: bool
    """Whether it may be built into the code: a literal, or a name in capitals outside `self`."""


@dataclass
class Captures:
    """The paths, parents first, and what the compiled code assumes of each."""

    steps: list[tuple[int, Step]] = field(default_factory=list)
    identities: list[Any] = field(default_factory=list)
    constants: dict[int, bytes] = field(default_factory=dict)
    slots: dict[int, Kind | None] = field(default_factory=dict)
    """The data that is read at run time. None is a type that does not compile."""

    def add(self, parent: int, step: Step, value: Any) -> int:
        self.steps.append((parent, step))
        self.identities.append(_identity(value))
        return len(self.steps)

    def fix(self, capture: Capture) -> None:
        self.constants[capture.number] = fingerprint(capture.value)

    def read(self, owner: Any) -> list[Any] | None:
        """Every value, the owner first; or None if a function or a constant is another one."""
        values = [owner]
        for (parent, step), identity in zip(self.steps, self.identities, strict=True):
            values.append(value := step.take(values[parent]))
            if _identity(value) != identity:
                return None
        is_same = all(fingerprint(values[at]) == own for at, own in self.constants.items())
        return values if is_same else None

    def fit(self, owner: Any) -> bool:
        values = self.read(owner)
        return values is not None and list(self.slots.values()) == list(self._kinds(values))

    def _kinds(self, values: list[Any]) -> Iterator[Kind | None]:
        return (kind_or_none(values[at]) for at in self.slots)


def kind_or_none(value: Any) -> Kind | None:
    try:
        return kind_of(value)
    except NotCompilable:
        return None


def fingerprint(value: Any) -> bytes:
    """Bytes that change when the value does. An array is read in place, so its place will do."""
    if type(value) is np.ndarray and value.flags.c_contiguous and value.dtype.isnative:
        return f"{value.ctypes.data} {value.shape} {value.dtype.char}".encode()
    try:
        return pickle.dumps(value)
    except Exception:  # It holds something that is not data, so it won't compile either.
        return b""


def library_of(value: Any) -> str:
    """The top package that defines a function or a class."""
    module = "numpy" if isinstance(value, np.ufunc) else getattr(value, "__module__", None)
    return str(module).partition(".")[0]


@cache
def _is_data(kind: Any) -> bool:
    return issubclass(kind, SCALARS + CONTAINERS)


def _identity(value: Any) -> Any:
    kind: Any = type(value)
    if kind is FunctionType:
        return value.__code__
    if kind is MethodType:
        return "method"
    if _is_data(kind):
        return "data"
    is_library = callable(value) and library_of(value) in _LIBRARIES
    return value if is_library or value is MISSING else "object"
