"""Rewrites expressions other than calls. `self.depth` becomes a read of a slot in memory."""

import ast
from copy import deepcopy
from typing import Any

import numpy as np

from arena.kernel.jit import idioms
from arena.kernel.jit.captures import Capture, Step, fields_in, kind_or_none
from arena.kernel.jit.idioms import call
from arena.kernel.jit.rewriting.functions import Function, FunctionTable
from arena.kernel.jit.scopes import Closure, Static
from arena.kernel.jit.source import NotCompilable
from arena.kernel.jit.trees import located
from arena.kernel.jit.values import SCALARS, is_data, is_rectangle, kind_of, text_number

_MOST_UNROLLED = 8
_DTYPES = {int: "int64", float: "float64", bool: "bool_"}
REFUSED: dict[Any, str] = {
    ast.TryStar: "`except*` does not compile; use `except`",
    ast.Global: "compiled code can't change a global; use a local variable",
    ast.Nonlocal: "`nonlocal` does not compile; return the value",
    ast.With: "`with` does not compile; leave it out",
    ast.ClassDef: "a class does not compile; use tuples",
    ast.JoinedStr: "strings can only be compared; use numbers, or lists of them",
    ast.Yield: "`yield` compiles only as a statement",
    ast.Match: "`match` compiles only with values, `|` and `_`; use `if` and `elif`",
}


class Expressions(ast.NodeTransformer):
    """Rewrites the expressions of one function."""

    def __init__(self, table: FunctionTable, function: Function) -> None:
        self._table, self._function = table, function
        self._scope, self._environment = function.scope, table.environment
        self._temporaries = 0

    def visit(self, node: Any) -> Any:
        try:
            if type(node) in REFUSED:
                raise NotCompilable(REFUSED[type(node)])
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

    def _temporary(self) -> str:
        self._temporaries += 1
        return f"_temporary{self._temporaries}"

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
        self._table.with_fields[static.number] = static
        if static.is_constant and (isinstance(value, SCALARS) or _is_small_tuple(value)):
            return self._literal(self._scope.fixed(static))
        self._environment.captures.slots[static.number] = kind_or_none(value)
        kind_of(value)
        return ast.Constant(None) if value is None else call(f"slot.{static.number}")

    def _literal(self, value: Any) -> Any:
        if isinstance(value, tuple | list | set | frozenset):
            return ast.Tuple([self._literal(item) for item in value], ast.Load())
        if isinstance(value, str):
            return call("jit.text", ast.Constant(text_number(value)))
        plain = {"bool": bool, "int": int, "float": float}.get(kind_of(value)[0])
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
                self._table.with_fields[found.number] = found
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
            way_out = "use a local variable"
            if hasattr(getattr(self._scope.static(node.value), "value", None), "counter_rows"):
                way_out += ", or a counter row of the board (counter_rows) for what must last"
            raise NotCompilable(f"compiled code can't set {ast.unparse(node)}; {way_out}")
        if node.attr == "flat":  # Numba does not check an index into that.
            return call("jit.flat", self.visit(node.value))
        self.generic_visit(node)
        if (place := self._place_of_field(node.attr)) is None:
            return node
        return ast.Subscript(call("jit.with_fields", node.value), ast.Constant(place), ast.Load())

    def _place_of_field(self, name: str) -> int | None:
        """A namedtuple is compiled as a plain tuple, so its field becomes an index."""
        places = set()
        for source in self._table.with_fields.values() if not hasattr(np.ndarray, name) else ():
            if name in dict(fields_in(source.value)):
                fields = self._scope.fixed(
                    self._environment.follow(source, Step(fields_in, None), name)
                )
                places |= {at for own, at in fields if own == name}
        if len(places) > 1:
            raise NotCompilable(f"two namedtuples have {name} in different places; rename one")
        return places.pop() if places else None

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        if isinstance(row := node.value, ast.Subscript):
            is_cell = not any(isinstance(i, ast.Slice | ast.Tuple) for i in (row.slice, node.slice))
            if is_cell and (table := self._rectangle(row.value)):
                cell = ast.Tuple([row.slice, node.slice], ast.Load())
                return ast.Subscript(table, self._index(cell), node.ctx)
        if self._scope.is_tested(node.value):  # It may be None.
            items = call("jit.present", self.visit(node.value))
        else:
            items = self._read_only(node.value)
        return ast.Subscript(items, self._index(node.slice), node.ctx)

    def _rectangle(self, node: Any) -> ast.Name | None:
        """A constant list of equal rows of numbers, as an array whose items the optimiser knows."""
        found, tables = self._scope.static(node), self._table.tables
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
        may_be_none = isinstance(node, ast.Name) and not self._scope.is_loop_variable(node.id)
        index = self.visit(node)
        needs_help = is_mask or may_be_none or isinstance(node, ast.Call | ast.Compare)
        is_plain = isinstance(index, ast.Constant) or self._function.is_the_arenas
        return call("jit.index", index) if needs_help and not is_plain else index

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

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        """Numba fails on `found or 0` where `found` may be None."""
        *operands, result = map(self.visit, node.values)
        for operand in reversed(operands):
            callee = ast.unparse(operand.func) if isinstance(operand, ast.Call) else ""
            if isinstance(operand, ast.Name):
                tested: ast.expr = operand
                value = ast.Name(operand.id, ast.Load())
            elif callee.startswith("function.") or callee.endswith(".get"):
                value = ast.Name(self._temporary(), ast.Load())
                tested = ast.NamedExpr(ast.Name(value.id, ast.Store()), operand)
            else:
                result = ast.BoolOp(node.op, [operand, result])
                continue
            is_or = isinstance(node.op, ast.Or)
            results = (call("jit.present", value), result) if is_or else (result, value)
            result = ast.IfExp(call("jit.truth", tested), *results)
        return result

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        self.generic_visit(node)
        match node:
            case ast.BinOp(
                ast.Constant(int(base)), ast.Pow(), ast.UnaryOp(ast.USub(), ast.Constant())
            ):
                node.left = ast.Constant(float(base))  # `10 ** -3` is a float.
        return node

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        if (known := self._known_truth(node.test)) is not None:
            return self.visit(node.body if known else node.orelse)
        return ast.IfExp(self._test(node.test), self._result(node.body), self._result(node.orelse))

    def _test(self, node: Any) -> Any:
        """An expression whose truth is all that counts. Numba fails on one that may be None."""
        if isinstance(node, ast.BoolOp):
            return ast.BoolOp(node.op, [self._test(each) for each in node.values])
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return ast.UnaryOp(node.op, self._test(node.operand))
        may_be_none = isinstance(node, ast.Name | ast.Call)
        return call("jit.truth", self.visit(node)) if may_be_none else self.visit(node)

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

    def visit_ListComp(self, node: ast.ListComp) -> Any:
        return self._rewritten(idioms.consume(node, "list"), node)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        return self._rewritten(idioms.consume(node, "lazy"), node)

    def visit_Set(self, node: ast.Set) -> Any:
        """Numba would make a constant part of the set's type."""
        return call("builtins.set", ast.List(list(map(self.visit, node.elts)), ast.Load()))

    def visit_SetComp(self, node: ast.SetComp) -> Any:
        return self._rewritten(idioms.consume(node, "set"), node)

    def visit_DictComp(self, node: ast.DictComp) -> Any:
        return self._rewritten(call("jit.dict_of_pairs", idioms.consume(node, "list")), node)

    def visit_Dict(self, node: ast.Dict) -> Any:
        if not node.keys:
            return call("jit.new_dict", ast.Constant(0))
        if None in node.keys:
            raise NotCompilable("a dict must be written with its keys, as in {1: 0, -1: 0}")
        keys, values = (ast.List(list[Any](each), ast.Load()) for each in (node.keys, node.values))
        return self._rewritten(call("jit.dict_of", keys, values), node)


def _is_small_tuple(value: Any) -> bool:
    """Whether it is a short tuple of numbers or of such tuples, all of one type."""
    if not isinstance(value, tuple) or not 0 < len(value) <= _MOST_UNROLLED:
        return False
    rows = [item if isinstance(item, tuple) and 0 < len(item) <= 3 else (item,) for item in value]
    is_plain = all(isinstance(item, SCALARS) for row in rows for item in row)
    return is_plain and len(set(map(kind_or_none, value))) == 1
