"""Values that may be None or empty, and the conversions between containers."""

import builtins
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import lower_cast, models, register_model

from arena.kernel.jit.library import STAND_INS
from arena.kernel.jit.library.dicts import Dict
from arena.kernel.jit.library.indexing import cells_and_shape
from arena.kernel.jit.library.sequences import SEQUENCES, is_frozen, listed
from arena.kernel.jit.library.texts import Text
from arena.kernel.jit.library.views import View
from arena.kernel.jit.primitives.emitting import (
    BIT,
    delegated,
    give_up_if,
    last,
    primitive,
)
from arena.kernel.target.lists import ListLike


@primitive("jit.truth")
def _truth(typing: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        optional = context.make_helper(builder, value, arguments[0])
        result = cgutils.alloca_once_value(builder, BIT(0))
        with builder.if_then(cgutils.as_bool_bit(builder, optional.valid)):
            builder.store(context.is_true(builder, value.type, optional.data), result)
        return builder.load(result)

    if isinstance(value, types.Optional):
        return types.boolean(value), emit
    if value == types.none:
        return types.boolean(value), lambda *_: BIT(0)
    return (value(value), last) if value == types.boolean else delegated(typing, bool, value)


@primitive("jit.unsized")
def _unsized(_: Any, value: Any) -> Any:
    """Give up at a container, so that Python reports it."""

    def emit(context: Any, builder: Any, *_: Any) -> Any:
        give_up_if(context, builder, BIT(1))
        return BIT(0)

    plain = value.type if isinstance(value, types.Optional) else value
    is_sized = isinstance(plain, (*SEQUENCES, types.Set, View, Dict, Text))
    return (types.boolean(value), emit) if is_sized else (value(value), last)


@primitive("jit.index")
def _index(typing: Any, index: Any) -> Any:
    """Numba takes no index that may be None, and no mask of two dimensions."""
    if isinstance(index, types.Array) and index.dtype == types.boolean and index.ndim > 1:
        return delegated(typing, cells_and_shape, index)
    return _present(typing, index)


def _present(_: Any, value: Any) -> Any:
    """A value that may not be None here."""
    plain = value.type if isinstance(value, types.Optional) else value
    return plain(plain), last


primitive("jit.present")(_present)


@primitive("jit.alike")
def _alike(typing: Any, items: Any) -> Any:
    """A tuple with one type for all its items, such as a board and its transpose, to loop over."""
    common = typing.unify_types(*map(types.unliteral, items))
    result = common and types.UniTuple(common, len(items))
    return result and (result(result), last)


@primitive("jit.with_fields")
def _with_fields(_: Any, value: Any) -> Any:
    """A value that stands for a namedtuple."""
    plain = value.type if isinstance(value, types.Optional) else value
    return (plain(plain), last) if isinstance(plain, types.BaseTuple) or is_frozen(plain) else None


class _Empty(types.Type):  # type: ignore[misc]
    """The type of `[]` as one of several results. It becomes the type of the others."""

    def __init__(self) -> None:
        super().__init__("empty list")

    def unify(self, typing: Any, other: Any) -> Any:
        is_list = isinstance(other, types.List)
        return typing.unify_pairs(types.List(other.dtype), other) if is_list else None


register_model(_Empty)(models.OpaqueModel)
primitive("jit.empty")(lambda _: (_Empty()(), lambda context, *_: context.get_dummy_value()))


@lower_cast(_Empty, types.List)
def _empty_list(context: Any, builder: Any, _: Any, kind: Any, value: Any) -> Any:
    return context.build_list(builder, kind, [])


@primitive("jit.exactly")
def _exactly(typing: Any, items: Any, count: Any) -> Any:
    """The items, if there are so many."""
    size, measure = delegated(typing, len, items)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        found = measure(context, builder, size, arguments[:1])
        give_up_if(context, builder, builder.icmp_signed("!=", found, arguments[1]))
        return arguments[0]

    return items(items, types.int64), emit


@primitive("builtins.tuple")
def _frozen(typing: Any, items: Any) -> Any:
    if isinstance(items, types.BaseTuple):
        return items(items), last
    return _listed_as("tuple", typing, items)


@primitive("collections.deque")
def _deque(typing: Any, items: Any) -> Any:
    return _listed_as("deque", typing, items)


@primitive("jit.new_deque")
def _new_deque(_: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, _: Any) -> Any:
        return context.build_list(builder, signature.return_type, [])

    return ListLike(types.undefined, "deque")(), emit


def _listed_as(family: str, typing: Any, items: Any) -> Any:
    signature, emit = delegated(typing, listed, items)
    return signature.replace(return_type=ListLike(signature.return_type.dtype, family)), emit


STAND_INS["jit.length"] = STAND_INS["jit.has_any"] = builtins.len
STAND_INS["jit.new_set"] = builtins.set
