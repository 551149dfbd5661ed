"""Strings, as numbers that can only be compared."""

import operator
from typing import Any

from numba import types
from numba.extending import intrinsic, make_attribute_wrapper, models, overload, register_model

from arena.kernel.jit.library.registry import STAND_INS, from_fields


class Text(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("string")


@register_model(Text)
class _TextModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("number", types.int64)])


make_attribute_wrapper(Text, "number", "number_")
STAND_INS["jit.text"] = intrinsic(lambda _, number: (Text()(types.int64), from_fields))


def _compare_texts(operation: Any) -> None:
    @overload(operation, strict=False)
    def _(one: Any, other: Any) -> Any:
        if isinstance(one, Text) and isinstance(other, Text):
            return lambda one, other: operation(one.number_, other.number_)
        return None


_compare_texts(operator.eq)
_compare_texts(operator.ne)
