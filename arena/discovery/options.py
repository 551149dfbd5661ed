"""Options: declared by a constructor's typed parameters, written `name:key=value,key=value`."""

import inspect
import math
import re
import typing
from collections.abc import Mapping, Sequence
from contextlib import suppress
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple

from arena.api.errors import UsageError, suggest

MAX_TEXT = 100_000
ANY_OTHER = "*"
"""The name of the option that stands for a constructor's `**keywords`."""

Value = bool | int | float | str | None

_KINDS: dict[Any, str] = {bool: "bool", int: "int", float: "float", str: "str", Any: "value"}
_EXPECTED = {"bool": "true or false", "int": "a whole number", "float": "a number"}
_TRUTHS = dict.fromkeys(["true", "yes", "on", "1"], True)
_TRUTHS |= dict.fromkeys(["false", "no", "off", "0"], False)
# A comma ends a value only before another key, so that a value may hold commas.
_SEPARATOR = re.compile(r",(?=[\w .-]{1,100}=)")


class Option(NamedTuple):
    name: str
    kind: str
    default: Value = None
    required: bool = False
    nullable: bool = False
    choices: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.name == ANY_OTHER:
            return "..."
        shown = self.default if isinstance(self.default, str) else str(self.default).lower()
        return f"{self.name}={self.kind.upper() if self.required else shown}"


def split(text: str) -> tuple[str, dict[str, str]]:
    """`alphabeta:depth=4` as its name and its options, still as text."""
    if not isinstance(text, str):
        raise UsageError(
            f"{text!r:.60} is not text",
            hint="give a game's or an agent's name, and its file in plugins",
        )
    if len(text) > MAX_TEXT:
        raise UsageError(
            f"{text[:30]!r}... is over {MAX_TEXT:,} characters long", hint="shorten it"
        )
    name, _, rest = text.partition(":")
    given: dict[str, str] = {}
    for pair in _SEPARATOR.split(rest.strip(" ,")) if rest.strip(" ,") else ():
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (key and equals):
            raise UsageError(
                f"can't read {text!r}", hint="write options as name:key=value,key=value"
            )
        if key in given:
            raise UsageError(f"{text!r} gives {key} twice", hint="keep one")
        given[key] = value
    return name.strip(), given


def convert(owner: str, options: Sequence[Option], given: Mapping[str, str]) -> dict[str, Value]:
    """The constructor's arguments, checked against what it declares."""
    declared = {option.name.lower(): option for option in options}
    others = declared.pop(ANY_OTHER, None)
    arguments: dict[str, Value] = {}
    for key, text in given.items():
        option = declared.get(key.lower().replace("-", "_"))
        if option is None and others is None:
            raise UsageError(f"{owner} has no option {key!r}", hint=suggest(key, declared))
        option = option or Option(key, "str")
        if option.name in arguments:
            raise UsageError(f"{owner} is given {option.name} twice", hint="keep one")
        arguments[option.name] = _value(owner, option, text)
    for option in options:
        if option.required and option.name not in arguments:
            raise UsageError(f"{owner} needs an option", hint=f"write {owner}:{option}")
    return arguments


def _value(owner: str, option: Option, text: str) -> Value:
    word = text.lower()
    if option.nullable and word == "none":
        return None
    if option.choices:
        chosen = next((choice for choice in option.choices if choice.lower() == word), None)
        if chosen is None:
            way_out = suggest(text, option.choices)
            raise UsageError(f"{owner}'s {option.name} can't be {text!r}", hint=way_out)
        text = chosen
    if option.kind == "str":
        return text
    if option.kind == "value":  # Its author gave no type, so the text's own look decides.
        for kind in ("int", "float", "bool"):
            with suppress(UsageError):
                return _value(owner, option._replace(kind=kind), text)
        return text
    with suppress(ValueError, KeyError):
        if option.kind == "bool":
            return _TRUTHS[word]
        if option.kind == "int":
            return int(text)
        if math.isfinite(number := float(text)):
            return number
    raise UsageError(
        f"{owner}'s {option.name} can't be {text!r}", hint=f"write {_EXPECTED[option.kind]}"
    )


def options_of(cls: type) -> tuple[Option, ...]:
    """What a constructor declares. Its `**keywords` stand for its base class's options, if any."""
    found: dict[str, Option] = {}
    for base in cls.__mro__[:-1]:
        if constructor := vars(base).get("__init__"):
            found.pop(ANY_OTHER, None)
            found |= {o.name: o for o in _parameters(constructor) if o.name not in found}
            if ANY_OTHER not in found:
                break
    return tuple(found.values())


def _parameters(constructor: Any) -> list[Option]:
    try:
        hints = typing.get_type_hints(constructor)
    except (NameError, TypeError):  # Fall back on the defaults' types.
        hints = {}
    options = []
    for parameter in list(inspect.signature(constructor).parameters.values())[1:]:
        if parameter.kind is parameter.VAR_KEYWORD:
            options.append(Option(ANY_OTHER, "str"))
        elif parameter.kind is not parameter.VAR_POSITIONAL:
            options += _option(parameter, hints.get(parameter.name))
    return options


def _option(parameter: inspect.Parameter, hint: Any) -> list[Option]:
    """The parameter as an option, or nothing if text can't express its type."""
    required = parameter.default is parameter.empty
    default = None if required else parameter.default
    is_union = typing.get_origin(hint) in (typing.Union, UnionType)
    members = typing.get_args(hint) if is_union else (hint,)
    wanted = float if float in members else next(m for m in (*members, None) if m is not NoneType)
    choices = typing.get_args(wanted) if typing.get_origin(wanted) is Literal else ()
    if choices:
        wanted = type(choices[0])
    elif wanted is None:
        wanted = Any if default is None else type(default)
    if not required and not (wanted in _KINDS and isinstance(default, Value)):
        return []
    nullable = NoneType in members or (default is None and not required)
    kind = _KINDS.get(wanted, "str")
    return [Option(parameter.name, kind, default, required, nullable, tuple(map(str, choices)))]
