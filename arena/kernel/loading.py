"""Loads a kernel's compiled functions into a `Rules`, or a chance kernel's into a `ChanceRules`."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib import import_module
from types import ModuleType
from typing import Any, TypeVar, get_origin

from arena.api.errors import ArenaError
from arena.kernel import chance_interface, interface, native
from arena.kernel.primitives import c_type, prototype
from arena.kernel.rules import FIRST_WORD, SEAT, ChanceRules, Rules

Loaded = TypeVar("Loaded", Rules, ChanceRules)

_MAX_WORDS, _MAX_MOVES = 1_024, 4_096
_NEEDED = ("WORDS", "moves", "play", "outcome")
_OPTIONAL = [
    name if get_origin(kind) else name.upper() for name, kind in Rules.__annotations__.items()
]
_CHANCE_NEEDED = ("WORDS", "moves", "play", "is_over", "payoff", "evaluate")
_CHANCE_OPTIONAL = ("MAX_MOVES", "weight")


@cache
def load_rules(module: str) -> Rules:
    """Compile a kernel, or find it in the cache. Each process loads it once.

    :param module: the full name of the kernel's module.
    :returns: its functions and constants.
    :raises ArenaError: if the kernel is incomplete, or can't be compiled.
    """
    definitions = partial(_definitions, module, _NEEDED, _OPTIONAL, FIRST_WORD)
    return _load(module, interface, Rules, definitions)


@cache
def load_chance_rules(module: str) -> ChanceRules:
    """`load_rules`, for a chance kernel."""
    definitions = partial(_definitions, module, _CHANCE_NEEDED, _CHANCE_OPTIONAL, SEAT + 1)
    return _load(module, chance_interface, ChanceRules, definitions)


def _load(
    module: str,
    defaults: ModuleType,
    struct: type[Loaded],
    definitions: Callable[[], dict[str, Any]],
) -> Loaded:
    fields: dict[str, Any] = struct.__annotations__
    kinds: dict[str, Any] = {name: kind for name, kind in fields.items() if get_origin(kind)}
    exports = {name: getattr(defaults, name) for name in ("describe", *kinds)}
    addresses = native.load(module, exports, definitions)
    rules = struct(**{name: c_type(kind)(addresses[name]) for name, kind in kinds.items()})
    prototype([struct], None)(addresses["describe"])(rules)
    return rules


def _definitions(
    module: str, needed: Sequence[str], optional: Sequence[str], common_words: int
) -> dict[str, Any]:
    """The names of the interface that a kernel's module defines."""
    defined = vars(import_module(module))
    if missing := [name for name in needed if name not in defined]:
        raise ArenaError(f"the kernel {module} must define {', '.join(missing)}")
    if not common_words < defined["WORDS"] <= _MAX_WORDS:
        raise ArenaError(f"{module}: WORDS runs from {common_words + 1} to {_MAX_WORDS:,}")
    if not 1 <= defined.get("MAX_MOVES", 1) <= _MAX_MOVES:
        raise ArenaError(f"{module}: MAX_MOVES runs from 1 to {_MAX_MOVES:,}")
    return {name: defined[name] for name in (*needed, *optional) if name in defined}
