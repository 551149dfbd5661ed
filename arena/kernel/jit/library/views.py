"""Captured sets and a dict's views. Each wraps a list, and has none of a list's own operations."""

import operator
from typing import Any

from numba import types
from numba.extending import (
    intrinsic,
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload,
    register_model,
)

from arena.kernel.jit.library.registry import from_fields, stand_in
from arena.kernel.target.lists import ListLike


class View(types.Container):  # type: ignore[misc]
    """`family` is "set", "keys", "values" or "items"."""

    def __init__(self, item: Any, family: str) -> None:
        self.dtype, self.family, self.items = item, family, types.List(item)
        super().__init__(f"{family} view({item})")

    @property
    def key(self) -> Any:
        return self.dtype, self.family

    @property
    def iterator_type(self) -> Any:
        return (self.items if self.family == "set" else ListLike(self.dtype, "dict")).iterator_type


@register_model(View)
class _ViewModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("items_", kind.items)])


make_attribute_wrapper(View, "items_", "items_")


def viewer(family: str) -> Any:
    """A function that makes a view of a list."""
    return intrinsic(lambda _, items: (View(items.dtype, family)(items), from_fields))


def _as_for_its_list(operation: Any, *others: Any) -> None:
    @lower_builtin(operation, View, *others)
    def _(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        view, *rest = signature.args
        apply = context.get_function(operation, signature.return_type(view.items, *rest))
        return apply(builder, [builder.extract_value(arguments[0], 0), *arguments[1:]])


_as_for_its_list("getiter")
_as_for_its_list(len)
_as_for_its_list(bool)
_as_for_its_list(operator.contains, types.Any)


@overload(operator.truth, strict=False)
def _truth(view: Any) -> Any:
    return (lambda view: len(view) > 0) if isinstance(view, View) else None


@stand_in()
def is_subset(one: Any, other: Any) -> Any:
    def search(one: Any, other: Any) -> bool:
        for item in one:  # noqa: SIM110
            if item not in other:
                return False
        return True

    return search


def _is_set(kind: Any) -> bool:
    return kind.family != "values" if isinstance(kind, View) else isinstance(kind, types.Set)


def _compare_as_sets(relation: Any, compare: Any) -> None:
    @overload(relation, strict=False)
    def _(one: Any, other: Any) -> Any:
        has_view = isinstance(one, View) or isinstance(other, View)
        return compare if has_view and _is_set(one) and _is_set(other) else None


for _relation, _compare in {
    operator.eq: lambda one, other: len(one) == len(other) and is_subset(one, other),
    operator.ne: lambda one, other: len(one) != len(other) or not is_subset(one, other),
    operator.lt: lambda one, other: len(one) < len(other) and is_subset(one, other),
    operator.gt: lambda one, other: len(one) > len(other) and is_subset(other, one),
    operator.le: lambda one, other: is_subset(one, other),
    operator.ge: lambda one, other: is_subset(other, one),
}.items():
    _compare_as_sets(_relation, _compare)
