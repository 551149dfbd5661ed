"""Describes an object as a plugin's game or agent is described."""

import inspect
from typing import Any

from arena.api.agent import Agent
from arena.api.errors import ArenaError, UsageError, usage_error
from arena.api.game import Game
from arena.discovery.manifest import PluginInfo, info_of_class
from arena.discovery.objects import class_of, kind_of, name_of
from arena.discovery.objects.loading import FunctionAgent
from arena.discovery.objects.snapshot import are_alike, take_snapshot
from arena.discovery.options import Value, as_value, can_be_written, text_of
from arena.discovery.plugin import Kind, check_class, check_name

_WANTED = {
    "game": "give a name, or a subclass of arena.Game or an instance of one",
    "agent": "give a name, a subclass of arena.Agent or an instance of one, or a function of turn",
}


def describe_object(kind: Kind, given: Any) -> PluginInfo:
    """Take a copy of the object as it is now."""
    cls = _checked_class(kind, given)
    source, files = take_snapshot(given)
    info = info_of_class(source, kind, cls)._replace(
        name=name_of(given), files=tuple(map(str, files))
    )
    if cls is given:
        return info
    attributes = () if cls is FunctionAgent else tuple(_attributes(given, info).items())
    return info._replace(parameters=(), evaluates_board=False, attributes=attributes)


def text_for(given: Any, installed: PluginInfo) -> str | None:
    """The options that build an instance of an installed class anew, if any do."""
    defaults = {option.name: option.default for option in installed.options}
    attributes = _attributes(given, installed)
    chosen = {name: each for name, each in attributes.items() if each != defaults[name]}
    try:
        rebuilt = type(given)(**chosen)
    except Exception:
        return None
    text = ",".join(f"{name}={text_of(each)}" for name, each in chosen.items())
    return text if are_alike(given, rebuilt) else None


def _attributes(instance: Any, info: PluginInfo) -> dict[str, Value]:
    """The values that an instance keeps under the names of its class's options."""
    found = {option.name: getattr(instance, option.name, ...) for option in info.options}
    return {name: as_value(each) for name, each in found.items() if can_be_written(each)}


def _checked_class(kind: Kind, given: Any) -> type:
    cls = class_of(given)
    is_function = callable(given) and cls is not given and not issubclass(cls, Agent | Game)
    if kind_of(given) != kind or not (is_function or issubclass(cls, Agent | Game)):
        raise UsageError(f"{given!r:.60} is no {kind}", hint=_WANTED[kind])
    try:
        check_name(name_of(given))
        if is_function:
            _check_function(given)
        else:
            check_class(kind, cls)
    except ArenaError as error:
        raise usage_error(error) from None
    return FunctionAgent if is_function else cls


def _check_function(function: Any) -> None:
    try:
        inspect.signature(function).bind("turn")
    except (TypeError, ValueError):
        raise UsageError(
            f"{name_of(function)} can't be called with a turn alone",
            hint="give its other parameters defaults, or set them with functools.partial",
        ) from None
