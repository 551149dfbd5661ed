"""Finds the parts of a game or an agent that look meant for the arena, but that nothing uses."""

import inspect
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from types import CodeType
from typing import Any

from arena.api.subclasses import ARRAY_NAMES, is_bundled

_EVALUATIONS = ("evaluate", "evaluate_board")
_ALIKE = 0.8


def unused_methods(cls: type) -> list[str]:
    """A sentence for each, with the way out."""
    bundled = [each for each in cls.__mro__ if is_bundled(each)]
    own = [each for each in cls.__mro__[:-1] if not is_bundled(each)]
    if not own:
        return []
    known = {name for each in bundled for name in vars(each) if callable(getattr(each, name))}
    # A name that is like one of the arrays' may be older than they are.
    known = {name for name in known if not (name.startswith("_") or name in ARRAY_NAMES)}
    search = next((each for each in bundled if each.__module__.startswith("arena_agents.")), None)
    if "legal_moves" in known or (search and "evaluate" in known):
        known.add("evaluate_board")
    defined = {name for each in own for name, value in vars(each).items() if _code_of(value)}
    problems = {}
    for name in sorted(name for name in defined if not name.startswith("_")):
        if name == "evaluate_board" and name in known and "evaluate" in defined:
            problems[name] = "evaluate_board is never called, since evaluate wins; keep one"
        elif name in _EVALUATIONS and search and name not in known:
            problems[name] = f"{search.__name__} never calls {name}; subclass PVS or AlphaBeta"
        elif name not in known and (meant := _meant_by(name, known - defined)):
            problems[name] = f"{name} is never called; did you mean {meant}?"
    used = {name for each in own for name in _names_used_around(each)} if problems else set()
    return [problem for name, problem in problems.items() if name not in used]


def unused_attributes(cls: type) -> list[str]:
    """A sentence for each class attribute that is set as if it were a bundled class's option."""
    base: Any = next(each for each in cls.__mro__ if "__init__" in vars(each))
    if not is_bundled(base):
        return []
    problems = []
    for name, option in inspect.signature(base.__init__).parameters.items():
        owner = next((each for each in cls.__mro__ if name in vars(each)), base)
        value = vars(owner).get(name)
        if is_bundled(owner) or not isinstance(value, int | float) or value == option.default:
            continue
        # Where the base class keeps an option privately, the name may serve the user's own code.
        if hasattr(base, name) or name not in _names_used_around(owner):
            way_out = f"pass {name}={value} to super().__init__"
            problems.append(f"the class attribute {name} is ignored; {way_out}")
    return problems


def evaluates_board(cls: type) -> bool:
    """Whether the class has an `evaluate_board`, and a bundled base class that evaluates."""
    bundled = filter(is_bundled, cls.__mro__)
    return hasattr(cls, "evaluate_board") and any(hasattr(each, "evaluate") for each in bundled)


def _meant_by(name: str, missing: set[str]) -> str | None:
    """The missing method that a name misspells, or renames, as `final_score` does."""
    if alike := get_close_matches(name, missing, 1, _ALIKE):
        return alike[0]
    if name.startswith("final_") and "final_payoff" in missing:
        return "final_payoff"
    if name.startswith("evaluate_") and missing.issuperset(_EVALUATIONS):
        return " or ".join(_EVALUATIONS)
    return None


def _code_of(value: Any) -> CodeType | None:
    function = getattr(value, "__wrapped__", getattr(value, "fget", value))
    code = getattr(function, "__code__", None)
    return code if isinstance(code, CodeType) else None


def _names_used_around(cls: type) -> Iterator[str]:
    """The names and the strings in the code of a class and of its module."""
    members = [cls, *vars(sys.modules.get(cls.__module__, cls)).values()]
    classes = [each for each in members if isinstance(each, type) and not is_bundled(each)]
    members += [value for each in classes for value in vars(each).values()]
    codes = [code for each in members if (code := _code_of(each))]
    while codes:
        yield from (code := codes.pop()).co_names
        yield from (each for each in code.co_consts if isinstance(each, str))
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
