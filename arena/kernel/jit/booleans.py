"""Finds the sums that may be of NumPy's booleans, for which `+` means "or" and `-` is an error.

Numba has one type for NumPy's booleans and Python's. So this module works out which values may
come from NumPy, and a guard refuses such a sum if both its terms prove to be booleans.
"""

import ast
from collections.abc import Mapping
from typing import Any

from arena.kernel.jit.idioms import call
from arena.kernel.jit.trees import children, located, names_in, walk

_SOURCES = ("numpy.", "slot.", "jit.board_at")
_GIVE_PLAIN_VALUES = (
    *(f"builtins.{name}" for name in ("int", "float", "bool", "len", "range", "any", "all")),
    *(f"jit.{name}" for name in ("length", "tolist", "unpacked")),
)
_STEPS = (ast.Assign, ast.AugAssign, ast.NamedExpr, ast.For, ast.Return, ast.Call)
_KEEP_BOOLEANS = (ast.BitAnd, ast.BitOr, ast.BitXor, ast.Mult)


class NumpyValues:
    """The variables and the functions' results that may hold something of NumPy's."""

    def __init__(self, functions: Mapping[str, ast.FunctionDef]) -> None:
        self._functions, self._names = functions, set[str]()
        steps = [
            (node, name)
            for name, tree in functions.items()
            for node in walk(tree)
            if isinstance(node, _STEPS)
        ]
        known = -1
        while known < len(self._names):
            known = len(self._names)
            for node, name in steps:
                self._spread(node, name)

    def _spread(self, node: ast.AST, function: str) -> None:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                for target, value in zip(targets, values, strict=True):
                    self._spread(ast.Assign([target], value), function)
            case ast.Assign(targets, value) if self.holds(value):
                self._names.update(*map(names_in, targets))
            case (
                ast.AugAssign(target, _, value)
                | ast.NamedExpr(target, value)
                | ast.For(target, value)
            ) if self.holds(value):
                self._names |= names_in(target)
            case ast.Return(result) if result and self.holds(result):
                self._names.add(function)
            case ast.Call(ast.Name(name), given) if name in self._functions:
                pairs = zip(self._functions[name].args.args, given, strict=False)
                self._names |= {own.arg for own, value in pairs if self.holds(value)}
            case ast.Call(ast.Name(name), [_, stored]) if name.startswith("fit."):
                if self.holds(stored):
                    self._names.add(name.removeprefix("fit."))
            case ast.Call(ast.Attribute(items), given) if any(map(self.holds, given)):
                self._names |= names_in(items)

    def holds(self, node: ast.AST) -> bool:
        match node:
            case ast.Name(name) | ast.Call(ast.Name(name)) if name in self._functions:
                return name in self._names
            case ast.Name(name):
                return name in self._names or name.startswith(_SOURCES)
            case ast.Call(ast.Name(name)) if name in _GIVE_PLAIN_VALUES:
                return False
            case (
                ast.Attribute(attr="shape" | "size")
                | ast.Compare(ops=[ast.In() | ast.NotIn() | ast.Is() | ast.IsNot()])
            ):
                return False
            case ast.IfExp(_, one, other):
                return self.holds(one) or self.holds(other)
        return any(map(self.holds, children(node)))

    def guard_sum(self, node: Any) -> Any:
        """Guard a sum whose terms may both be booleans, and one of them NumPy's."""
        match node:
            case ast.BinOp(left, ast.Add() | ast.Sub(), right) if self._are_doubtful(left, right):
                name = "jit.guarded_minus" if isinstance(node.op, ast.Sub) else "jit.guarded_plus"
                return located(call(name, left, right), node)
            case ast.AugAssign(ast.Name(name) as total, ast.Add() | ast.Sub(), term):
                if self._are_doubtful(total, term):
                    node.value = located(call("jit.addend", ast.Name(name, ast.Load()), term), node)
        return node

    def _are_doubtful(self, *terms: ast.expr) -> bool:
        return all(map(_may_be_boolean, terms)) and any(map(self.holds, terms))


def _may_be_boolean(node: ast.expr) -> bool:
    match node:
        case ast.Constant(value):
            return isinstance(value, bool)
        case ast.BinOp(left, operation, right):
            return isinstance(operation, _KEEP_BOOLEANS) and all(
                map(_may_be_boolean, (left, right))
            )
        case ast.Call(ast.Name("jit.guarded_plus" | "jit.guarded_minus")):
            return False
    return not isinstance(node, ast.List | ast.Tuple)
