"""Gives each subclass of a game or an agent its name, and its base class's options."""

import inspect
from functools import wraps
from typing import Any

ARRAY_NAMES = ("observe", "actions", "action_index")


def set_up_subclass(cls: Any) -> None:
    if "name" not in vars(cls):
        cls.name = cls.__name__.lower()
    _share_options(cls)
    _keep_own_names(cls)


def is_bundled(cls: type) -> bool:
    return cls.__module__.partition(".")[0] in ("arena", "arena_agents", "arena_games")


def _keep_own_names(cls: type) -> None:
    """Bundled games gained these names late, so a user's mixin keeps its own, wherever it comes."""
    for name in ARRAY_NAMES:
        owners = [each for each in cls.__mro__ if name in vars(each)]
        if (own := [each for each in owners if not is_bundled(each)]) and is_bundled(owners[0]):
            setattr(cls, name, vars(own[0])[name])


def _share_options(cls: type) -> None:
    """Add to a constructor the options of the nearest base class that sets `_shares_options`.

    That class keeps each option in an attribute of its name, or of its name made private, and has
    the defaults as class attributes. The subclass need not call its constructor.
    """
    own = vars(cls).get("__init__")
    base = next((each for each in cls.__mro__ if vars(each).get("_shares_options")), cls)
    if base is cls or not inspect.isfunction(own):
        return
    signature, shared = inspect.signature(own), vars(base)["__init__"]
    parameters = list(signature.parameters.values())
    if any(each.kind is each.VAR_KEYWORD for each in parameters):
        return
    added = {
        name: parameter.replace(kind=parameter.KEYWORD_ONLY)
        for name, parameter in list(inspect.signature(shared).parameters.items())[1:]
        if name not in signature.parameters
    }

    @wraps(own)
    def construct(self: Any, *arguments: Any, **options: Any) -> None:
        given = {name: options.pop(name) for name in added if name in options}
        own(self, *arguments, **options)
        if given:
            checked: Any = object.__new__(cls)
            shared(checked, **given)
            for attribute, value in vars(checked).items():
                if attribute.rpartition("__")[2] in given:
                    setattr(self, attribute, value)

    construct.__signature__ = signature.replace(parameters=[*parameters, *added.values()])  # type: ignore[attr-defined]
    construct.__annotations__ = own.__annotations__ | {n: p.annotation for n, p in added.items()}
    cls.__init__ = construct  # type: ignore[misc]
