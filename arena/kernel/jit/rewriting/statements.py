"""Rewrites statements: branches, loops and assignments."""

import ast
from typing import Any

from arena.kernel.jit import idioms
from arena.kernel.jit.captures import Capture, Step, imported
from arena.kernel.jit.idioms import call, expression, statements
from arena.kernel.jit.rewriting.calls import Calls
from arena.kernel.jit.scopes import Closure
from arena.kernel.jit.source import NotCompilable
from arena.kernel.jit.trees import copy_of, located, names_in, walk
from arena.kernel.jit.values import SCALARS
from arena.kernel.primitives import CATCHABLE

_MOST_COPIES = 4
"""The body of a loop is written out at most so many times."""


class Statements(Calls):
    """Rewrites the body of one function."""

    def block(self, body: list[Any]) -> list[Any]:
        results = [self.visit(node) for node in body]
        flat = [node for each in results for node in (each if isinstance(each, list) else [each])]
        return flat or [ast.Pass()]

    def _else(self, node: ast.If | ast.While | ast.For | ast.Try) -> list[Any]:
        return self.block(node.orelse) if node.orelse else []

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

    def visit_Import(self, node: ast.Import) -> Any:
        for each in node.names:
            module = each.name if each.asname else each.name.partition(".")[0]
            self._import(each.asname or module, module, None)
        return []

    def visit_ImportFrom(self, node: ast.ImportFrom) -> Any:
        if node.level or not node.module:
            raise NotCompilable("a relative import must be at the top of the file")
        for each in node.names:
            self._import(each.asname or each.name, node.module, each.name)
        return []

    def _import(self, name: str, module: str, member: str | None) -> None:
        scope, step = self._scope, Step(imported, (module, member))
        if scope.writes[name]:
            raise NotCompilable(f"{name} is given another value; use a new name")
        scope.writes[name] = 1
        scope.statics[name] = self._environment.follow(scope.function, step, name, name.isupper())

    def visit_Delete(self, node: ast.Delete) -> Any:
        match node.targets:
            case [ast.Subscript(items, index)] if not isinstance(index, ast.Slice):
                return self._rewritten(statements("A.pop(B)", A=items, B=index)[0], node)
        raise NotCompilable("`del` compiles only for one item of a list or a dict")

    def visit_Raise(self, node: ast.stmt) -> Any:
        return statements("raise GiveUp", GiveUp=ast.Name("builtins.RuntimeError", ast.Load()))

    def visit_Assert(self, node: ast.Assert) -> Any:
        return ast.If(self._test(node.test), [ast.Pass()], self.visit_Raise(node))

    def visit_Return(self, node: ast.Return) -> Any:
        return ast.Return(node.value and self._result(node.value))

    def visit_If(self, node: ast.If) -> Any:
        if (known := self._known_truth(node.test)) is not None:
            return self.block(node.body if known else node.orelse)
        return ast.If(self._test(node.test), self.block(node.body), self._else(node))

    def visit_While(self, node: ast.While) -> Any:
        body = [*statements("jit.check_progress()"), *self.block(node.body)]
        return ast.While(self._test(node.test), body, self._else(node))

    def visit_Try(self, node: ast.Try) -> Any:
        """Any error but those that compiled code can tell apart makes it give up."""
        if node.finalbody:
            raise NotCompilable("`finally` does not compile; put its lines after the `try`")
        choice = self.visit_Raise(node)
        for handler in reversed(node.handlers):
            if handler.name in names_in(handler):
                problem = NotCompilable(f"an exception is no value here; leave {handler.name} out")
                raise problem.at(self._function.file, handler.lineno)
            caught = self._caught_by(handler.type) if handler.type else Exception
            bits = sum(issubclass(each, caught) << at for at, each in enumerate(CATCHABLE))
            test = call("jit.has_caught", ast.Constant(bits))
            choice = [ast.If(test, self.block(handler.body), choice)]
        handlers = [ast.ExceptHandler(None, None, choice)]
        return ast.Try(self.block(node.body), handlers, self._else(node), [])

    def _caught_by(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Tuple):
            return tuple(map(self._caught_by, node.elts))
        found = self._scope.static(node)
        if not (isinstance(found, Capture) and isinstance(found.value, type)):
            raise NotCompilable("`except` takes the names of errors, as in `except IndexError:`")
        return found.value

    def visit_For(self, node: ast.For) -> Any:
        target, items = self.visit(node.target), self._items(node.iter)
        is_short = isinstance(items, ast.Tuple) and len(items.elts) <= _MOST_COPIES
        if is_short and idioms.is_worth_unrolling(node):
            self._share_expression(node.body)
            rounds = (
                [ast.Assign([copy_of(target)], item), *self.block(copy_of(node.body))]
                for item in items.elts
            )
            return [statement for each in rounds for statement in each]
        if isinstance(items, ast.List) and len(items.elts) > 1:  # Python would loop over a tuple.
            items = call("jit.alike", ast.Tuple(items.elts, ast.Load()))
        return ast.For(target, items, self.block(node.body), self._else(node), None)

    def _share_expression(self, body: list[Any]) -> None:
        """Make the bulk of a body an inner function, so that Numba compiles it once for all the
        copies of the body. LLVM writes it out in each if the board's shape is fixed, since most
        tests of the edges then fold away.
        """
        name = self._temporary()
        match body:
            case [ast.If(shared) as parent]:
                parent.test = located(call(name), shared)
            case [ast.AugAssign(value=shared) | ast.Assign(value=ast.BinOp() as shared) as parent]:
                parent.value = located(call(name), shared)
            case _:
                return
        inner = located(idioms.function([], [ast.Return(shared)]), shared)
        self._scope.writes[name] = 1
        self._scope.statics[name] = Closure(
            inner, self._scope, is_inlined=self._table.has_fixed_shape
        )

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
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if _is_long(targets, values):
                names = [self._temporary() for _ in targets]
                steps = statements("; ".join(f"{name} = 0" for name in names))
                for step, own, part in zip(steps, targets, values, strict=True):
                    step.value = self._widened(own, copy_of(part), self.visit(part))
                pairs = zip(targets, names, strict=True)
                return steps + [
                    ast.Assign([self.visit(one)], expression(two)) for one, two in pairs
                ]
        original = copy_of(node.value)
        value, stores = self.visit(node.value), list[Any]()
        value = self._widened(node.targets[0], original, value)
        if isinstance(node.targets[0], ast.Subscript) and len(node.targets) == 1:
            return self._stored(node.targets[0], value)
        if not any(isinstance(each, ast.Subscript) for each in walk(*node.targets)):
            return ast.Assign([self.visit(target) for target in node.targets], value)
        return [ast.Assign([self._deferred(each, stores) for each in node.targets], value), *stores]

    def _widened(self, target: Any, original: Any, value: Any) -> Any:
        """Mark a new list or dict, which gets floats if one is later stored in it."""
        if all(isinstance(each, ast.Tuple) for each in (target, original, value)):
            parts = zip(target.elts, original.elts, value.elts, strict=False)
            value.elts[: len(target.elts)] = [self._widened(*each) for each in parts]
        elif isinstance(target, ast.Name):
            widen = f"widen.{self._scope.variable(target.id)}"
            match value:
                case ast.Call(ast.Name(name), [zero]) if name.startswith("jit.new_"):
                    return call(name, call(widen, zero))
            if _is_new_container(original):
                return call(widen, value)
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
            # Only `extend` gives an empty list its type.
            items = ast.Name(getattr(node.target, "id", ""), ast.Load())
            return self._rewritten(statements("A.extend(B)", A=items, B=node.value)[0], node)
        match node:
            case ast.AugAssign(ast.Name(name), ast.BitOr(), ast.Set(added)):
                # Only `add` gives an empty set its type.
                template = f"for _item_ in ADDED: {name}.add(_item_)"
                (loop,) = statements(template, ADDED=ast.List(added, ast.Load()))
                self._scope.writes["_item_"] += 1
                return self._rewritten(loop, node)
        return self.generic_visit(node)

    def _stored(self, target: ast.Subscript, value: Any, operation: Any = None) -> list[Any]:
        """`items[index] = value`, checked not to change a captured table or to drop a fraction."""
        self._refuse_if_captured(target.value)
        if isinstance(target.value, ast.Attribute) and target.value.attr == "flat":
            target.value = expression("ITEMS.reshape(-1)", ITEMS=target.value.value)
        root, steps = target.value, list[Any]()
        while isinstance(root, ast.Subscript):
            root = root.value
        fit = f"fit.{self._scope.variable(getattr(root, 'id', ''))}"
        if not operation:  # Python works out the value first.
            value = self._kept(value, steps)
        items, index = self._kept(self.visit(target.value), steps), self._index(target.slice)
        if operation:
            index = self._kept(index, steps)
            old = ast.Subscript(copy_of(items), copy_of(index), ast.Load())
            value = self._kept(ast.BinOp(old, operation, value), steps)
        if not self._function.is_the_arenas:
            steps.append(ast.Expr(call(fit, copy_of(items), copy_of(value))))
        return [*steps, ast.Assign([ast.Subscript(items, index, ast.Store())], value)]

    def _kept(self, value: Any, steps: list[Any]) -> Any:
        """An expression that may be read twice. The step that sets it, if any, goes to `steps`."""
        if isinstance(value, ast.Name | ast.Constant):
            return value
        steps.append(ast.Assign([ast.Name(name := self._temporary(), ast.Store())], value))
        return ast.Name(name, ast.Load())


def _is_long(targets: list[Any], values: list[Any]) -> bool:
    """Whether Python builds a tuple to set these names, which would hide an empty list's type."""
    are_names = all(isinstance(each, ast.Name) for each in targets)
    is_spread = any(isinstance(each, ast.Starred) for each in values)
    return are_names and not is_spread and len(targets) == len(values) > 3


def _is_new_container(node: Any) -> bool:
    return isinstance(node, ast.Dict | ast.DictComp | ast.ListComp) or any(
        isinstance(each, ast.List) and each.elts for each in (node, getattr(node, "left", None))
    )
