"""Options: declared by a constructor's typed parameters, written `name:key=value,key=value`."""

import inspect
import math
import re
import typing
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import PurePath
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple

from arena.api.errors import UsageError, suggest

MAX_TEXT = 100_000
ANY_OTHER = "*"
"""The name of the option that stands for a constructor's `**keywords`."""

NO_OPTION = "other"
"""The kind of a parameter whose type text can't express."""

Value = bool | int | float | str | tuple[float, ...] | None


class Numbers(tuple[float, ...]):
    """A list of numbers, kept as a tuple so that a `Spec` can be hashed."""


_KINDS: dict[Any, str] = {bool: "bool", int: "int", float: "float", str: "str", Any: "value"}
_SEQUENCES = [f"{item} {form}" for item in ("int", "float", "number") for form in ("list", "tuple")]
KINDS = (*_KINDS.values(), "path", *_SEQUENCES, NO_OPTION)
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
    length: int | None = None
    """How many numbers it holds, where its type says."""

    def __str__(self) -> str:
        if self.name == ANY_OTHER:
            return "..."
        if self.required:
            return f"{self.name}={'N,N,...' if self.kind in _SEQUENCES else self.kind.upper()}"
        return f"{self.name}={text_of(self.default)}"


def text_of(value: Value) -> str:
    """A value as an option is written."""
    if isinstance(value, tuple):
        return ",".join(map(str, value)) or "[]"
    return value if isinstance(value, str) else str(value).lower()


def split(text: str) -> tuple[str, dict[str, str]]:
    """`alphabeta:depth=4` as its name and its options, still as text."""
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
            usable = [name for name, each in declared.items() if each.kind != NO_OPTION]
            raise UsageError(f"{owner} has no option {key!r}", hint=suggest(key, usable))
        option = option or Option(key, "str")
        if option.kind == NO_OPTION:
            raise _no_option(owner, option)
        if option.name in arguments:
            raise UsageError(f"{owner} is given {option.name} twice", hint="keep one")
        arguments[option.name] = _value(owner, option, text)
    for option in options:
        if option.required and option.name not in arguments:
            if option.kind == NO_OPTION:
                raise _no_option(owner, option)
            raise UsageError(
                f"{owner} needs the option {option.name}, which has no default in its constructor",
                hint=f"write {owner}:{option}",
            )
    return arguments


def _no_option(owner: str, parameter: Option) -> UsageError:
    return UsageError(
        f"{owner}'s parameter {parameter.name} can't be an option, since it is not a number, "
        "a bool, text, a Path or a list of numbers",
        hint="set it by its default, or enter an instance from Python",
    )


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
    if option.kind in ("str", "path"):
        return text
    if option.kind in _SEQUENCES:
        return _numbers(owner, option, text)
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


def _numbers(owner: str, option: Option, text: str) -> tuple[float, ...]:
    """`1,2,3`, with or without brackets and spaces."""
    item, form = option.kind.split()
    inner = text[1:-1] if text[:1] + text[-1:] in ("[]", "()") else text
    words = re.split(r"\s*,\s*|\s+", inner) if (inner := inner.strip(" ,")) else []
    with suppress(ValueError, OverflowError):
        numbers = tuple(int(w) if _is_whole(w, item) else float(w) for w in words)
        if all(map(math.isfinite, numbers)) and option.length in (None, len(numbers)):
            return Numbers(numbers) if form == "list" else numbers
    wanted = f"{option.length or ''} {'whole numbers' if item == 'int' else 'numbers'}".strip()
    raise UsageError(
        f"{owner}'s {option.name} can't be {text[:100]!r}", hint=f"write {wanted}, with commas"
    )


def _is_whole(word: str, item: str) -> bool:
    """Where the type names no kind of number, each word's own look decides."""
    return item == "int" or (item == "number" and word.lstrip("+-").isdecimal())


def options_of(cls: type) -> tuple[Option, ...]:
    """A constructor's parameters. Its `**keywords` stand for its base class's options, if any."""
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
            options.append(_option(parameter, hints.get(parameter.name)))
    return options


def _option(parameter: inspect.Parameter, hint: Any) -> Option:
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
    kind, length = _kind(wanted)
    if wanted is object or (kind == NO_OPTION and str in members):
        kind = "str"
    if kind == NO_OPTION or not can_be_written(default):
        return Option(parameter.name, NO_OPTION, None, required)
    nullable = NoneType in members or (default is None and not required)
    texts = tuple(map(str, choices))
    return Option(parameter.name, kind, as_value(default), required, nullable, texts, length)


def _kind(wanted: Any) -> tuple[str, int | None]:
    """The kind of option that a type makes, and for a tuple any fixed length."""
    wanted = getattr(wanted, "__supertype__", wanted)  # A `NewType` is read as what it renames.
    if wanted in _KINDS:
        return _KINDS[wanted], None
    container, items = typing.get_origin(wanted) or wanted, typing.get_args(wanted)
    if not isinstance(container, type):
        return NO_OPTION, None
    if issubclass(container, PathLike):
        return "path", None
    if container not in (list, tuple, Sequence, Iterable, Collection):
        return "str" if issubclass(container, str) else NO_OPTION, None
    length = len(items) if container is tuple and items and ... not in items else None
    if not set(items) <= {int, float, ..., int | float}:
        return NO_OPTION, None
    named = set(items) - {...}
    number = "int" if named == {int} else "float" if named else "number"
    return f"{number} {'tuple' if container is tuple else 'list'}", length


def can_be_written(value: object) -> bool:
    if isinstance(value, list | tuple):
        return all(type(each) in (int, float) and math.isfinite(each) for each in value)
    return isinstance(value, bool | int | float | str | PurePath | None)


def as_value(value: Any) -> Value:
    """A value that passes `can_be_written`, in the form that is stored."""
    if isinstance(value, PurePath):
        return value.as_posix()
    return tuple(value) if isinstance(value, list | tuple) else value
