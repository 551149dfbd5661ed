"""The sequences that are laid out as lists, but that Python tells apart from one."""

import operator
from typing import Any

from numba import types
from numba.core.errors import TypingError
from numba.core.typeconv import Conversion
from numba.extending import models, register_model

NOT_A_LIST = (
    "a tuple, a range or a deque is not a list, so it can't be compared with one, joined to one"
    " or changed like one; put list() around it"
)
NEEDS_FLOATS = "it stores a float among whole numbers; start it with floats, as in [0.0, 0.0]"
_EQUALITIES = (operator.eq, operator.ne)
_IN_PLACE = (operator.iadd, operator.imul)
_OPERATORS = {
    *(*_EQUALITIES, operator.lt, operator.le, operator.gt, operator.ge),
    *(*_IN_PLACE, operator.add, operator.mul),
}


class ListLike(types.List):  # type: ignore[misc]
    """`family` is "tuple", "range", "deque", "dict" for a part of one that is looped over, or
    "sequence" for now one kind and now another.
    """

    def __init__(self, item: Any, family: str) -> None:
        self.family = family
        super().__init__(item)
        self.name = f"{family}({self.dtype})"

    @property
    def key(self) -> Any:
        return self.dtype, self.family

    def copy(self, dtype: Any = None) -> Any:
        return ListLike(self.dtype if dtype is None else dtype, self.family)

    def unify(self, typing: Any, other: Any) -> Any:
        common = super().unify(typing, other)
        family = self.family if family_of(other) == self.family else "sequence"
        return None if common is None else ListLike(common.dtype, family)

    def __unliteral__(self) -> Any:
        return self


register_model(ListLike)(models.ListModel)


def family_of(kind: Any) -> str | None:
    """Python's name for a sequence's type. It is None for an array, and for any other type."""
    if isinstance(kind, types.Optional):
        return family_of(kind.type)
    if isinstance(kind, types.List):
        return kind.family if isinstance(kind, ListLike) else "list"
    return "tuple" if isinstance(kind, types.BaseTuple) else None


def is_narrowed(typing: Any, value: Any, items: Any) -> bool:
    """Whether a value may lose something, such as its fraction, when it is stored in a list."""
    plain = value.type if isinstance(value, types.Optional) else value
    return bool(typing.can_convert(plain, items.dtype) == Conversion.unsafe)


def check_operands(typing: Any, function: Any, operands: Any) -> None:
    """Refuse an operator that Numba would apply as to lists, where Python would not."""
    families = [family for each in operands if (family := family_of(each))]
    if not families or (operation := getattr(function, "typing_key", function)) not in _OPERATORS:
        return
    if operation in _IN_PLACE:
        first, second = (getattr(each, "type", each) for each in operands)
        are_lists = isinstance(first, types.List) and isinstance(second, types.List)
        if are_lists and is_narrowed(typing, second.dtype, first):
            raise TypingError(NEEDS_FLOATS)
        is_sound = not isinstance(first, ListLike) or first.family == "deque"
    elif len(families) == 1:  # The other operand is a number or an array.
        is_sound = not ("range" in families and any(isinstance(o, types.Number) for o in operands))
    else:
        unfit = ("sequence",) if operation in _EQUALITIES else ("sequence", "range")
        is_sound = families[0] == families[1] and families[0] not in unfit
    if not is_sound:
        raise TypingError(NOT_A_LIST)
