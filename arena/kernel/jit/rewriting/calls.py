"""Rewrites calls: of a container's methods, of libraries, and of the author's own functions."""

import ast
import collections
import copy
import itertools
import math
import sys
from functools import _lru_cache_wrapper, reduce
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from arena.kernel.jit import intrinsics
from arena.kernel.jit.captures import Capture, Step, library_of
from arena.kernel.jit.idioms import CHANGING_METHODS, GROWING_METHODS, Need, call
from arena.kernel.jit.rewriting.arguments import bind, spread_out
from arena.kernel.jit.rewriting.expressions import REFUSED, Expressions
from arena.kernel.jit.rewriting.libraries import OPERATORS, rewrite_call
from arena.kernel.jit.scopes import Closure, Static, Unset
from arena.kernel.jit.source import NotCompilable
from arena.kernel.jit.values import is_data
from arena.kernel.primitives import bits_of

_LIBRARIES = {
    "builtins": sys.modules["builtins"],
    "collections": collections,
    "copy": copy,
    "math": math,
    "numpy": np,
}
_NUMPY_METHODS = {
    "sum",
    "mean",
    "dot",
    "diagonal",
    "trace",
    "max",
    "min",
    "any",
    "all",
    "ravel",
    "argsort",
    "clip",
}
_OWN_METHODS = {"tolist", "items", "bit_count"}
_AT_THE_FRONT = {"popleft": "pop", "appendleft": "insert"}
"""A deque has the methods of a list."""
_NEEDS: dict[str, Need] = {
    "builtins.len": "length",
    "jit.length": "length",
    "jit.has_any": "any",
    "jit.each_of": "items",
}


class Calls(Expressions):
    """Rewrites the calls of one function."""

    def visit_Call(self, node: ast.Call) -> Any:
        callee = self._scope.static(node.func)
        if isinstance(node.func, ast.Name) and "." in node.func.id:
            return self._library_call(node.func.id, node)
        if callee is None:
            return self._method_call(node)
        if isinstance(callee, Capture) and (name := _library_name(callee.value)):
            return self._library_call(name, node)
        if isinstance(callee, Capture) and _is_namedtuple(callee.value):
            return self._namedtuple(callee, node)
        return self._own_call(callee, node, "value")

    def _namedtuple(self, cls: Capture, node: ast.Call) -> Any:
        self._table.with_fields[cls.number] = cls
        fields = self._scope.fixed(self._environment.attribute(cls, "_fields"))
        values = spread_out(node.args, len(fields) - len(node.keywords))
        if fields[len(values) :] != tuple(each.arg for each in node.keywords):
            raise NotCompilable(f"give {cls.name} each of its fields, in their order")
        values += [each.value for each in node.keywords]
        return ast.Tuple(list(map(self.visit, values)), ast.Load())

    def _method_call(self, node: ast.Call) -> Any:
        if not isinstance(node.func, ast.Attribute):
            raise NotCompilable("a function that is picked at run time does not compile; use `if`")
        receiver, method = node.func.value, node.func.attr
        match receiver, method, node.args:
            case ast.Call(callee, [number], []), "count", [ast.Constant("1")]:
                if getattr(self._scope.static(callee), "value", None) is bin:
                    return call("jit.bit_count", self.visit(number))
        if method in _AT_THE_FRONT:
            method = _AT_THE_FRONT[method]
            node.args.insert(0, ast.Constant(0))
        if method in _NUMPY_METHODS or method in _OWN_METHODS:
            name = f"jit.{method}" if method in _OWN_METHODS else f"numpy.{method}"
            return self._library_call(
                name, ast.Call(node.func, [receiver, *node.args], node.keywords)
            )
        if method in CHANGING_METHODS | GROWING_METHODS:
            self._refuse_if_captured(receiver)
        if method == "join":
            raise NotCompilable(REFUSED[ast.JoinedStr])
        items = self._read_only(receiver) if method == "get" else self.visit(receiver)
        items = call("jit.own", items) if method in CHANGING_METHODS else items
        return self._with_arguments(ast.Attribute(items, method, ast.Load()), node)

    def _library_call(self, name: str, node: ast.Call) -> Any:
        if (other := rewrite_call(name, node)) is not None:
            return self._rewritten(other, node)
        match name, node.args:
            case ("builtins.print" | "builtins.str" | "builtins.open" | "builtins.input", _):
                raise NotCompilable(f"{name.partition('.')[2]}() does not compile; leave it out")
            case ("builtins.float", [ast.Constant(str(text))]):
                return ast.Constant(float(text))
            case (_, [ast.Call() as inner]) if name in _NEEDS:
                callee = self._scope.static(inner.func)
                if isinstance(callee, Closure) or (callee and not _library_name(callee.value)):
                    return self._own_call(callee, inner, _NEEDS[name])
            case ("builtins.hasattr" | "builtins.getattr", [owner, ast.Constant(str(key)), *rest]):
                return self._attribute_if_set(name, ast.Attribute(owner, key, ast.Load()), rest)
        return self._with_arguments(ast.Name(name, ast.Load()), node)

    def _attribute_if_set(self, name: str, attribute: ast.Attribute, default: list[Any]) -> Any:
        try:
            if not self._scope.static(attribute):
                raise NotCompilable(f"{name} compiles only on self and on globals")
        except Unset:
            return self.visit(default[0]) if default else ast.Constant(False)
        return self.visit(attribute) if "getattr" in name else ast.Constant(True)

    def _with_arguments(self, callee: Any, node: ast.Call) -> ast.Call:
        is_numpys = getattr(callee, "id", "").startswith("numpy.")
        takes_dtype = is_numpys or getattr(callee, "attr", "") in ("astype", "view")

        def argument(value: Any) -> Any:
            is_dtype = isinstance(value, ast.Constant) and value.value in np.sctypeDict
            if takes_dtype and is_dtype and isinstance(value.value, str) and len(value.value) > 2:
                return ast.Name(f"numpy.{np.dtype(value.value).type.__name__}", ast.Load())
            return self.visit(value)

        options = [ast.keyword(each.arg, argument(each.value)) for each in node.keywords]
        return ast.Call(callee, list(map(argument, node.args)), options)

    def _own_call(self, callee: Static, node: ast.Call, need: Need) -> ast.Call:
        given: list[Any] = list(node.args)
        while isinstance(callee, Capture) and not isinstance(callee.value, FunctionType):
            if isinstance(callee.value, MethodType):
                given.insert(0, self._environment.attribute(callee, "__self__"))
            callee = self._unwrapped(callee)
        if isinstance(callee, Capture) and _is_foreign(callee.value):
            raise NotCompilable(_foreign(callee))
        statics, arguments = dict[str, Static](), []
        for name, value in bind(self._environment, callee, given, node.keywords).items():
            found = self._scope.static(value) if isinstance(value, ast.AST) else value
            if isinstance(found, Closure) or (found and not _is_passed(found.value)):
                statics[name] = found
            else:
                arguments.append(self._embedded(found) if found else self.visit(value))
        function = self._table.copy(callee, statics, need)
        self._function.calls.append((function, result := call(function.name, *arguments)))
        return result

    def _unwrapped(self, callee: Capture) -> Capture:
        """The function behind a method, a cache or Numba's own decorator."""
        if isinstance(callee.value, MethodType):
            return self._environment.follow(callee, Step(getattr, "__func__"), callee.name)
        if isinstance(callee.value, _lru_cache_wrapper) or hasattr(callee.value, "py_func"):
            return self._environment.follow(callee, Step(getattr, "__wrapped__"), callee.name)
        raise NotCompilable(_foreign(callee))

    def _refuse_if_captured(self, items: Any) -> None:
        if isinstance(found := self._scope.static(items), Capture):
            way_out = "change a copy of it"
            if isinstance(found.value, dict):
                way_out += ", and keep no cache"
            raise NotCompilable(f"compiled code can't change {found.name}; {way_out}")
        if isinstance(items, ast.Subscript):
            self._refuse_if_captured(items.value)


def _library_name(value: Any) -> str | None:
    """The dotted name of a function that Numba or `library` may have."""
    name, library = getattr(value, "__name__", ""), library_of(value)
    if getattr(intrinsics, name, None) is value:
        return f"jit.{name}"
    if getattr(value, "__self__", None) is itertools.chain:
        return "itertools.from_iterable"
    if value is bits_of:
        return "jit.bits_of"
    if value is np.linalg.norm:
        return "numpy.norm"
    if value is reduce:
        return "functools.reduce"
    if library == "_operator" and name in OPERATORS:
        return f"operator.{name}"
    if library == "_heapq":
        return f"heapq.{name}"
    if library == "itertools" or getattr(_LIBRARIES.get(library), name, None) is value:
        return f"{library}.{name}"
    return None


def _is_namedtuple(cls: Any) -> bool:
    return isinstance(cls, type) and cls.__bases__ == (tuple,) and hasattr(cls, "_fields")


def _is_passed(value: Any) -> bool:
    """Whether a captured argument is passed at run time, and not built into the function's copy."""
    return is_data(value) and not isinstance(value, dict) and not hasattr(value, "_fields")


def _is_foreign(function: Any) -> bool:
    library = library_of(function)
    is_standard = library in sys.stdlib_module_names and library != "__main__"
    return is_standard or library in ("numpy", "scipy", "pandas", "sklearn", "torch")


def _foreign(callee: Capture) -> str:
    return f"{callee.name} does not compile; use plain functions, `math` and NumPy's basics"
