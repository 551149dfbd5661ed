"""Keeps generators lazy where that can be seen.

Translation lists a generator's items at once, which is quick to compile. That is wrong if the
generator is used twice, if what it reads changes before its last item is taken, or if it makes a
change of its own that others see. So each is followed to where its items are taken. A loop straight
over one then gets a true generator, and the other cases are refused.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from arena.kernel.jit.aliases import Aliases, Objects
from arena.kernel.jit.idioms import call
from arena.kernel.jit.rewriting.functions import Function
from arena.kernel.jit.source import NotCompilable
from arena.kernel.jit.trees import assigned_in, children, copy_of, located, names_in, replaced, walk

STALE = "a generator is used twice, or after a change to what it reads; make it a list"
_KEPT = "a generator can only be looped over, or passed on; make it a list"
_VIEWS = ("jit.items", "jit.flat")
_LISTED_AT_ONCE = ("builtins.reversed", "jit.transposed", *_VIEWS)
"""Lazy in Python. Only the views can be used twice."""
_WRAPPERS = ("builtins.enumerate", "builtins.zip", "builtins.iter", "jit.present")
_MAY_STOP_EARLY = ("builtins.any", "builtins.all", "builtins.next")
_TAKE_NO_ITEMS = ("jit.truth", "builtins.bool", "builtins.len", "numpy.")
"""These see a generator as one object."""
_KEEP_THEIR_ARGUMENT = ("append", "insert", "add", "setdefault", "get")


@dataclass
class _Lifetime:
    """What may happen between the making of a generator and the taking of its last item."""

    is_reusable: bool
    spans: list[tuple[list[Any], Function]] = field(default_factory=list)
    """The statements that may run meanwhile."""
    is_direct: bool = True
    """Whether it goes straight to where it is used, and not through a variable or a result."""
    seen: set[ast.AST] = field(default_factory=set)


class Generators:
    """Goes over translated functions, and adds the true generators to them."""

    def __init__(self, functions: list[Function]) -> None:
        self._functions = functions
        self._by_name = {each.name: each for each in functions}
        self._own = [each for each in functions if not each.is_the_arenas]

    @cached_property
    def _parents(self) -> dict[ast.AST, Any]:
        nodes = walk(*(each.tree for each in self._own))
        return {child: node for node in nodes for child in children(node)}

    @cached_property
    def _aliases(self) -> Aliases:
        return Aliases({name: each.tree for name, each in self._by_name.items()})

    def keep_lazy(self) -> None:
        calls = [(node, each) for each in self._own for node in self._generators_in(each.tree)]
        stale = []
        for node, function in calls:
            try:
                if self._is_stale(node, function):
                    stale.append(node)
            except NotCompilable as problem:
                raise problem.at(function.file, node.lineno) from None
        for node in stale:
            self._make_lazy(node)

    def _generators_in(self, tree: ast.AST) -> Iterator[Any]:
        for node in walk(tree):
            match node:
                case ast.Call(
                    ast.Name("builtins.reversed"), [ast.Call(ast.Name("builtins.range"))]
                ):
                    pass
                case ast.Call(ast.Name(name)) if name in _LISTED_AT_ONCE or self._generator(name):
                    yield node

    def _generator(self, name: str) -> Function | None:
        function = self._by_name.get(name)
        return function if function and _listed_in(function) else None

    def _is_stale(self, node: Any, function: Function) -> bool:
        """Whether a list can't stand for this generator, and a true one can."""
        life, generator = _Lifetime(node.func.id in _VIEWS), self._generator(node.func.id)
        self._follow(node, function, life)
        if not life.spans:
            return False
        if generator and any(generator.borrowed & assigned_in(*body) for body, _ in life.spans):
            raise NotCompilable(STALE)
        reads = self._aliases.reached(node.args, function.name)
        if generator:  # It may change an item that it has yielded, or read one again.
            life.spans.append((generator.tree.body, generator))
            reads |= self._aliases.held_by(node, function.name)
        is_stale = any(self._changes(body, each, reads) for body, each in life.spans)
        if is_stale and not (life.is_direct and isinstance(self._user_of(node), ast.For)):
            raise NotCompilable(STALE)
        return is_stale

    def _changes(self, body: list[Any], function: Function, reads: Objects) -> bool:
        """Whether statements change any of these. Nearly always `x += y` is of a number, which
        changes nothing. So it gets a check of that, for when the types are known.
        """
        nodes = [node for node, own in self._aliases.changes(body, function.name) if own & reads]
        sums = [node for node in nodes if isinstance(node, ast.AugAssign)]
        if len(sums) < len(nodes) or any(isinstance(n.value, ast.List | ast.Set) for n in sums):
            return True
        for node in sums:
            total = ast.Name(getattr(node.target, "id", ""), ast.Load())
            node.value = located(call("jit.beside_a_number", total, node.value), node)
        return False

    def _user_of(self, node: ast.AST) -> Any:
        """The node that takes a generator, past those that only hand it on."""
        match parent := self._parents[node]:
            case ast.Call(ast.Name(name)) if name in _WRAPPERS:
                return self._user_of(parent)
            case ast.IfExp(test) if test is not node:
                return self._user_of(parent)
        return parent

    def _follow(self, node: ast.AST, function: Function, life: _Lifetime) -> None:
        if node in life.seen or function.is_the_arenas:
            return
        life.seen.add(node)
        match user := self._user_of(node):
            case ast.For(target, _, body):
                life.spans.append(([target, *body], function))
                if _listed_in(function) and not life.is_direct:  # Its caller runs at each `yield`.
                    self._follow_result(function, life)
            case ast.Return():
                self._follow_result(function, life)
            case ast.Assign([ast.Name(name)]):
                self._follow_variable(name, self._after(user, name), function, life)
            case ast.Call(ast.Name(name), given) if callee := self._by_name.get(name):
                for own, value in zip(callee.tree.args.args, given, strict=True):
                    if node in walk(value):
                        life.spans.append(([user], function))
                        self._follow_variable(own.arg, callee.tree.body, callee, life)
            case ast.Call(ast.Name(name)) if name in _MAY_STOP_EARLY:
                life.spans.append(([], function))
            case ast.Compare() if life.is_reusable or _searches(user, node):
                life.spans.append(([], function))
            case ast.Call(ast.Name(name)) if (
                name.startswith(_TAKE_NO_ITEMS) and not life.is_reusable
            ):
                raise NotCompilable(_KEPT)
            case ast.Call(ast.Attribute(_, method)) if method in _KEEP_THEIR_ARGUMENT:
                raise NotCompilable(_KEPT)
            case ast.Call() | ast.Starred() | ast.Assign([ast.Tuple()]) | ast.AugAssign():
                pass  # All the items are taken at once.
            case ast.Subscript(ctx=ast.Load()) if life.is_reusable:
                pass
            case _:
                raise NotCompilable(_KEPT)

    def _follow_result(self, function: Function, life: _Lifetime) -> None:
        life.is_direct = False
        for caller in self._own:
            for callee, node in caller.calls:
                if callee is function:
                    self._follow(node, caller, life)

    def _follow_variable(
        self, name: str, body: list[Any], function: Function, life: _Lifetime
    ) -> None:
        life.is_direct = False
        life.spans.append((body, function))
        if not life.is_reusable and _uses(name, body) > 1:
            raise NotCompilable(STALE)
        for node in (node for node in walk(*body) if _reads(node, name)):
            self._follow(node, function, life)

    def _after(self, statement: ast.AST, name: str) -> list[Any]:
        """The statements from an assignment to the last that may read its value."""
        later: list[Any] = []
        is_first = True
        while parent := self._parents.get(statement):
            block = next((own for own in _blocks(parent) if statement in own), [statement])
            rest = block[block.index(statement) + 1 :]
            for at, each in enumerate(rest):
                if isinstance(each, ast.Assign) and name in assigned_in(*each.targets):
                    return _until_last_use(name, [*later, *rest[:at], each.value])
            later += rest
            if isinstance(parent, ast.For | ast.While):
                earlier = block[: block.index(statement) + (not is_first)]
                later += [each for each in earlier if name not in assigned_in(each)]
            elif isinstance(parent, ast.Try):
                later += [each for each in (*parent.orelse, *parent.handlers) if each not in block]
            statement, is_first = parent, False
        return _until_last_use(name, later)

    def _make_lazy(self, node: Any) -> None:
        """Have the call go to a copy of the function that yields."""
        if node.func.id == "jit.transposed":
            raise NotCompilable(STALE).at(self._own[0].file, node.lineno)
        if node.func.id in _LISTED_AT_ONCE:
            node.func.id = f"jit.lazy_{node.func.id.partition('.')[2]}"
        if not (generator := self._generator(node.func.id)):
            return
        if generator.is_recursive:
            raise NotCompilable(STALE).at(generator.file, generator.tree.lineno)
        listed = _listed_in(generator)

        def yielding(node: ast.stmt) -> list[Any] | None:
            match node:
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)), [item])) if name == listed:
                    return [ast.Expr(ast.Yield(item))]
                case ast.Assign([ast.Name(name)]) if name == listed:
                    return []
            return [ast.Return(None)] if isinstance(node, ast.Return) else None

        tree = copy_of(generator.tree)
        tree.body = replaced(tree.body, yielding)
        lazy = replace(generator, name=f"function.{len(self._functions)}", tree=tree)
        self._functions.append(lazy)
        node.func = ast.Name(lazy.name, ast.Load())
        for loop in (each for each in walk(tree) if isinstance(each, ast.For)):
            for inner in self._looped_over(loop.iter):
                self._make_lazy(inner)

    def _looped_over(self, items: ast.expr) -> Iterator[ast.Call]:
        match items:
            case ast.Call(ast.Name(name), given) if name in _WRAPPERS:
                for each in given:
                    yield from self._looped_over(each)
            case ast.IfExp(_, one, other):
                yield from (*self._looped_over(one), *self._looped_over(other))
            case ast.Call(ast.Name()):
                yield items


def _listed_in(function: Function) -> str | None:
    """The variable that collects the items, if the function stands for a generator."""
    match function.tree.body:
        case [ast.Expr(ast.Call(ast.Name("jit.hide_errors"))), ast.Assign([ast.Name(name)]), *_]:
            return name
    return None


def _searches(comparison: ast.Compare, items: ast.AST) -> bool:
    is_search = isinstance(comparison.ops[-1], ast.In | ast.NotIn)
    return is_search and items in walk(comparison.comparators[-1])


def _blocks(node: ast.AST) -> list[list[Any]]:
    return [getattr(node, name, []) for name in ("body", "orelse")]


def _until_last_use(name: str, body: list[Any]) -> list[Any]:
    while body and name not in names_in(body[-1]):
        body.pop()
    return body


def _reads(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load)


def _uses(name: str, nodes: list[Any]) -> int:
    """How often a variable is read. A read that a loop repeats counts twice."""
    count = 0
    for node in nodes:
        repeated = node.body if isinstance(node, ast.For | ast.While) else []
        tested = [node.test] if isinstance(node, ast.While) else []
        count += _reads(node, name) + _uses(name, [*children(node), *repeated, *tested])
    return count
