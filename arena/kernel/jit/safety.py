"""Checks that Python makes and Numba leaves out. Each makes the compiled code give up."""

import ast
from typing import Any

from arena.kernel.jit.idioms import call, statements
from arena.kernel.jit.trees import assigned_in, located, replaced, rewrite, walk

_CHECKED = {ast.Mult: "times", ast.Pow: "power", ast.LShift: "shifted", ast.RShift: "unshifted"}


def check_arithmetic(node: Any) -> Any:
    """Python's integers never overflow. The target itself checks sums."""
    match node:
        case ast.BinOp(left, ast.MatMult(), right):
            return located(call("jit.matrix_product", left, right), node)
        case ast.BinOp(left, ast.Pow(), ast.Constant(int(2))):
            return located(call("jit.squared", left), node)
        case ast.BinOp(left, operation, right) if type(operation) in _CHECKED:
            return located(call(f"jit.{_CHECKED[type(operation)]}", left, right), node)
        case ast.AugAssign(ast.Name(name), operation, right) if type(operation) in _CHECKED:
            total = ast.Name(name, ast.Load())
            value = call(f"jit.{_CHECKED[type(operation)]}_in_place", total, right)
            return located(ast.Assign([node.target], value), node)
    return node


def check_assigned(definition: ast.FunctionDef) -> None:
    """Numba reads an unassigned variable as 0, so give a flag to each that may be read too soon."""
    flow = _Flow(assigned_in(definition))
    flow.block(definition.body, {each.arg for each in definition.args.args})
    doubted = {node.id for node in flow.doubtful}

    def flags(node: ast.AST, value: bool) -> list[Any]:
        names = sorted(assigned_in(node) & doubted)
        return statements("\n".join(f"_has_{name} = {value}" for name in names))

    def flagged(node: ast.stmt) -> list[Any] | None:
        if isinstance(node, ast.For):
            node.body[:0] = [located(each, node) for each in flags(node.target, True)]
        return [node, *flags(node, True)] if isinstance(node, ast.Assign) else None

    def checked(node: Any) -> Any:
        if node in flow.doubtful:
            flag = ast.Name(f"_has_{node.id}", ast.Load())
            return located(call("jit.assigned", flag, node), node)
        match node:
            case ast.AugAssign(ast.Call(_, [has_value, ast.Name() as total]), operation, term):
                value = call("jit.assigned", has_value, term)
                return located(ast.AugAssign(total, operation, value), node)
        return node

    if doubted:
        start = flags(definition, False)
        definition.body = [*start, *replaced(rewrite(definition, checked).body, flagged)]


def _is_stored(node: ast.Name) -> bool:
    return isinstance(node.ctx, ast.Store)


class _Flow:
    """Definite assignment: finds the reads of a variable that some path reaches without a write."""

    def __init__(self, variables: set[str]) -> None:
        self._variables = variables
        self.doubtful: set[ast.Name] = set()

    def block(self, body: list[ast.stmt], known: set[str]) -> set[str]:
        """The variables that surely have a value after a block."""
        for node in body:
            known = self._statement(node, known)
        return known

    def _statement(self, node: ast.stmt, known: set[str]) -> set[str]:
        match node:
            case ast.If(test, body, orelse):
                known = self._read(test, known)
                return self.block(body, known) & self.block(orelse, known)
            case ast.While(test, body, orelse):
                known = self._read(test, known)
                self.block(body, known)
                self.block(orelse, known)
                return known
            case ast.For(target, items, body, orelse):
                known = self._read(items, known)
                self.block(body, self._read(target, known))
                self.block(orelse, known)
                return known
            case ast.Try(body, [handler], orelse):
                return self.block(body + orelse, known) & self.block(handler.body, known)
            case ast.AugAssign(ast.Name(name) as target) if name not in known:
                self.doubtful.add(target)
        known = self._read(node, known)
        leaves = isinstance(node, ast.Return | ast.Raise | ast.Break | ast.Continue)
        return known | self._variables if leaves else known

    def _read(self, tree: ast.AST, known: set[str]) -> set[str]:
        nodes = walk(tree)
        named = {each.target.id for each in nodes if isinstance(each, ast.NamedExpr)}
        names = [node for node in nodes if isinstance(node, ast.Name)]
        unknown = self._variables - known - named
        self.doubtful |= {node for node in names if node.id in unknown and not _is_stored(node)}
        return known | {node.id for node in names if _is_stored(node)}
