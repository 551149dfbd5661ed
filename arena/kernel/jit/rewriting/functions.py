"""The table of the functions that are rewritten for Numba.

Objects and functions exist only while code is translated. So a function gets a copy of its own for
each object or function that is passed to it.
"""

import ast
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import MethodType
from typing import Any

from arena.kernel.jit import idioms
from arena.kernel.jit.captures import Capture
from arena.kernel.jit.idioms import Need
from arena.kernel.jit.rewriting.arguments import parameter_names
from arena.kernel.jit.scopes import Closure, Environment, Scope, Static
from arena.kernel.jit.source import NotCompilable, definition_of
from arena.kernel.jit.trees import copy_of, located

HOST = str(Path(__file__).parents[2])
_MAX_FUNCTIONS = 400


@dataclass(eq=False)
class Function:
    """A function for Numba."""

    name: str
    file: str
    scope: Scope
    tree: Any = None
    """None while it is being translated."""
    is_recursive: bool = False
    is_inlined: bool = False
    """Whether LLVM must write it out at each call."""
    calls: list[tuple["Function", ast.Call]] = field(default_factory=list)
    borrowed: set[str] = field(default_factory=set)
    """The variables of outer scopes that it reads, which its callers pass."""

    @property
    def is_the_arenas(self) -> bool:
        return self.file.startswith(HOST)


class FunctionTable(ABC):
    """The functions that an owner's methods need, and what those read from outside."""

    def __init__(self, owner: Any) -> None:
        self.environment = Environment(owner)
        self.functions: list[Function] = []
        self.tables: list[Any] = []
        """The rectangular tables of constants that are built into the code."""
        self.has_fixed_shape = getattr(owner, "SHAPE", None) is not None
        """Whether the board's shape is built into the code, as the owner's `SHAPE`."""
        self.with_fields: dict[int, Capture] = {}
        """The tables and classes met so far, from which a namedtuple may have come."""
        self._copies: dict[Any, Function] = {}

    @abstractmethod
    def rewritten(self, function: Function, body: list[Any]) -> list[Any]:
        """The function's body for Numba."""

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
            tree, parent = copy_of(callee.definition), callee.scope
            outermost = parent.function
        else:
            tree, outermost, parent = definition_of(callee.value.__code__), callee, None
        body = [located(ast.Return(tree.body), tree)] if isinstance(tree, ast.Lambda) else tree.body
        number, names = len(self.functions), parameter_names(tree.args)
        body = idioms.loop_instead(idioms.collect_yields(idioms.if_instead(body)), names)
        if need != "value":
            body = idioms.return_lists(body)
        if need in ("length", "any"):
            body = idioms.count_instead(body, need)
        statics = {  # A message calls each by its parameter's name, as the author does.
            name: replace(own, name=name) if isinstance(own, Capture) else own
            for name, own in statics.items()
        }
        scope = Scope(
            self.environment, outermost, parent, f"__{number}", names, body, dict(statics)
        )
        function = Function(f"function.{number}", outermost.value.__code__.co_filename, scope)
        function.is_inlined = isinstance(callee, Closure) and callee.is_inlined
        self.functions.append(function)
        self._copies[key] = function
        if changed := [name for name in statics if scope.writes[name] > 1]:
            problem = NotCompilable(f"{changed[0]} is given another value; use a new name")
            raise problem.at(function.file, tree.lineno)
        variables = [scope.variable(name) for name in names if name not in statics]
        body = self.rewritten(function, body)
        function.tree = located(idioms.function(variables, body), tree)
        return function


def _identity(static: Static) -> Any:
    if isinstance(static, Closure):
        return static.definition, static.scope
    value = static.value
    return (id(value.__func__), id(value.__self__)) if isinstance(value, MethodType) else id(value)
