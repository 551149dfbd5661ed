"""Loads a kernel's compiled functions into a `Rules`."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, get_origin

from arena.api.errors import ArenaError
from arena.kernel import interface, native
from arena.kernel.primitives import c_type
from arena.kernel.rules import FIRST_WORD, Rules

_MAX_WORDS, _MAX_MOVES = 1_024, 4_096
_FIELDS = Rules.__annotations__


@cache
def load_rules(module: str) -> Rules:
    """Compile a kernel, or find it in the cache. Each process loads it once.

    :param module: the full name of the kernel's module.
    :returns: its functions and constants.
    :raises ArenaError: if the kernel is incomplete, or can't be compiled.
    """

    kinds = {name: kind for name, kind in _FIELDS.items() if get_origin(kind)}
    exports = {name: getattr(interface, name) for name in ("describe", *kinds)}
    addresses = native.load(module, exports, lambda: _definitions(module))
    rules = Rules(**{name: c_type(kind)(addresses[name]) for name, kind in kinds.items()})
    c_type(Callable[[Rules], None])(addresses["describe"])(rules)
    return rules


def _definitions(module: str) -> dict[str, Any]:
    """The names of the interface that a kernel's module defines."""
    defined = vars(import_module(module))
    if missing := [name for name in ("WORDS", "moves", "play", "outcome") if name not in defined]:
        raise ArenaError(f"the kernel {module} must define {', '.join(missing)}")
    if not FIRST_WORD < defined["WORDS"] <= _MAX_WORDS:
        raise ArenaError(f"{module}: WORDS runs from {FIRST_WORD + 1} to {_MAX_WORDS:,}")
    if not 1 <= defined.get("MAX_MOVES", 1) <= _MAX_MOVES:
        raise ArenaError(f"{module}: MAX_MOVES runs from 1 to {_MAX_MOVES:,}")
    names = [name if get_origin(kind) else name.upper() for name, kind in _FIELDS.items()]
    return {name: defined[name] for name in names if name in defined}
