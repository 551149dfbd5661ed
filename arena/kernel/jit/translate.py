"""Rewrites methods, and all that they call, as functions in the subset that Numba compiles."""

import ast
from typing import Any

from arena.kernel.jit.booleans import NumpyValues
from arena.kernel.jit.generators import Generators
from arena.kernel.jit.idioms import statements
from arena.kernel.jit.rewriting.functions import HOST, Function, FunctionTable
from arena.kernel.jit.rewriting.statements import Statements
from arena.kernel.jit.safety import check_arithmetic, check_assigned
from arena.kernel.jit.source import NotCompilable
from arena.kernel.jit.trees import children, rewrite


class Translation(FunctionTable):
    """An owner's methods, with the checks that Python makes."""

    def __init__(self, owner: Any) -> None:
        super().__init__(owner)
        self.entries: dict[str, Function] = {}

    def rewritten(self, function: Function, body: list[Any]) -> list[Any]:
        return Statements(self, function).block(body)

    def add_entries(self, names: list[str]) -> None:
        for name in names:
            method = self.environment.attribute(self.environment.owner, name)
            function = self.environment.attribute(method, "__func__")
            receiver = function.value.__code__.co_varnames[0]
            self.entries[name] = self.copy(function, {receiver: self.environment.owner}, "value")
        self._pass_borrowed_variables()
        Generators(self.functions).keep_lazy()
        from_numpy = NumpyValues({each.name: each.tree for each in self.functions})
        for each in self.functions:
            check_assigned(each.tree)
            if not each.is_the_arenas:
                rewrite(rewrite(each.tree, from_numpy.guard_sum), check_arithmetic)
            if each.is_recursive:
                each.tree.body[:0] = statements("jit.check_depth()")
            _on_single_lines(each.tree, each.tree.lineno)

    def blame(self, problem: NotCompilable) -> NotCompilable:
        """Place a problem at the first function that is not the arena's, unless it is in one."""
        own = [each for each in self.functions if not each.is_the_arenas]
        if own and (not problem.file or problem.file.startswith(HOST)):
            code = own[0].scope.function.value.__code__
            problem.file, problem.line = code.co_filename, code.co_firstlineno
        return problem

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


def _on_single_lines(node: Any, line: int) -> None:
    if "lineno" in node._attributes:
        line = node.lineno = node.end_lineno = getattr(node, "lineno", line)
        node.col_offset = node.end_col_offset = 0
    for child in children(node):
        _on_single_lines(child, line)
