"""Dicts, as a list of keys and a list of values."""

import operator
from typing import Any

from numba import types
from numba.extending import (
    intrinsic,
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload,
    overload_method,
    register_model,
)

from arena.kernel.jit.library.registry import NUMBERS, STAND_INS, from_fields, stand_in
from arena.kernel.jit.library.sequences import as_floats, listed, sorted_by
from arena.kernel.jit.library.texts import Text
from arena.kernel.jit.library.views import View, viewer
from arena.kernel.jit.values import HASH_FACTOR, HASH_MASK


class Dict(types.IterableType):  # type: ignore[misc]
    """One that was captured has a hash table. One that compiled code builds is searched.

    `family` is "dict", "Counter", "defaultdict", or "captured" for one with a `__missing__` that
    only Python can call. An empty one has no type of key until a store.
    """

    def __init__(self, key: Any, value: Any, family: str = "dict") -> None:
        self.parts = [types.List(each) for each in (key, value, types.int64)]
        self.family = family
        super().__init__(f"{family}({key}, {value})")

    def is_precise(self) -> bool:
        return bool(self.parts[0].is_precise())

    def unify(self, typing: Any, other: Any) -> Any:
        is_alike = isinstance(other, Dict) and other.family == self.family
        return other if is_alike and not self.is_precise() else None

    def after_storing(self, key: Any, value: Any) -> Any:
        """A value whose type is not known is worked out from the old one, and so is a number."""
        number = self.parts[1].dtype
        is_number = value is None or isinstance(value, types.Integer)
        return Dict(
            types.unliteral(key), number if is_number else types.unliteral(value), self.family
        )

    @property
    def iterator_type(self) -> Any:
        return View(self.parts[0].dtype, "keys").iterator_type


_FIELDS = "keys_", "values_", "places_"


@register_model(Dict)
class _DictModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, list(zip(_FIELDS, kind.parts, strict=True)))


for _field in _FIELDS:
    make_attribute_wrapper(Dict, _field, _field)


@intrinsic
def _dict(_: Any, keys: Any, values: Any, places: Any) -> Any:
    return Dict(keys.dtype, values.dtype)(keys, values, places), from_fields


@intrinsic
def _like(_: Any, model: Any, keys: Any, values: Any, places: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return from_fields(context, builder, signature, arguments[1:])

    return Dict(keys.dtype, values.dtype, model.family)(model, keys, values, places), emit


def _empty(family: str) -> Any:
    def emit(context: Any, builder: Any, signature: Any, _: Any) -> Any:
        parts = [context.build_list(builder, kind, []) for kind in signature.return_type.parts]
        return from_fields(context, builder, signature, parts)

    return intrinsic(lambda _, zero: (Dict(types.undefined, zero, family)(zero), emit))


STAND_INS.update({f"jit.new_{each}": _empty(each) for each in ("dict", "Counter", "defaultdict")})
_new_counter = STAND_INS["jit.new_Counter"]


@lower_builtin("getiter", Dict)
def _iterate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    iterate = context.get_function("getiter", signature.return_type(signature.args[0].parts[0]))
    return iterate(builder, [builder.extract_value(arguments[0], 0)])


@stand_in("jit.dict_of_pairs", "builtins.dict")
def dict_of_pairs(pairs: Any) -> Any:
    def built(pairs: Any) -> Any:
        keys: list[Any] = []
        values: list[Any] = []
        for key, value in pairs:
            if key in keys:
                values[keys.index(key)] = value
            else:
                keys.append(key)
                values.append(value)
        return _dict(keys, values, [0][:0])

    return built


@stand_in("collections.Counter")
def counted(items: Any) -> Any:
    def count(items: Any) -> Any:
        counts = _new_counter(0)
        for item in items:
            counts[item] += 1
        return counts

    return None if isinstance(items, Dict) else count


@stand_in("jit.dict_of")
def dict_of(keys: Any, values: Any) -> Any:
    return lambda keys, values: dict_of_pairs(zip(keys, values))  # noqa: B905


@stand_in()
def widened(items: Any) -> Any:
    """A new list or dict of whole numbers, with floats."""
    if isinstance(items, Dict):
        return lambda items: _like(items, items.keys_, as_floats(items.values_), items.places_)
    return lambda items: as_floats(items)


@stand_in()
def hash_of(key: Any) -> Any:
    def combined(key: Any) -> Any:
        total = 0
        for item in key:
            total = total * HASH_FACTOR + hash_of(item) & HASH_MASK
        return total

    if isinstance(key, View | types.Set):  # Only a frozenset can be a key.
        return (lambda key: 0) if isinstance(key, View) else None
    if isinstance(key, NUMBERS):
        return lambda key: int(key) & HASH_MASK if -HASH_MASK < key < HASH_MASK else 0
    return (lambda key: key.number_ & HASH_MASK) if isinstance(key, Text) else combined


@stand_in()
def index_of(table: Any, key: Any) -> Any:
    """The place of a key among the keys, or -1."""

    def find(table: Any, key: Any) -> Any:
        keys, places = table.keys_, table.places_
        if len(places) == 0:
            for index in range(len(keys)):
                if keys[index] == key:
                    return index
            return -1
        place = hash_of(key) & len(places) - 1
        while places[place] >= 0 and keys[places[place]] != key:
            place = place + 1 & len(places) - 1
        return places[place]

    return find


@overload(operator.getitem, strict=False)
def _item(table: Any, key: Any) -> Any:
    def item(table: Any, key: Any) -> Any:
        index = index_of(table, key)
        if index < 0:
            raise KeyError
        return table.values_[index]

    def item_or_zero(table: Any, key: Any) -> Any:
        index = index_of(table, key)
        if index >= 0:
            return table.values_[index]
        if is_stored:
            table[key] = zero
        return zero

    def item_or_give_up(table: Any, key: Any) -> Any:
        index = index_of(table, key)
        if index < 0:
            raise RuntimeError
        return table.values_[index]

    if not isinstance(table, Dict):
        return None
    is_stored, value = table.family == "defaultdict", table.parts[1].dtype
    if table.family == "dict":
        return item
    if table.family == "captured" or not isinstance(value, NUMBERS):
        return item_or_give_up
    zero = value.cast_python_value(0)
    return item_or_zero


@overload(operator.setitem, strict=False)
def _set_item(table: Any, key: Any, value: Any) -> Any:
    def store(table: Any, key: Any, value: Any) -> None:
        index = index_of(table, key)
        if index < 0:
            table.keys_.append(key)
            table.values_.append(value)
        else:
            table.values_[index] = value

    return store if isinstance(table, Dict) else None


@overload(operator.contains, strict=False)
def _contains(table: Any, key: Any) -> Any:
    return (lambda table, key: index_of(table, key) >= 0) if isinstance(table, Dict) else None


@overload(len, strict=False)
def _length(table: Any) -> Any:
    return (lambda table: len(table.keys_)) if isinstance(table, Dict) else None


@overload_method(Dict, "get", strict=False)
def _get(table: Any, key: Any, default: Any = None) -> Any:
    def get(table: Any, key: Any, default: Any = None) -> Any:
        index = index_of(table, key)
        return default if index < 0 else table.values_[index]

    return get


@overload_method(Dict, "pop", strict=False)
def _pop(table: Any, key: Any, default: Any = None) -> Any:
    def pop(table: Any, key: Any, default: Any = None) -> Any:
        index = index_of(table, key)
        if index < 0:
            raise KeyError
        table.keys_.pop(index)
        return table.values_.pop(index)

    def pop_or_default(table: Any, key: Any, default: Any = None) -> Any:
        return table.pop(key) if key in table else default

    is_omitted = default is None or isinstance(default, types.Omitted)
    return pop if is_omitted else pop_or_default


_as_keys, _as_values, _as_items = map(viewer, ("keys", "values", "items"))


@overload_method(Dict, "keys", strict=False)
def _keys(table: Any) -> Any:
    return lambda table: _as_keys(table.keys_)


@overload_method(Dict, "values", strict=False)
def _values(table: Any) -> Any:
    return lambda table: _as_values(table.values_)


@stand_in("jit.items")
def pairs_of(table: Any) -> Any:
    return lambda table: _as_items(listed(zip(table.keys_, table.values_)))  # noqa: B905


@stand_in("jit.lazy_items")
def lazy_pairs(table: Any) -> Any:
    def pairs(table: Any) -> Any:
        size = len(table)
        for index in range(size):
            yield table.keys_[index], table.values_[index]
            if len(table) != size:
                raise RuntimeError

    return pairs


@overload_method(Dict, "copy", strict=False)
def _copy(table: Any) -> Any:
    return lambda table: _like(table, table.keys_.copy(), table.values_.copy(), table.places_[:0])


@overload_method(Dict, "most_common", strict=False)
def _most_common(table: Any, count: Any = None) -> Any:
    def ranked(table: Any, count: Any = None) -> Any:
        pairs = sorted_by(pairs_of(table).items_, table.values_, True)
        return pairs if count is None else pairs[: max(count, 0)]

    return ranked if table.family == "Counter" else None


@overload(operator.truth, strict=False)
@overload(bool, strict=False)
def _truth(table: Any) -> Any:
    return (lambda table: len(table) > 0) if isinstance(table, Dict) else None
