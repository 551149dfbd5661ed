"""Works out which containers each expression may be, or be a view of, across all functions.

An object is known by the expression that makes it. The order of statements is ignored, and so are
types, so the answers hold too much and never too little. Captured data is left out, since compiled
code can't change it.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from arena.kernel.jit.idioms import CHANGING_METHODS, GROWING_METHODS
from arena.kernel.jit.trees import assigned_in, children, walk

Objects = set[ast.AST]

_CHANGE_THEIR_FIRST = {
    *(f"numpy.{name}" for name in ("fill_diagonal", "put", "putmask", "place", "put_along_axis")),
    "jit.own",
}
_GIVE_NUMBERS = {
    *(f"builtins.{name}" for name in ("int", "float", "bool", "len", "range", "any", "all")),
    *("jit.length", "jit.has_any", "jit.unpacked", "jit.text"),
}
_GIVE_LISTS = {
    *(f"builtins.{name}" for name in ("list", "tuple", "set", "sorted", "enumerate", "zip")),
    *("jit.sorted_by", "jit.new_set", "jit.new_dict", "jit.dict_of", "jit.dict_of_pairs"),
    *("collections.deque", "jit.new_deque"),
}
_GIVE_NEW_ARRAYS = {
    *(f"numpy.{name}" for name in ("array", "copy", "zeros", "ones", "zeros_like", "ones_like")),
    *("numpy.full", "numpy.sum", "jit.tolist", "copy.deepcopy", "jit.board_at", "jit.words_at"),
}
_GIVE_THEIR_FIRST = (
    *(f"jit.{name}" for name in ("own", "present", "alike", "exactly", "with_fields")),
    "widen.",
)
_COPY_THEIR_ITEMS = {"jit.lent", "copy.copy"}


class Aliases:
    """What the variables and the containers of translated functions may hold."""

    def __init__(self, functions: Mapping[str, ast.FunctionDef]) -> None:
        self._functions = functions
        self._variables: dict[tuple[str, str], Objects] = defaultdict(set)
        """By function and name. The name "return" is for a function's result."""
        self._contents: dict[ast.AST, Objects] = defaultdict(set)
        self._lists: Objects = set()
        """The objects that are surely not arrays, so that no item is a view of them."""
        self._is_settled = False
        while not self._is_settled:
            self._is_settled = True
            for name, tree in functions.items():
                for node in walk(tree):
                    self._spread(node, name)

    def reached(self, nodes: Iterable[ast.expr], function: str) -> Objects:
        """All that code can get at through these values."""
        return self._within({each for node in nodes for each in self._objects(node, function)})

    def held_by(self, node: ast.expr, function: str) -> Objects:
        """All that code can get at through a container's items."""
        return self._within(self._held(self._objects(node, function)))

    def changes(self, body: list[Any], function: str) -> Iterator[tuple[ast.AST, Objects]]:
        """Each node that may change something, here or in a function that is called from here.

        What a called function has only just made is left out.
        """
        waiting, seen = [(body, function, set[str]())], set[str]()
        for body, function, new in waiting:
            for node in walk(*body):
                for changed in _changed_by(node):
                    if _variable(changed) not in new:
                        yield node, self._objects(changed, function)
                match node:
                    case ast.Name(name) if name in self._functions and name not in seen:
                        seen.add(name)
                        tree = self._functions[name]
                        waiting.append((tree.body, name, _always_new(tree)))

    def _add(self, known: Objects, more: Objects) -> None:
        if not more <= known:
            known |= more
            self._is_settled = False

    def _spread(self, node: ast.AST, function: str) -> None:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                for target, value in zip(targets, values, strict=True):
                    self._assign(target, self._objects(value, function), function)
            case ast.Assign(targets, value):
                for target in targets:
                    self._assign(target, self._objects(value, function), function)
            case ast.NamedExpr(target, value):
                self._assign(target, self._objects(value, function), function)
            case ast.For(target, items):
                self._assign(target, self._items(self._objects(items, function)), function)
            case ast.AugAssign(target, _, value):
                self._store(target, self._held(self._objects(value, function)), function)
            case ast.Return(value) if value:
                self._add(self._variables[function, "return"], self._objects(value, function))
            case ast.Call(ast.Name(name), given) if name in self._functions:
                for own, value in zip(self._functions[name].args.args, given, strict=True):
                    self._add(self._variables[name, own.arg], self._objects(value, function))
            case ast.Call(ast.Attribute(items, method), given) if method in GROWING_METHODS:
                stored = {each for one in given for each in self._objects(one, function)}
                is_spread = method in ("extend", "update")
                self._store(items, self._items(stored) if is_spread else stored, function)

    def _assign(self, target: ast.expr, objects: Objects, function: str) -> None:
        match target:
            case ast.Name(name):
                self._add(self._variables[function, name], objects)
            case ast.Tuple(parts) | ast.List(parts):
                for part in parts:
                    self._assign(part, self._items(objects), function)
            case ast.Subscript(items):  # The index may be a slice.
                self._store(items, objects | self._items(objects), function)

    def _store(self, items: ast.expr, objects: Objects, function: str) -> None:
        for each in self._objects(items, function):
            self._add(self._contents[each], objects)

    def _objects(self, node: Any, function: str) -> Objects:
        def of(*nodes: Any) -> Objects:
            return {each for one in nodes for each in self._objects(one, function)}

        match node:
            case ast.Name(name):
                return set(self._variables[function, name])
            case ast.Constant() | ast.Attribute(attr="shape" | "size"):
                return set()
            case ast.IfExp(_, one, other):
                return of(one, other)
            case ast.BoolOp(_, values):
                return of(*values)
            case ast.NamedExpr(_, value):
                return of(value)
            case ast.Call(ast.Name(name), [value, *_]) if name.startswith(_GIVE_THEIR_FIRST):
                return of(value)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return self._new(node, of(*items), is_list=True)
            case ast.Subscript(items) | ast.Call(ast.Attribute(items, "pop")):
                return self._new(node, self._held(of(items))) | self._items(of(items))
            case ast.BinOp(one, _, other):
                return self._new(node, self._held(of(one, other)))
            case ast.Call(ast.Attribute(items, "copy")):
                return self._new(node, self._held(of(items)))
            case ast.Compare() | ast.UnaryOp():
                return {node}
            case ast.Call(ast.Name(name)) if name in self._functions:
                return set(self._variables[name, "return"])
            case ast.Call(ast.Name(name)) if name in _GIVE_NUMBERS or name.startswith("slot."):
                return set()
            case ast.Call(ast.Name(name)) if name in _GIVE_NEW_ARRAYS:
                return {node}
            case ast.Call(ast.Name(name), given) if name in _COPY_THEIR_ITEMS:
                return self._new(node, self._held(of(*given)))
            case ast.Call(ast.Name(name), given) if name in _GIVE_LISTS:
                return self._new(node, self._within(self._items(of(*given))), is_list=True)
        return self._new(node, parts := self._within(of(*children(node)))) | parts

    def _new(self, node: ast.AST, contents: Objects, *, is_list: bool = False) -> Objects:
        if is_list:
            self._lists.add(node)
        self._add(self._contents[node], contents)
        return {node}

    def _held(self, objects: Objects) -> Objects:
        return {each for one in objects for each in self._contents[one]}

    def _items(self, objects: Objects) -> Objects:
        """A row of an array is a view of it. An item of a list may be a tuple that `zip` made."""
        return objects - self._lists | self._held(objects)

    def _within(self, objects: Objects) -> Objects:
        while not (held := self._held(objects)) <= objects:
            objects = objects | held
        return objects


def _variable(node: ast.expr) -> str | None:
    match node:
        case ast.Call(ast.Name("jit.own"), [inner]):
            return _variable(inner)
    return getattr(node, "id", None)


def _always_new(function: ast.FunctionDef) -> set[str]:
    """The variables that only ever hold what the function has made in the same call."""
    new, other = set[ast.AST](), {each.arg for each in function.args.args}
    for node in walk(*function.body):
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                new.update(
                    one for one, value in zip(targets, values, strict=True) if _is_new(value)
                )
            case ast.Assign([target], value) if _is_new(value):
                new.add(target)
            case ast.AugAssign(target):
                new.add(target)
            case ast.Name(name, ast.Store()) if node not in new:
                other.add(name)
    return assigned_in(function) - other


def _is_new(node: ast.expr) -> bool:
    match node:
        case ast.Call(ast.Name(name), [inner]) if name.startswith("widen."):
            return _is_new(inner)
        case ast.Call(ast.Name(name)):
            return name in _GIVE_LISTS
    return isinstance(node, ast.List | ast.BinOp | ast.Constant)


def _changed_by(node: ast.AST) -> list[ast.expr]:
    """The values that a node itself may change in place."""
    match node:
        case ast.Subscript(items, _, ast.Store()) | ast.AugAssign(items):
            return [items]
        case ast.Call(ast.Attribute(items, method)) if method in CHANGING_METHODS | GROWING_METHODS:
            return [items]
        case ast.Call(ast.Name(name), [items, *_]) if name in _CHANGE_THEIR_FIRST:
            return [items]
        case ast.Call(ast.Name(name), given) if name.startswith("numpy."):
            function = getattr(np, name.removeprefix("numpy."), None)
            return given[function.nin :] if isinstance(function, np.ufunc) else []
    return []
