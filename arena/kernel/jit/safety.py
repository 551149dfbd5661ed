"""Checks that Python makes and Numba leaves out. Each makes the compiled code give up."""

import ast
from typing import Any

from arena.kernel.jit.idioms import call, located, replaced, statements

_CHECKED = {ast.Mult: "times", ast.Pow: "power", ast.LShift: "shifted", ast.RShift: "unshifted"}


class CheckedArithmetic(ast.NodeTransformer):
    """Python's integers never overflow. The target itself checks sums."""

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        self.generic_visit(node)
        name = "matrix_product" if isinstance(node.op, ast.MatMult) else _CHECKED.get(type(node.op))
        return located(call(f"jit.{name}", node.left, node.right), node) if name else node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        self.generic_visit(node)
        if (name := _CHECKED.get(type(node.op))) and isinstance(node.target, ast.Name):
            value = call(f"jit.{name}_in_place", ast.Name(node.target.id, ast.Load()), node.value)
            return located(ast.Assign([node.target], value), node)
        return node


def check_assigned(definition: ast.FunctionDef) -> None:
    """Numba reads an unassigned variable as 0, so give a flag to each that may be read too soon."""
    flow = _Flow(_stored_in(definition))
    flow.block(definition.body, {each.arg for each in definition.args.args})
    doubted = {node.id for node in flow.doubtful}

    def flags(node: ast.AST, value: bool) -> list[Any]:
        names = sorted(_stored_in(node) & doubted)
        return statements("\n".join(f"_has_{name} = {value}" for name in names))

    def flagged(node: ast.stmt) -> list[Any] | None:
        if isinstance(node, ast.For):
            node.body[:0] = [located(each, node) for each in flags(node.target, True)]
        return [node, *flags(node, True)] if isinstance(node, ast.Assign) else None

    class Reads(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            if node not in flow.doubtful:
                return node
            return located(
                call("jit.assigned", ast.Name(f"_has_{node.id}", ast.Load()), node), node
            )

        def visit_AugAssign(self, node: Any) -> Any:
            self.generic_visit(node)
            if not isinstance(node.target, ast.Call):
                return node
            flag, node.target = node.target.args
            return [located(ast.Expr(call("jit.assigned", flag, flag)), node), node]

    start = flags(definition, False)
    definition.body = [*start, *replaced(Reads().visit(definition).body, flagged)]


def _stored_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and _is_stored(node)}


def _is_stored(node: Any) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)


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
        named = {each.target.id for each in ast.walk(tree) if isinstance(each, ast.NamedExpr)}
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        unknown = self._variables - known - named
        self.doubtful |= {node for node in names if node.id in unknown and not _is_stored(node)}
        return known | {node.id for node in names if _is_stored(node)}
