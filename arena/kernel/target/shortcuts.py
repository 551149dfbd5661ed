"""Short IR for the commonest operations: sums, extremes, ranges, lists, and an array's cells.

Numba's own forms are several times as long, and the time to compile goes with that length.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.datamodel import DataModelManager, models
from numba.core.imputils import Registry
from numba.cpython import setobj

from arena.kernel.target.lists import family_of

REGISTRY = Registry("shortcuts")
MODELS = DataModelManager()
"""The layouts that differ from those of Numba's own target."""

_WORD, _INT = ir.IntType(64), types.int64
_RANGE, _RANGE_ITERATOR = types.range_state64_type, types.range_iter64_type


class Builder(ir.IRBuilder):  # type: ignore[misc]
    """Takes a field from where it was put in its structure, if that is known."""

    def extract_value(self, whole: Any, index: Any, name: str = "") -> Any:
        first, *rest = index if isinstance(index, list | tuple) else [index]
        while isinstance(whole, ir.InsertValue) and len(whole.indices) == 1:
            if whole.indices[0] == first:
                return self.extract_value(whole.value, rest) if rest else whole.value
            whole = whole.aggregate
        return super().extract_value(whole, index, name)


def assembled(builder: Any, kind: Any, parts: Any) -> Any:
    """A value of an LLVM structure's type, from its first fields. The rest are 0."""
    whole = kind(None)
    for index, part in enumerate(parts):
        whole = builder.insert_value(whole, part, index)
    return whole


def _on_words(operation: Any, emit: Callable[..., Any]) -> None:
    REGISTRY.lower(operation, _INT, _INT)(lambda _, builder, __, words: emit(builder, *words))


# Numba lets LLVM assume that signed arithmetic never overflows, which `bits - 1` on a board does.
for _name in ("add", "sub", "mul"):
    for _prefix in ("", "i"):
        _on_words(getattr(operator, _prefix + _name), getattr(ir.IRBuilder, _name))


def _extreme(test: str) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, numbers: Any) -> Any:
        compare = builder.icmp_signed if signature.return_type == _INT else builder.fcmp_ordered
        first, second = numbers
        return builder.select(compare(test, second, first), second, first)

    return emit


EXTREMES = {min: _extreme("<"), max: _extreme(">")}
"""For two words or two floats. As in Python, the first is kept unless the second beats it."""
for _function, _emit in EXTREMES.items():
    for _kind in (_INT, types.float64):
        REGISTRY.lower(_function, _kind, _kind)(_emit)


# Ranges


@REGISTRY.lower(range, _INT)
@REGISTRY.lower(range, _INT, _INT)
def _range(context: Any, builder: Any, signature: Any, ends: Any) -> Any:
    return assembled(builder, context.get_value_type(_RANGE), [_WORD(0), *ends, _WORD(1)][-3:])


@REGISTRY.lower("getiter", _RANGE)
def _iterate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    start, stop, step = (builder.extract_value(arguments[0], index) for index in range(3))
    if isinstance(step, ir.Constant) and step.constant == 1:
        low, high, rounds = start, stop, builder.sub(stop, start)
    else:
        with cgutils.if_unlikely(builder, builder.icmp_signed("==", step, _WORD(0))):
            context.call_conv.return_user_exc(builder, ValueError)
        rises = builder.icmp_signed(">", step, _WORD(0))
        low, high = builder.select(rises, start, stop), builder.select(rises, stop, start)
        span, size = builder.sub(high, low), builder.select(rises, step, builder.neg(step))
        rounds = builder.add(builder.udiv(builder.sub(span, _WORD(1)), size), _WORD(1))
    rounds = builder.select(builder.icmp_signed("<", low, high), rounds, _WORD(0))
    place, left = (cgutils.alloca_once(builder, _WORD) for _ in range(2))
    builder.store(start, place)
    builder.store(rounds, left)
    return assembled(builder, context.get_value_type(_RANGE_ITERATOR), [place, stop, step, left])


@REGISTRY.lower("iternext", _RANGE_ITERATOR)
def _next(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    place, step, left = (builder.extract_value(arguments[0], index) for index in (0, 2, 3))
    value, rounds = builder.load(place), builder.load(left)
    with builder.if_then(is_valid := builder.icmp_unsigned(">", rounds, _WORD(0))):
        builder.store(builder.add(value, step), place)
        builder.store(builder.sub(rounds, _WORD(1), flags=["nuw"]), left)
    return assembled(builder, context.get_value_type(signature.return_type), [value, is_valid])


# Lists, and loops over sets

_HEADER_BYTES = 24
_LENGTH, _ROOM, _ITEMS = 0, 1, 3


def _fields(context: Any, builder: Any, kind: Any, owner: Any) -> Callable[[int], Any]:
    """A function that gives the address of one of a list's fields."""
    layout = context.get_data_type(types.ListPayload(kind)).as_pointer()
    payload = builder.bitcast(context.nrt.meminfo_data(builder, owner), layout)
    return lambda field: cgutils.gep_inbounds(builder, payload, 0, field)


def _item_bytes(context: Any, kind: Any) -> int:
    return int(context.get_abi_sizeof(context.get_data_type(kind.dtype)))


def _set_length(builder: Any, field: Callable[[int], Any], length: Any) -> None:
    """The allocator keeps spare room, so the list need not."""
    builder.store(length, field(_LENGTH))
    builder.store(length, field(_ROOM))


def new_list(context: Any, builder: Any, kind: Any, items: list[Any]) -> Any:
    size = _WORD(_HEADER_BYTES + _item_bytes(context, kind) * len(items))
    owner = context.nrt.meminfo_new_varsize_dtor(builder, size, cgutils.voidptr_t(None))
    field = _fields(context, builder, kind, owner)
    _set_length(builder, field, _WORD(len(items)))
    for index, item in enumerate(items):
        context.pack_value(builder, kind.dtype, item, builder.gep(field(_ITEMS), [_WORD(index)]))
    return assembled(builder, context.get_value_type(kind), [owner])


@REGISTRY.lower("list.append", types.List, types.Any)
def _append(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, owner = signature.args[0], builder.extract_value(arguments[0], 0)
    length = builder.load(_fields(context, builder, kind, owner)(_LENGTH))
    longer = builder.add(length, _WORD(1))
    size = builder.add(builder.mul(longer, _WORD(_item_bytes(context, kind))), _WORD(_HEADER_BYTES))
    context.nrt.meminfo_varsize_realloc(builder, owner, size)
    field = _fields(context, builder, kind, owner)
    _set_length(builder, field, longer)
    context.pack_value(builder, kind.dtype, arguments[1], builder.gep(field(_ITEMS), [length]))
    return context.get_dummy_value()


class _IteratorModel(models.StructModel):  # type: ignore[misc]
    """Numba's fields, and the length at the start."""

    def __init__(self, manager: Any, kind: Any) -> None:
        owner = manager[kind.container].get_member_fe_type("meminfo")
        fields = [("meminfo", owner), ("index", types.EphemeralPointer(_INT)), ("length", _INT)]
        super().__init__(manager, kind, fields)


for _kind in (types.ListIter, types.SetIter):
    MODELS.register(_kind, _IteratorModel)


def _fixed_length(context: Any, builder: Any, kind: Any, owner: Any) -> Any:
    """A container's length, if Python raises when that changes in a loop; otherwise None."""
    if not isinstance(kind, types.Set) and family_of(kind) not in ("deque", "dict"):
        return None
    items = assembled(builder, context.get_value_type(kind), [owner])
    return context.get_function(len, _INT(kind))(builder, [items])


@REGISTRY.lower("getiter", types.List)
@REGISTRY.lower("getiter", types.Set)
def _iterate_items(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, owner = signature.return_type.container, builder.extract_value(arguments[0], 0)
    place = cgutils.alloca_once(builder, _WORD)
    builder.store(_WORD(0), place)
    parts = owner, place, _fixed_length(context, builder, kind, owner) or _WORD(0)
    return assembled(builder, context.get_value_type(signature.return_type), parts)


@REGISTRY.lower("iternext", types.ListIter)
@REGISTRY.lower("iternext", types.SetIter)
def _next_if_unchanged(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, (iterator,) = signature.args[0].container, arguments
    if length := _fixed_length(context, builder, kind, builder.extract_value(iterator, 0)):
        has_changed = builder.icmp_signed("!=", length, builder.extract_value(iterator, 2))
        with cgutils.if_unlikely(builder, has_changed):
            context.call_conv.return_user_exc(builder, RuntimeError)
    advance = setobj.iternext_listiter if isinstance(kind, types.Set) else _next_item
    return advance(context, builder, signature, arguments)


def _next_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0].container
    owner, place = (builder.extract_value(arguments[0], index) for index in range(2))
    field, index = _fields(context, builder, kind, owner), builder.load(place)
    pair = context.get_value_type(signature.return_type)
    is_valid, before = builder.icmp_signed("<", index, builder.load(field(_LENGTH))), builder.block
    with builder.if_then(is_valid):
        item = context.unpack_value(builder, kind.dtype, builder.gep(field(_ITEMS), [index]))
        builder.store(builder.add(index, _WORD(1)), place)
        found, inside = assembled(builder, pair, [item, is_valid]), builder.block
    result = builder.phi(pair)
    result.add_incoming(pair(None), before)
    result.add_incoming(found, inside)
    return result


# Arrays

_SIZE, _ITEM_SIZE, _DATA, _SHAPE, _STRIDES = range(2, 7)


MEASURES = {"size": _SIZE, "shape": _SHAPE}
"""The attributes of an array that are just one of its fields."""


@REGISTRY.lower(len, types.Array)
def _rows(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.extract_value(arguments[0], [_SHAPE, 0])


def is_cell_or_row(array: Any, index: Any) -> bool:
    """Whether an index is whole numbers that pick out one cell, or a row of a grid."""
    if not isinstance(array, types.Array) or not isinstance(array.dtype, types.Number):
        return False
    if isinstance(index, types.BaseTuple):
        return len(index) == array.ndim > 0 and all(each == _INT for each in index)
    return bool(index == _INT and array.ndim in (1, 2))


def address_in(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    """The address of a cell or a row. An index below 0 counts from the end."""
    indexes = [index] if index.type == _WORD else cgutils.unpack_tuple(builder, index)
    offset = None
    for axis, place in enumerate(indexes):
        size = builder.extract_value(array, [_SHAPE, axis])
        is_negative = builder.icmp_signed("<", place, _WORD(0))
        place = builder.select(is_negative, builder.add(place, size), place)
        if context.enable_boundscheck:
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", place, size)):
                context.call_conv.return_user_exc(builder, IndexError)
        if kind.layout != "C":
            place = builder.mul(place, builder.extract_value(array, [_STRIDES, axis]))
        elif offset:
            offset = builder.mul(offset, size)
        offset = builder.add(offset, place) if offset else place
    data = builder.extract_value(array, _DATA)
    if kind.layout != "C":
        in_bytes = builder.gep(builder.bitcast(data, cgutils.voidptr_t), [offset])
        return builder.bitcast(in_bytes, data.type)
    if len(indexes) < kind.ndim:
        offset = builder.mul(offset, builder.extract_value(array, [_SHAPE, 1]))
    return builder.gep(data, [offset], inbounds=True)


def cell_or_row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    at, array = address_in(context, builder, signature.args[0], *arguments), arguments[0]
    if not isinstance(signature.return_type, types.Array):
        return builder.load(at)
    size, stride = (builder.extract_value(array, [field, 1]) for field in (_SHAPE, _STRIDES))
    row = context.get_constant_null(signature.return_type)
    fields = {_SIZE: size, _ITEM_SIZE: builder.extract_value(array, _ITEM_SIZE), _DATA: at}
    for field, value in (*fields.items(), ([_SHAPE, 0], size), ([_STRIDES, 0], stride)):
        row = builder.insert_value(row, value, field)
    return row


def set_cell(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, _, given = signature.args
    value = context.cast(builder, arguments[2], given, array.dtype)
    builder.store(value, address_in(context, builder, array, *arguments[:2]))
    return context.get_dummy_value()
