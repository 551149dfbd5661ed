"""The table of stand-ins, by the dotted names that translated code calls them."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import overload

from arena.kernel.target.shortcuts import assembled

STAND_INS: dict[str, Any] = {}

NUMBERS = (types.Number, types.Boolean)
WHOLE = (types.Integer, types.Boolean)


def stand_in(*names: str) -> Callable[[Any], Any]:
    """Register a function that picks an implementation for the types of its arguments."""

    def register(choose: Any) -> Any:
        def placeholder(*arguments: Any, **options: Any) -> Any:
            raise NotImplementedError("only compiled code can call this")

        placeholder.__name__ = placeholder.__qualname__ = names[0] if names else choose.__name__
        overload(placeholder, strict=False)(choose)
        STAND_INS.update(dict.fromkeys(names, placeholder))
        return placeholder

    return register


def from_fields(context: Any, builder: Any, signature: Any, fields: Any) -> Any:
    """Emits an intrinsic whose arguments are the fields of its result."""
    return assembled(builder, context.get_value_type(signature.return_type), fields)


def is_given(argument: Any) -> bool:
    return not isinstance(argument, types.NoneType | types.Omitted | type(None))
