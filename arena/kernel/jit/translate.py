"""Rewrites methods, and all that they call, as functions in the subset that Numba compiles.

Objects and functions exist only here. `self.depth` becomes a read of a slot in memory, and a
function gets a copy of its own for each object or function that is passed to it.
"""

import ast
import copy
import math
import sys
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import _lru_cache_wrapper
from pathlib import Path
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from arena.kernel.jit import idioms, intrinsics
from arena.kernel.jit.booleans import GuardedSums, NumpyValues
from arena.kernel.jit.captures import Capture, Step, default_of, kind_or_none, library_of
from arena.kernel.jit.idioms import Need, call, expression, located, statements
from arena.kernel.jit.safety import CheckedArithmetic, check_assigned
from arena.kernel.jit.scopes import Closure, Outside, Scope, Static, Unset
from arena.kernel.jit.source import NotCompilable, definition_of
from arena.kernel.jit.values import SCALARS, is_data, is_rectangle, kind_of, text_number

_HOST = str(Path(__file__).parents[1])
_MAX_FUNCTIONS = 400
_MOST_UNROLLED = 8
_HUGE = 1 << 53
_LIBRARIES = {"builtins": sys.modules["builtins"], "copy": copy, "math": math, "numpy": np}
_DTYPES = {int: "int64", float: "float64", bool: "bool_"}
_NUMPY_METHODS = {"sum", "mean", "dot", "diagonal", "trace", "max", "min", "any", "all", "ravel"}
_CHANGING_METHODS = {"pop", "remove", "reverse", "sort", "clear"}
_GROWING_METHODS = {"append", "extend", "insert", "add", "update", "setdefault", "fill"}
_NEEDS: dict[str, Need] = {
    "builtins.len": "length",
    "jit.length": "length",
    "jit.has_any": "any",
    "jit.each_of": "items",
}
_REFUSED: dict[Any, str] = {
    ast.Try: "`try` does not compile; test the index or the divisor first",
    ast.Global: "compiled code can't change a global; use a local variable",
    ast.Nonlocal: "`nonlocal` does not compile; return the value",
    ast.Import: "an import must be at the top of the file",
    ast.ImportFrom: "an import must be at the top of the file",
    ast.With: "`with` does not compile; leave it out",
    ast.ClassDef: "a class does not compile; use tuples",
    ast.JoinedStr: "strings can only be compared; use numbers, or lists of them",
    ast.Yield: "`yield` compiles only as a statement",
    ast.Match: "`match` does not compile; use `if` and `elif`",
    ast.Delete: "`del` does not compile; use `pop`",
}


@dataclass(eq=False)
class Function:
    """A function for Numba."""

    name: str
    file: str
    scope: Scope
    tree: Any = None
    """None while it is being translated."""
    is_recursive: bool = False
    calls: list[tuple["Function", ast.Call]] = field(default_factory=list)
    borrowed: set[str] = field(default_factory=set)
    """The variables of outer scopes that it reads, which its callers pass."""

    @property
    def is_the_arenas(self) -> bool:
        return self.file.startswith(_HOST)


class Translation:
    """The functions that an owner's methods need, and what those read from outside."""

    def __init__(self, owner: Any) -> None:
        self.outside = Outside(owner)
        self.functions: list[Function] = []
        self.entries: dict[str, Function] = {}
        self.tables: list[Any] = []
        """The rectangular tables of constants that are built into the code."""
        self.has_huge_numbers = False
        self._copies: dict[Any, Function] = {}

    def add_entries(self, names: list[str]) -> None:
        for name in names:
            method = self.outside.attribute(self.outside.owner, name)
            function = self.outside.attribute(method, "__func__")
            receiver = function.value.__code__.co_varnames[0]
            self.entries[name] = self.copy(function, {receiver: self.outside.owner}, "value")
        self._pass_borrowed_variables()
        from_numpy = NumpyValues({each.name: each.tree for each in self.functions})
        for each in self.functions:
            check_assigned(each.tree)
            if not each.is_the_arenas:
                GuardedSums(from_numpy, has_huge_numbers=self.has_huge_numbers).visit(each.tree)
            CheckedArithmetic(has_huge_numbers=self.has_huge_numbers).visit(each.tree)
            if each.is_recursive:
                each.tree.body[:0] = statements("jit.check_depth()")
            _on_single_lines(each.tree, each.tree.lineno)

    def blame(self, problem: NotCompilable) -> NotCompilable:
        """Place a problem at the first function that is not the arena's, unless it is in one."""
        own = [each for each in self.functions if not each.is_the_arenas]
        if own and (not problem.file or problem.file.startswith(_HOST)):
            code = own[0].scope.function.value.__code__
            problem.file, problem.line = code.co_filename, code.co_firstlineno
        return problem

    def copy(self, callee: Static, statics: dict[str, Static], need: Need) -> Function:
        """The function's copy for these objects and functions among its arguments."""
        key = _identity(callee), need, *((name, _identity(own)) for name, own in statics.items())
        if key in self._copies:
            self._copies[key].is_recursive |= self._copies[key].tree is None
            return self._copies[key]
        if len(self.functions) > _MAX_FUNCTIONS:
            raise NotCompilable(f"it needs over {_MAX_FUNCTIONS} functions; make it smaller")
        tree: Any
        if isinstance(callee, Closure):
            tree, outermost, parent = (
                deepcopy(callee.definition),
                callee.scope.function,
                callee.scope,
            )
        else:
            tree, outermost, parent = definition_of(callee.value.__code__), callee, None
        body = [located(ast.Return(tree.body), tree)] if isinstance(tree, ast.Lambda) else tree.body
        body = idioms.collect_yields(body)
        if need != "value":
            body = idioms.return_lists(body)
        if need in ("length", "any"):
            body = idioms.count_instead(body, need)
        number, names = len(self.functions), _parameters(tree.args)
        statics = {  # A message calls each by its parameter's name, as the author does.
            name: replace(own, name=name) if isinstance(own, Capture) else own
            for name, own in statics.items()
        }
        scope = Scope(self.outside, outermost, parent, f"__{number}", names, body, dict(statics))
        function = Function(f"function.{number}", outermost.value.__code__.co_filename, scope)
        self.functions.append(function)
        self._copies[key] = function
        if changed := [name for name in statics if scope.writes[name] > 1]:
            problem = NotCompilable(f"{changed[0]} is given another value; use a new name")
            raise problem.at(function.file, tree.lineno)
        variables = [scope.variable(name) for name in names if name not in statics]
        body = _Rewriter(self, function).block(body)
        function.tree = located(idioms.function(variables, body), tree)
        return function

    def _pass_borrowed_variables(self) -> None:
        """Lambda lifting: what an inner function reads of an outer one becomes its parameters."""
        is_settled = False
        while not is_settled:
            is_settled = True
            for caller in self.functions:
                wanted = {name for callee, _ in caller.calls for name in callee.borrowed}
                wanted = {name for name in wanted if not name.endswith(caller.scope.suffix)}
                is_settled &= wanted <= caller.borrowed
                caller.borrowed |= wanted
        for each in self.functions:
            each.tree.args.args += map(ast.arg, sorted(each.borrowed))
            for callee, node in each.calls:
                node.args += [ast.Name(name, ast.Load()) for name in sorted(callee.borrowed)]


def _identity(static: Static) -> Any:
    if isinstance(static, Closure):
        return static.definition, static.scope
    value = static.value
    return (id(value.__func__), id(value.__self__)) if isinstance(value, MethodType) else id(value)


def _parameters(arguments: ast.arguments) -> list[str]:
    if arguments.vararg or arguments.kwarg:
        raise NotCompilable("*args and **kwargs do not compile; name each parameter")
    return [each.arg for each in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)]


def _on_single_lines(node: Any, line: int) -> None:
    if "lineno" in node._attributes:
        line = node.lineno = node.end_lineno = getattr(node, "lineno", line)
        node.col_offset = node.end_col_offset = 0
    for child in ast.iter_child_nodes(node):
        _on_single_lines(child, line)


def _library_name(value: Any) -> str | None:
    """The dotted name of a function that Numba or `library` may have."""
    name, library = getattr(value, "__name__", ""), library_of(value)
    if getattr(intrinsics, name, None) is value:
        return f"jit.{name}"
    if library == "itertools" or getattr(_LIBRARIES.get(library), name, None) is value:
        return f"{library}.{name}"
    return None


class _Rewriter(ast.NodeTransformer):
    """Translates the body of one function."""

    def __init__(self, translation: Translation, function: Function) -> None:
        self._translation, self._function = translation, function
        self._scope, self._outside = function.scope, translation.outside
        self._temporaries = 0

    def block(self, body: list[Any]) -> list[Any]:
        results = [self.visit(node) for node in body]
        flat = [node for each in results for node in (each if isinstance(each, list) else [each])]
        return flat or [ast.Pass()]

    def visit(self, node: Any) -> Any:
        try:
            if type(node) in _REFUSED:
                raise NotCompilable(_REFUSED[type(node)])
            is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            if isinstance(node, ast.expr) and is_read and (static := self._scope.static(node)):
                result = self._embedded(static)
            else:
                result = super().visit(node)
        except NotCompilable as error:
            if hasattr(node, "lineno"):
                error.at(self._function.file, node.lineno)
            raise
        for each in result if isinstance(result, list) else [result]:
            located(each, node)
        return result

    def _rewritten(self, new: Any, old: Any) -> Any:
        return self.visit(located(new, old))

    # Values

    def _embedded(self, static: Static) -> Any:
        """The code that reads something captured."""
        if isinstance(static, Closure):
            raise NotCompilable("a function can only be called, or passed to a helper")
        value = static.value
        if isinstance(value, type) and (value in _DTYPES or issubclass(value, np.generic)):
            return ast.Name(f"numpy.{_DTYPES.get(value, value.__name__)}", ast.Load())
        if not is_data(value):
            raise NotCompilable(
                f"{static.name} is a {type(value).__name__}; use numbers, tuples, lists and arrays"
            )
        self._translation.has_huge_numbers |= isinstance(value, int) and abs(value) > _HUGE
        if static.is_constant and (isinstance(value, SCALARS) or _is_small_tuple(value)):
            return self._literal(self._scope.fixed(static))
        self._outside.captures.slots[static.number] = kind_or_none(value)
        kind_of(value)
        return ast.Constant(None) if value is None else call(f"slot.{static.number}")

    def _literal(self, value: Any) -> Any:
        if isinstance(value, tuple | list | set | frozenset):
            return ast.Tuple([self._literal(item) for item in value], ast.Load())
        if isinstance(value, str):
            return call("jit.text", ast.Constant(text_number(value)))
        plain = {"bool": bool, "int": int, "float": float}.get(kind_of(value)[0])
        self._translation.has_huge_numbers |= plain is int and abs(value) > _HUGE
        return ast.Constant(plain(value) if plain else value)

    def _read_only(self, node: Any) -> Any:
        """An expression whose value is only looked at, so a literal need not be built."""
        table = self._scope.table(node)
        return self._embedded(table) if table else self.visit(node)

    def _items(self, node: Any) -> Any:
        """An expression that is only searched or looped over. A short constant one is unrolled."""
        found = self._scope.table(node) or self._scope.static(node)
        if isinstance(found, Capture) and found.is_constant:
            is_collection = isinstance(found.value, list | tuple | set | frozenset)
            if is_collection and _is_small_tuple(tuple(found.value)):
                return self._literal(self._scope.fixed(found))
        if isinstance(node, ast.Tuple) and not found:
            node = located(ast.List(node.elts, ast.Load()), node)  # A list may mix int and float.
        return self._read_only(node)

    def visit_Constant(self, node: ast.Constant) -> Any:
        return self._literal(node.value)

    def visit_Name(self, node: ast.Name) -> Any:
        name = self._scope.variable(node.id)
        if node.id not in self._scope.writes and name != node.id:
            self._function.borrowed.add(name)
        return ast.Name(name, node.ctx)

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if not isinstance(node.ctx, ast.Load):
            raise NotCompilable(
                f"compiled code can't set {ast.unparse(node)}; use a local variable"
            )
        if node.attr == "flat":  # Numba does not check an index into that.
            return call("numpy.ravel", self.visit(node.value))
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        if isinstance(row := node.value, ast.Subscript):
            is_cell = not any(isinstance(i, ast.Slice | ast.Tuple) for i in (row.slice, node.slice))
            if is_cell and (table := self._rectangle(row.value)):
                cell = ast.Tuple([row.slice, node.slice], ast.Load())
                return ast.Subscript(table, self._index(cell), node.ctx)
        is_open = self._scope.is_tested(node.value)
        items = (
            call("jit.present", self.visit(node.value)) if is_open else self._read_only(node.value)
        )
        return ast.Subscript(items, self._index(node.slice), node.ctx)

    def _rectangle(self, node: Any) -> ast.Name | None:
        """A constant list of equal rows of numbers, as an array whose items the optimiser knows."""
        found, tables = self._scope.static(node), self._translation.tables
        if not (isinstance(found, Capture) and found.is_constant and is_rectangle(found.value)):
            return None
        if (rows := repr(self._scope.fixed(found))) not in map(repr, tables):
            tables.append(deepcopy(found.value))
        return ast.Name(f"table.{[*map(repr, tables)].index(rows)}", ast.Load())

    def _index(self, node: Any) -> Any:
        """An index. One that may be None or a mask needs help."""
        if isinstance(node, ast.Tuple):
            return ast.Tuple([self._index(each) for each in node.elts], ast.Load())
        is_mask = isinstance(getattr(node, "op", None), ast.BitAnd | ast.BitOr | ast.Invert)
        is_open = isinstance(node, ast.Name) and not self._scope.is_loop_variable(node.id)
        index = self.visit(node)
        needs_help = is_mask or is_open or isinstance(node, ast.Call | ast.Compare)
        return (
            call("jit.index", index)
            if needs_help and not isinstance(index, ast.Constant)
            else index
        )

    def visit_Compare(self, node: ast.Compare) -> Any:
        node.left = self.visit(node.left)
        node.comparators = [
            self._items(right) if isinstance(test, ast.In | ast.NotIn) else self._read_only(right)
            for test, right in zip(node.ops, node.comparators, strict=True)
        ]
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        if isinstance(node.op, ast.Not):  # Numba has `if moves`, but not `not moves`.
            return ast.IfExp(self._test(node.operand), ast.Constant(False), ast.Constant(True))
        return self.generic_visit(node)

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        if (known := self._known_truth(node.test)) is not None:
            return self.visit(node.body if known else node.orelse)
        return ast.IfExp(self._test(node.test), self._result(node.body), self._result(node.orelse))

    def _test(self, node: Any) -> Any:
        """An expression whose truth is all that counts. Numba fails on one that may be None."""
        if isinstance(node, ast.BoolOp):
            return ast.BoolOp(node.op, [self._test(each) for each in node.values])
        is_open = isinstance(node, ast.Name | ast.Call)
        return call("jit.truth", self.visit(node)) if is_open else self.visit(node)

    def _result(self, node: Any) -> Any:
        """One of several results. An empty list takes its type from the others."""
        return (
            call("jit.empty") if isinstance(node, ast.List) and not node.elts else self.visit(node)
        )

    def _known_truth(self, test: Any) -> bool | None:
        """The result of `x is None`, where `x` is captured."""
        match test:
            case ast.Compare(left, [ast.Is() | ast.IsNot() as relation], [ast.Constant(None)]):
                if isinstance(found := self._scope.static(left), Capture):
                    if is_data(found.value):
                        self._embedded(found)
                    return (found.value is None) == isinstance(relation, ast.Is)
        return None

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> Any:
        return self._rewritten(idioms.consume(node, "list"), node)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        return self.visit_ListComp(node)

    def visit_SetComp(self, node: ast.SetComp) -> Any:
        return self._rewritten(idioms.consume(node, "set"), node)

    def visit_DictComp(self, node: ast.DictComp) -> Any:
        return self._rewritten(call("jit.dict_of_pairs", idioms.consume(node, "list")), node)

    def visit_Dict(self, node: ast.Dict) -> Any:
        if not node.keys or None in node.keys:
            raise NotCompilable("a dict must be written with its keys, as in {1: 0, -1: 0}")
        keys, values = (ast.List(list[Any](each), ast.Load()) for each in (node.keys, node.values))
        return self._rewritten(call("jit.dict_of", keys, values), node)

    # Statements

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Constant():
                return []
            case ast.Call(ast.Name("print")) if node not in self._scope.body:
                return self.visit_Raise(node)
            case ast.Call(ast.Attribute(items, "sort"), [], options) if options:
                ranked = ast.Call(ast.Name("builtins.sorted", ast.Load()), [items], options)
                new = statements("ITEMS[:] = RANKED", ITEMS=items, RANKED=ranked)
                return self._rewritten(new[0], node)
        return self.generic_visit(node)

    def visit_Raise(self, node: ast.stmt) -> Any:
        return statements("raise GiveUp", GiveUp=ast.Name("builtins.RuntimeError", ast.Load()))

    def visit_Assert(self, node: ast.Assert) -> Any:
        return ast.If(self._test(node.test), [ast.Pass()], self.visit_Raise(node))

    def visit_Return(self, node: ast.Return) -> Any:
        return ast.Return(node.value and self._result(node.value))

    def visit_If(self, node: ast.If) -> Any:
        if (known := self._known_truth(node.test)) is not None:
            return self.block(node.body if known else node.orelse)
        return ast.If(self._test(node.test), self.block(node.body), self.block(node.orelse))

    def visit_While(self, node: ast.While) -> Any:
        body = [*statements("jit.check_progress()"), *self.block(node.body)]
        return ast.While(self._test(node.test), body, self.block(node.orelse))

    def visit_For(self, node: ast.For) -> Any:
        target, items = self.visit(node.target), self._items(node.iter)
        if (
            isinstance(items, ast.Tuple)
            and len(items.elts) <= 4
            and idioms.is_worth_unrolling(node)
        ):
            rounds = (
                [ast.Assign([deepcopy(target)], item), *self.block(deepcopy(node.body))]
                for item in items.elts
            )
            return [statement for each in rounds for statement in each]
        return ast.For(target, items, self.block(node.body), self.block(node.orelse), None)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        if node.decorator_list or self._scope.writes[node.name] > 1:
            raise NotCompilable("an inner function takes no decorator, and needs a name of its own")
        self._scope.statics[node.name] = Closure(node, self._scope)
        return []

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return self._rewritten(ast.Assign([node.target], node.value), node) if node.value else []

    def visit_Assign(self, node: ast.Assign) -> Any:
        scope = self._scope
        match node.targets:
            case [ast.Name(name)] if scope.writes[name] == 1 and node in scope.body:
                found = scope.static(node.value)
                if not found and scope.is_only_read(name):
                    found = scope.table(node.value)
                if isinstance(found, Closure) or (found and not isinstance(found.value, SCALARS)):
                    scope.statics[name] = found
                    return []
        match node:
            case ast.Assign([ast.Name(name) as target], ast.BinOp(ast.Name(left), ast.Add(), more)):
                if name == left and scope.starts_empty(target):  # Only `extend` gives it a type.
                    items, added = scope.variable(name), self._temporary()
                    text = f"{added} = 0; {items}.extend({added}[:0]); {items} = {items} + {added}"
                    steps = statements(text)
                    steps[0].value = self.visit(more)
                    return steps
        original = deepcopy(node.value)
        value, stores = self.visit(node.value), list[Any]()
        value = self._widened(node.targets[0], original, value)
        if not any(
            isinstance(each, ast.Subscript) for one in node.targets for each in ast.walk(one)
        ):
            return ast.Assign([self.visit(target) for target in node.targets], value)
        return [ast.Assign([self._deferred(each, stores) for each in node.targets], value), *stores]

    def _widened(self, target: Any, original: Any, value: Any) -> Any:
        """Mark a new list or dict, which gets floats if one is later stored in it."""
        if all(isinstance(each, ast.Tuple) for each in (target, original, value)):
            parts = zip(target.elts, original.elts, value.elts, strict=False)
            value.elts[: len(target.elts)] = [self._widened(*each) for each in parts]
        elif isinstance(target, ast.Name) and _is_new_container(original):
            return call(f"widen.{self._scope.variable(target.id)}", value)
        return value

    def _deferred(self, target: Any, stores: list[Any]) -> Any:
        """A temporary in the place of a target. The statements that store it go to `stores`."""
        if isinstance(target, ast.Tuple | ast.List):
            return ast.Tuple([self._deferred(each, stores) for each in target.elts], ast.Store())
        name = self._temporary()
        value = ast.Name(name, ast.Load())
        if isinstance(target, ast.Subscript):
            stores += self._stored(target, value)
        else:
            stores.append(ast.Assign([self.visit(target)], value))
        return ast.Name(name, ast.Store())

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if isinstance(node.target, ast.Subscript):
            return self._stored(node.target, self.visit(node.value), node.op)
        if isinstance(node.op, ast.Add) and self._scope.starts_empty(node.target):
            items = ast.Name(
                getattr(node.target, "id", ""), ast.Load()
            )  # Only `extend` gives it a type.
            return self._rewritten(statements("A.extend(B)", A=items, B=node.value)[0], node)
        return self.generic_visit(node)

    def _stored(self, target: ast.Subscript, value: Any, operation: Any = None) -> list[Any]:
        """`items[index] = value`, checked not to change a captured table or to drop a fraction."""
        self._refuse_if_captured(target.value)
        if isinstance(target.value, ast.Attribute) and target.value.attr == "flat":
            target.value = expression("ITEMS.reshape(-1)", ITEMS=target.value.value)
        items, index, root = self._temporary(), self._temporary(), target.value
        while isinstance(root, ast.Subscript):
            root = root.value
        if operation:
            value = ast.BinOp(expression(f"{items}[{index}]"), operation, value)
        fit = ast.Name(f"fit.{self._scope.variable(getattr(root, 'id', ''))}", ast.Load())
        steps = statements(f"{items} = 0; {index} = 0; {items}[{index}] = 0")
        steps[0].value, steps[1].value = self.visit(target.value), self._index(target.slice)
        steps[2].value = ast.Call(fit, [expression(items), value], [])
        return steps

    def _refuse_if_captured(self, items: Any) -> None:
        if isinstance(found := self._scope.static(items), Capture):
            raise NotCompilable(f"compiled code can't change {found.name}; change a copy of it")
        if isinstance(items, ast.Subscript):
            self._refuse_if_captured(items.value)

    def _temporary(self) -> str:
        self._temporaries += 1
        return f"_temporary{self._temporaries}"

    # Calls

    def visit_Call(self, node: ast.Call) -> Any:
        callee = self._scope.static(node.func)
        if isinstance(node.func, ast.Name) and "." in node.func.id:
            return self._library_call(node.func.id, node)
        if callee is None:
            return self._method_call(node)
        if isinstance(callee, Capture) and (name := _library_name(callee.value)):
            return self._library_call(name, node)
        return self._own_call(callee, node, "value")

    def _method_call(self, node: ast.Call) -> Any:
        if not isinstance(node.func, ast.Attribute):
            raise NotCompilable("a function that is picked at run time does not compile; use `if`")
        receiver, method = node.func.value, node.func.attr
        if method in _NUMPY_METHODS or method == "tolist":
            name = "jit.tolist" if method == "tolist" else f"numpy.{method}"
            return self._library_call(
                name, ast.Call(node.func, [receiver, *node.args], node.keywords)
            )
        if method in _CHANGING_METHODS | _GROWING_METHODS:
            self._refuse_if_captured(receiver)
        if method == "join":
            raise NotCompilable(_REFUSED[ast.JoinedStr])
        items = self._read_only(receiver) if method == "get" else self.visit(receiver)
        items = call("jit.own", items) if method in _CHANGING_METHODS else items
        return self._with_arguments(ast.Attribute(items, method, ast.Load()), node)

    def _library_call(self, name: str, node: ast.Call) -> Any:
        if (other := idioms.rewrite_call(name, node)) is not None:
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
        def argument(value: Any) -> Any:
            is_dtype = isinstance(value, ast.Constant) and value.value in np.sctypeDict
            if is_dtype and isinstance(value.value, str) and len(value.value) > 2:
                return ast.Name(f"numpy.{np.dtype(value.value).type.__name__}", ast.Load())
            return self.visit(value)

        options = [ast.keyword(each.arg, argument(each.value)) for each in node.keywords]
        return ast.Call(callee, list(map(argument, node.args)), options)

    def _own_call(self, callee: Static, node: ast.Call, need: Need) -> ast.Call:
        given: list[Any] = list(node.args)
        while isinstance(callee, Capture) and not isinstance(callee.value, FunctionType):
            if isinstance(callee.value, MethodType):
                given.insert(0, self._outside.attribute(callee, "__self__"))
            callee = self._unwrapped(callee)
        if isinstance(callee, Capture) and _is_foreign(callee.value):
            raise NotCompilable(_foreign(callee))
        statics, arguments = dict[str, Static](), []
        for name, value in self._bound(callee, given, node.keywords).items():
            found = self._scope.static(value) if isinstance(value, ast.AST) else value
            if isinstance(found, Closure) or (found and not _is_passed(found.value)):
                statics[name] = found
            else:
                arguments.append(self._embedded(found) if found else self.visit(value))
        function = self._translation.copy(callee, statics, need)
        self._function.calls.append((function, result := call(function.name, *arguments)))
        return result

    def _unwrapped(self, callee: Capture) -> Capture:
        """The function behind a method, a cache or Numba's own decorator."""
        if isinstance(callee.value, MethodType):
            return self._outside.follow(callee, Step(getattr, "__func__"), callee.name)
        if isinstance(callee.value, _lru_cache_wrapper) or hasattr(callee.value, "py_func"):
            return self._outside.follow(callee, Step(getattr, "__wrapped__"), callee.name)
        raise NotCompilable(_foreign(callee))

    def _bound(
        self, callee: Static, given: list[Any], options: list[ast.keyword]
    ) -> dict[str, Any]:
        """Each parameter's argument or default: a tree, or something captured."""
        if isinstance(callee, Closure):
            declared = callee.definition.args
        else:
            declared = definition_of(callee.value.__code__).args
        names = _parameters(declared)
        positional = names[: len(names) - len(declared.kwonlyargs)]
        defaults: dict[str, Any] = dict(
            zip(positional[::-1], declared.defaults[::-1], strict=False)
        )
        defaults |= {
            n: d for n, d in zip(names[len(positional) :], declared.kw_defaults, strict=True) if d
        }
        named = {each.arg: each.value for each in options}
        open_places = len([name for name in positional if name not in defaults | named])
        bound = dict(zip(positional, given := _spread(given, open_places), strict=False))
        if len(given) > len(positional) or named.keys() - (set(names) - bound.keys()):
            raise NotCompilable("the arguments do not fit the function's parameters")
        for name in names:
            if name in bound or name in named:
                continue
            if name not in defaults:
                raise NotCompilable(f"the call gives no {name}")
            if isinstance(callee, Closure):
                bound[name] = self._outside.literal(self._default(callee, defaults[name]))
            else:
                bound[name] = self._outside.follow(callee, Step(default_of, name), name, True)
        return {name: (bound | named)[name] for name in names}

    def _default(self, callee: Closure, node: Any) -> Any:
        try:
            return callee.scope.constant(node)
        except ValueError:
            raise NotCompilable("an inner function's default must be a constant") from None


def _spread(given: list[Any], places: int) -> list[Any]:
    """Arguments with `*items` written out, as many as fill the places."""
    count = places - len(given) + 1
    return [
        item
        for each in given
        for item in (
            [
                expression(f"jit.exactly(ITEMS, {count})[{at}]", ITEMS=each.value)
                for at in range(count)
            ]
            if isinstance(each, ast.Starred)
            else [each]
        )
    ]


def _is_passed(value: Any) -> bool:
    """Whether a captured argument is passed at run time, and not built into the function's copy."""
    return is_data(value) and not isinstance(value, dict) and not hasattr(value, "_fields")


def _is_small_tuple(value: Any) -> bool:
    """Whether it is a short tuple of numbers or of such tuples, all of one type."""
    if not isinstance(value, tuple) or not 0 < len(value) <= _MOST_UNROLLED:
        return False
    rows = [item if isinstance(item, tuple) and 0 < len(item) <= 3 else (item,) for item in value]
    is_plain = all(isinstance(item, SCALARS) for row in rows for item in row)
    return is_plain and len(set(map(kind_or_none, value))) == 1


def _is_new_container(node: Any) -> bool:
    return isinstance(node, ast.Dict | ast.DictComp | ast.ListComp) or any(
        isinstance(each, ast.List) and each.elts for each in (node, getattr(node, "left", None))
    )


def _is_foreign(function: Any) -> bool:
    library = library_of(function)
    is_standard = library in sys.stdlib_module_names and library != "__main__"
    return is_standard or library in ("numpy", "scipy", "pandas", "sklearn", "torch")


def _foreign(callee: Capture) -> str:
    return f"{callee.name} does not compile; use plain functions, `math` and NumPy's basics"
