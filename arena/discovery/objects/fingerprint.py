"""Hashes all that a copy of an object holds: its code, and the helpers and data that this uses.

A pickle's own bytes would not do, since they change with a cell's number, the order of a set and
the addresses of strings. Line numbers, comments and the names of files don't count here.
"""

import dis
import hashlib
import marshal
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np

from arena.discovery.objects import pickling

_NUMBERS = {bool, int, float, complex}
_ATOMS = {*_NUMBERS, type(None), type(...), str, bytes, bytearray}
_WITHOUT_REFERENCES = 2  # Later versions of `marshal` show which objects are shared.
_FEW = 100
_LENGTH = 12
_NO_PART_OF_PLAY = {
    *("__dict__", "__doc__", "__module__", "__weakref__", "__slotnames__", "_abc_impl"),
    *("__firstlineno__", "__annotate_func__", "__annotations_cache__", "__annotations__"),
    *("__classdictcell__", "_value2member_map_", *pickling.KEPT_OF_A_MODULE),
}


class Uncopyable(Exception):
    """Its arguments are the name of the variable or the attribute at fault, and the cause."""


class Named(dict[str, Any]):
    """Variables or attributes, whose order decides nothing."""


class Fingerprint:
    """Make one within `copying_users_modules`. It also notes what it meets on its way."""

    def __init__(self, root: object) -> None:
        self.codes: set[CodeType] = set()
        self.libraries: set[str] = set()
        """The top packages of what is pickled by name."""
        self.texts: set[str] = set()
        """The strings and the paths among its data, less those in large collections."""
        self._hash = hashlib.sha256()
        self._seen: dict[int, tuple[int, object]] = {}
        pending = [("it", root)]
        while pending:
            name, value = pending.pop()
            try:
                parts = self._parts(value)
            except Exception as error:
                raise Uncopyable(name, error) from None
            if parts:
                self._add(len(parts))
                pending += reversed(_with_names(parts, name, is_mapping=isinstance(value, dict)))
        self.digest = self._hash.hexdigest()[:_LENGTH]

    def _add(self, *atoms: Any) -> None:
        self._hash.update(marshal.dumps(atoms, _WITHOUT_REFERENCES))

    def _parts(self, value: Any) -> list[Any]:
        """Hash what is a value's own, and return what it refers to."""
        kind = type(value)
        if kind is str or isinstance(value, PurePath):
            self.texts.add(str(value))
        if kind in _ATOMS:
            self._add(value)
            return []
        self._add(kind.__name__)
        if kind not in (tuple, frozenset, CodeType):  # Whether equal ones are shared is chance.
            if id(value) in self._seen:
                self._add(self._seen[id(value)][0])
                return []
            self._seen[id(value)] = len(self._seen), value
        if kind is defaultdict:  # Tables of these are common, and large.
            return [*self._items(value), value.default_factory]
        if kind in (tuple, list, set, frozenset, dict, Named):
            return self._items(value)
        if isinstance(value, type | FunctionType) and pickling.is_copied(value):
            return _of_class(value) if isinstance(value, type) else _of_function(value)
        if kind is CodeType:
            self.codes.add(value)
            return _of_code(value)
        return self._of_other(value)

    def _items(self, collection: Any) -> list[Any]:
        if isinstance(collection, dict):
            pairs = sorted(collection.items()) if type(collection) is Named else collection.items()
            items = [each for pair in pairs for each in pair]
        else:
            is_set = isinstance(collection, set | frozenset)
            items = sorted(collection, key=_sort_key) if is_set else list(collection)
        are_numbers = _NUMBERS.issuperset(map(type, items))
        if are_numbers or (len(items) > _FEW and all(map(_is_plain, items))):
            self._add(items)
            return []
        return items

    def _of_array(self, array: Any) -> list[Any]:
        """The padding between fields, and in a long double, holds whatever the memory held."""
        self.libraries.add("numpy")
        self._add(array.dtype.str, array.shape, array.dtype.names)
        if array.dtype.names:
            return [array[name] for name in array.dtype.names]
        if array.dtype.char in "gGT":  # The last is text of any length, which is held elsewhere.
            return [list(map(str, array.flat))]
        self._add(array.tobytes())  # A table may hold millions.
        return []

    def _of_other(self, value: Any) -> list[Any]:
        if type(value) is np.ndarray and value.dtype.kind != "O":
            return self._of_array(value)
        if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
            self.libraries.add("torch")
            if value.layout == torch.strided:
                return _of_tensor(value, torch)
        if isinstance(value, TypeVar):
            return [value.__name__]
        if type(value).__module__.startswith("numba.") and hasattr(value, "py_func"):
            return [value.py_func, value.targetoptions]  # Its pickle holds a random id.
        reduced = "" if isinstance(value, type | FunctionType) else pickling.reduction(value)
        if isinstance(value, ModuleType):
            if reduced[0] is ModuleType:
                return [_members(reduced[2])]
            self.libraries.add(value.__name__.partition(".")[0])
        if isinstance(reduced, str):
            module = str(getattr(value, "__module__", ""))
            self.libraries.add(module.partition(".")[0])
            self._add(module, reduced or value.__qualname__)
            return []
        return [list(each) if isinstance(each, Iterator) else each for each in reduced]


def _with_names(parts: list[Any], name: str, *, is_mapping: bool) -> list[tuple[str, Any]]:
    """Each part with the variable or the attribute that holds it, for a message."""
    named = [(name, part) for part in parts]
    for index in range(1, len(parts), 2) if is_mapping and len(parts) < _FEW else ():
        if isinstance(parts[index - 1], str):
            named[index] = parts[index - 1], parts[index]
    return named


def _of_tensor(tensor: Any, torch: Any) -> list[Any]:
    """Its pickle holds the address of its storage."""
    numbers = tensor.detach().cpu()
    numbers = numbers.dequantize() if numbers.is_quantized else numbers
    flat = torch.empty(numbers.numel(), dtype=numbers.dtype).copy_(numbers.flatten())
    form = str(tensor.dtype), tuple(tensor.shape), tensor.requires_grad
    return [type(tensor), form, flat.view(torch.uint8).numpy(), Named(vars(tensor))]


def _sort_key(member: Any) -> str:
    """A set within a set is written in an order that changes with the hash seed."""
    if isinstance(member, frozenset):
        return repr(sorted(map(_sort_key, member)))
    if repr(member) == object.__repr__(member):  # That holds an address.
        attributes = getattr(member, "__dict__", {}).items()
        return repr([type(member).__name__, *(each for each in attributes if _is_plain(each[1]))])
    return repr([*map(_sort_key, member)] if isinstance(member, tuple) else member)


def _is_plain(value: Any) -> bool:
    return type(value) in _ATOMS or (type(value) in (tuple, list) and _is_flat(value))


def _is_flat(items: Any) -> bool:
    return all(type(each) in _ATOMS or (type(each) is tuple and _is_flat(each)) for each in items)


def _members(members: Any) -> Named:
    return Named({key: each for key, each in members.items() if key not in _NO_PART_OF_PLAY})


def _of_class(cls: type) -> list[Any]:
    slots = getattr(cls, "__slots__", ())
    members = {key: each for key, each in vars(cls).items() if key not in {*slots}}
    return [cls.__name__, type(cls), cls.__bases__, _members(members)]


def _of_function(function: FunctionType) -> list[Any]:
    code, known = function.__code__, function.__globals__
    used = names_in(code, "LOAD_GLOBAL", "LOAD_NAME")
    variables = Named({name: known[name] for name in used if name in known})
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # It has no value yet.
            variables[name] = cell.cell_contents
    defaults = function.__defaults__, function.__kwdefaults__
    return [code, defaults, variables, _members(vars(function))]


def _of_code(code: CodeType) -> list[Any]:
    counts = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags
    names = code.co_name, *code.co_names, *code.co_varnames, *code.co_freevars
    return [code.co_code, code.co_exceptiontable, counts, " ".join(names), code.co_consts]


@lru_cache(4096)
def names_in(code: CodeType, *operations: str) -> frozenset[str]:
    """The names that code uses in these operations, in its inner functions too."""
    names = {each.argval for each in dis.get_instructions(code) if each.opname in operations}
    inner = (names_in(each, *operations) for each in code.co_consts if isinstance(each, CodeType))
    return frozenset(names.union(*inner))
