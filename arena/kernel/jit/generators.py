"""Keeps generators lazy where that can be seen.

Translation lists a generator's items at once, which is quick to compile. That is wrong if what the
generator reads changes before its last item is taken, or if it is used twice. So a loop that makes
such a change gets a true generator, and the other cases are refused.
"""

import ast
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

from arena.kernel.jit.idioms import CHANGING_METHODS, GROWING_METHODS, names_in, replaced
from arena.kernel.jit.rewriting.functions import Function
from arena.kernel.jit.source import NotCompilable

_STALE = "a generator is used twice, or after a change to what it reads; make it a list"
_IN_PLACE = CHANGING_METHODS | GROWING_METHODS | {"discard"}
_WRAPPERS = ("builtins.enumerate", "builtins.zip")


class Generators:
    """Goes over translated functions, and adds the true generators to them."""

    def __init__(self, functions: list[Function]) -> None:
        self._functions = functions
        self._by_name = {each.name: each for each in functions}
        self._changes = {each.name: set[str]() for each in functions}
        known = None
        while known != self._changes:
            known = dict(self._changes)
            for each in functions:
                self._changes[each.name] = self._changed_by(each.tree.body, each)

    def keep_lazy(self) -> None:
        for function in [each for each in self._functions if not each.is_the_arenas]:
            for node in ast.walk(function.tree):
                if isinstance(node, ast.For):
                    self._check_loop(node, function)
                for block in ("body", "orelse"):
                    if isinstance(node, ast.stmt) and hasattr(node, block):
                        self._check_stored(getattr(node, block), function)

    def _check_loop(self, loop: ast.For, function: Function) -> None:
        for call, generator in self._generators_in(loop.iter):
            if generator.borrowed & _assigned_by([loop.target, *loop.body]):
                raise NotCompilable(_STALE).at(function.file, loop.lineno)
            if self._read_by(call, function) & self._changed_by(loop.body, function):
                self._make_lazy(call, generator)

    def _check_stored(self, block: list[Any], function: Function) -> None:
        for at, node in enumerate(block):
            if not isinstance(node, ast.Assign) or not isinstance(node.targets[0], ast.Name):
                continue
            for call, generator in self._generators_in(node.value):
                name, rest = node.targets[0].id, block[at + 1 :]
                while rest and name not in names_in(rest[-1]):
                    rest.pop()
                if (
                    sum(_uses(name, each) for each in rest) > 1
                    or generator.borrowed & _assigned_by(rest)
                    or self._read_by(call, function) & self._changed_by(rest, function)
                ):
                    raise NotCompilable(_STALE).at(function.file, node.lineno)

    def _generators_in(self, items: ast.expr) -> Iterator[tuple[ast.Call, Function]]:
        match items:
            case ast.Call(ast.Name(name), given) if name in _WRAPPERS:
                for each in given:
                    yield from self._generators_in(each)
            case ast.Call(ast.Name(name)) if name in self._by_name:
                if _listed_in(self._by_name[name]):
                    yield items, self._by_name[name]

    def _make_lazy(self, call: ast.Call, generator: Function) -> None:
        """Have the call go to a copy of the function that yields."""
        if generator.is_recursive:
            raise NotCompilable(_STALE).at(generator.file, generator.tree.lineno)
        listed = _listed_in(generator)

        def yielding(node: ast.stmt) -> list[Any] | None:
            match node:
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)), [item])) if name == listed:
                    return [ast.Expr(ast.Yield(item))]
                case ast.Assign([ast.Name(name)]) if name == listed:
                    return []
            return [ast.Return(None)] if isinstance(node, ast.Return) else None

        tree = deepcopy(generator.tree)
        tree.body = replaced(tree.body, yielding)
        lazy = replace(generator, name=f"function.{len(self._functions)}", tree=tree)
        self._functions.append(lazy)
        call.func = ast.Name(lazy.name, ast.Load())
        for loop in (node for node in ast.walk(tree) if isinstance(node, ast.For)):
            for inner in self._generators_in(loop.iter):
                self._make_lazy(*inner)

    def _read_by(self, call: ast.Call, function: Function) -> set[str]:
        return _with_sources({_root(each) for each in call.args}, function)

    def _changed_by(self, body: list[Any], function: Function) -> set[str]:
        """The variables whose containers these statements may change in place."""
        changed = set()
        for node in (node for each in body for node in ast.walk(each)):
            match node:
                case ast.Subscript(items, _, ast.Store()) | ast.AugAssign(items):
                    changed.add(_root(items))
                case ast.Call(ast.Attribute(items, method)) if method in _IN_PLACE:
                    changed.add(_root(items))
                case ast.Call(ast.Name(name), given) if name in self._changes:
                    pairs = zip(self._by_name[name].tree.args.args, given, strict=True)
                    changed |= {_root(one) for own, one in pairs if own.arg in self._changes[name]}
        return _with_sources(changed, function)


def _listed_in(function: Function) -> str | None:
    """The variable that collects the items, if the function stands for a generator."""
    match function.tree.body:
        case [ast.Expr(ast.Call(ast.Name("jit.hide_errors"))), ast.Assign([ast.Name(name)]), *_]:
            return name
    return None


def _root(node: ast.AST) -> str:
    """The variable that a value may be a part or a view of, or else an empty string."""
    match node:
        case ast.Name(name):
            return name
        case ast.Subscript(whole) | ast.Attribute(whole):
            return _root(whole)
        case ast.Call(ast.Name("jit.own" | "jit.present"), [whole]):
            return _root(whole)
    return ""


def _with_sources(names: set[str], function: Function) -> set[str]:
    """These variables, and those that they may be parts or views of."""
    found = set(names)
    for node in ast.walk(function.tree):
        match node:
            case ast.Assign([ast.Name(name)], whole) | ast.For(ast.Name(name), whole):
                if name in names:
                    found.add(_root(whole))
    return names - {""} if found == names else _with_sources(found, function)


def _assigned_by(body: list[Any]) -> set[str]:
    names = (node for each in body for node in ast.walk(each) if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, ast.Store)}


def _uses(name: str, node: ast.AST) -> int:
    """How often a variable is read. A read in the body of a loop counts twice."""
    if isinstance(node, ast.Name):
        return node.id == name and isinstance(node.ctx, ast.Load)
    repeated = node.body if isinstance(node, ast.For | ast.While) else []
    return sum(_uses(name, each) for each in (*ast.iter_child_nodes(node), *repeated))
