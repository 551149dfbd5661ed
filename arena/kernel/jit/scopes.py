"""Works out, before anything runs, what a function's names refer to."""

import ast
import operator
import pickle
from collections import Counter
from dataclasses import dataclass, field, replace
from enum import Enum
from types import ModuleType
from typing import Any

import numpy as np

from arena.kernel.jit.captures import (
    MISSING,
    Capture,
    Captures,
    Step,
    cell_of,
    global_of,
    literal,
    parent_of,
)
from arena.kernel.jit.source import Definition, NotCompilable
from arena.kernel.jit.trees import copy_of, names_in, own_nodes, walk
from arena.kernel.jit.values import SCALARS, is_data

_READING_METHODS = {"count", "index", "get", "keys", "values", "items", "copy", "shape", "T"}


class Unset(NotCompilable):
    """The code reads an attribute that is not there, or not yet."""


@dataclass(eq=False)
class Closure:
    """An inner function or a lambda."""

    definition: Definition
    scope: "Scope"
    is_inlined: bool = False


Static = Capture | Closure
"""What is known before the code runs."""


class Environment:
    """Hands out one `Capture` for each thing that is read from an owner."""

    def __init__(self, owner: Any) -> None:
        self.captures = Captures()
        self.owner = Capture(owner, 0, "self", is_constant=False)
        self._known: dict[tuple[int, Step], Capture] = {}

    def follow(self, parent: Capture, step: Step, name: str, is_constant: bool = False) -> Capture:
        if (key := (id(parent.value), step)) not in self._known:
            value = step.take(parent.value)
            number = self.captures.add(parent.number, step, value)
            self._known[key] = Capture(value, number, name, is_constant)
        if self._known[key].value is MISSING:
            raise Unset(f"{name} has no value; set it before the search")
        return replace(self._known[key], name=name)

    def attribute(self, parent: Capture, name: str) -> Capture:
        is_shared = isinstance(parent.value, ModuleType | type) or parent.is_constant
        of_class = name.isupper() and name not in getattr(parent.value, "__dict__", ())
        is_library = getattr(parent.value, "__name__", None) in ("math", "numpy", "sys")
        is_constant = is_library or of_class or (is_shared and name.isupper())
        return self.follow(parent, Step(getattr, name), f"{parent.name}.{name}", is_constant)

    def literal(self, value: Any) -> Capture:
        return self.follow(self.owner, Step(literal, pickle.dumps(value)), "a table", True)


@dataclass(eq=False)
class Scope:
    """The names of one function. An inner function's scope has the outer one for its parent."""

    environment: Environment
    function: Capture
    """The outermost function, which has the globals."""
    parent: "Scope | None"
    suffix: str
    """Makes the scope's variables unique among those of all functions."""
    parameters: list[str]
    body: list[Any]
    statics: dict[str, Static] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._source = copy_of(self.body)  # Translation changes the body in place.
        self.writes = Counter(self.parameters)
        for node in own_nodes(self.body):
            if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
                self.writes[node.id] += 1
            elif isinstance(node, ast.FunctionDef):
                self.writes[node.name] += 1

    def variable(self, name: str) -> str:
        """The unique name of a variable of this scope or an outer one."""
        if name in self.writes:
            return name + self.suffix
        return self.parent.variable(name) if self.parent else name

    def static(self, node: Any) -> Static | None:
        """What an expression is, if that is known before the code runs."""
        match node:
            case ast.Name(name) if "." not in name:
                return self._look_up(name)
            case ast.Lambda() | ast.FunctionDef():
                return Closure(node, self)
            case ast.Attribute(value, name) if isinstance(base := self.static(value), Capture):
                is_field = name in getattr(base.value, "_fields", ())
                if is_field or isinstance(base.value, Enum) or not is_data(base.value):
                    return self.environment.attribute(base, self._mangled(name))
            case ast.Subscript(value, ast.Constant(str(key))):
                if isinstance(base := self.static(value), Capture):
                    step, name = Step(operator.getitem, key), f"{base.name}[{key!r}]"
                    return self.environment.follow(base, step, name, base.is_constant)
            case ast.Call(ast.Name("super"), []):
                return self._parent_class()
        return None

    def _look_up(self, name: str) -> Static | None:
        if name in self.writes:
            return self.statics.get(name)
        if self.parent:
            return self.parent._look_up(name)
        is_cell = name in self.function.value.__code__.co_freevars
        step = Step(cell_of if is_cell else global_of, name)
        return self.environment.follow(self.function, step, name, name.isupper() and not is_cell)

    def _mangled(self, name: str) -> str:
        if not name.startswith("__") or name.endswith("__"):
            return name
        cls = f".{self.function.value.__code__.co_qualname}".split(".")[-2]
        return f"_{cls.lstrip('_')}{name}"

    def _parent_class(self) -> Capture:
        if self.parent:
            return self.parent._parent_class()
        cls, instance = self._look_up("__class__"), self.statics.get(self.parameters[0])
        assert isinstance(cls, Capture) and isinstance(instance, Capture)
        return self.environment.follow(instance, Step(parent_of, cls.value), "super()")

    def table(self, node: Any) -> Capture | None:
        """A literal list, dict, set or array, which need not be built anew in each call."""
        if not isinstance(node, ast.List | ast.Tuple | ast.Dict | ast.Set | ast.Call):
            return None
        try:
            value = self.constant(node)
        except (ValueError, TypeError):
            return None
        is_table = not isinstance(value, SCALARS) and len(value) > 0
        return self.environment.literal(value) if is_table else None

    def constant(self, node: Any) -> Any:
        """The value of an expression made of literals and constants. Raises ValueError if not."""
        match node:
            case ast.Constant(value):
                return value
            case ast.UnaryOp(ast.USub(), operand):
                return -self.constant(operand)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                build = {ast.List: list, ast.Tuple: tuple, ast.Set: set}[type(node)]
                return build(map(self.constant, items))
            case ast.Dict(keys, values):
                return dict(zip(map(self.constant, keys), map(self.constant, values), strict=True))
            case ast.Call(callee, [argument], []) if isinstance(f := self.static(callee), Capture):
                if f.value is float or f.value is np.array:
                    return f.value(self.constant(argument))
        found = self.static(node)
        if isinstance(found, Capture) and found.is_constant and isinstance(found.value, SCALARS):
            return self.fixed(found)
        raise ValueError

    def fixed(self, capture: Capture) -> Any:
        """A capture's value, which the compiled code may from now on assume."""
        self.environment.captures.fix(capture)
        return capture.value

    def is_loop_variable(self, name: str) -> bool:
        """Whether only `for` loops give this variable a value."""
        loops = (node for node in own_nodes(self._source) if isinstance(node, ast.For))
        return sum(name in names_in(loop.target) for loop in loops) == self.writes[name] > 0

    def is_tested(self, variable: Any) -> bool:
        """Whether a variable is somewhere tested as if it could be None."""
        for node in own_nodes(self._source):
            match node:
                case (
                    ast.Compare(tested, [ast.Is() | ast.IsNot()])
                    | ast.UnaryOp(ast.Not(), tested)
                    | ast.If(tested)
                ):
                    if isinstance(tested, ast.Name) and _is(variable, tested.id):
                        return True
        return False

    def starts_empty(self, target: Any) -> bool:
        """Whether this variable is somewhere given an empty list."""
        pairs: list[tuple[Any, Any]] = []
        for node in own_nodes(self._source):
            match node:
                case ast.Assign([ast.Tuple(names)], ast.Tuple(values)):
                    pairs += zip(names, values, strict=False)
                case ast.Assign([name], value) | ast.AnnAssign(name, _, value):
                    pairs.append((name, value))
        return any(
            isinstance(name, ast.Name) and _is(target, name.id) and not value.elts
            for name, value in pairs
            if isinstance(value, ast.List)
        )

    def is_only_read(self, name: str) -> bool:
        """Whether a variable's container is surely never changed, nor handed to other code."""
        for node in walk(*self._source):
            match node:
                case ast.Subscript(ctx=ast.Store() | ast.Del()) if _root(node) == name:
                    return False
                case ast.Attribute(value, method) if _root(value) == name:
                    if method not in _READING_METHODS:
                        return False
                case ast.Call(callee, arguments) if any(_is(each, name) for each in arguments):
                    if getattr(callee, "id", None) not in ("len", "enumerate", "zip", "sum"):
                        return False
                case ast.Return(value) | ast.Assign(value=value) if _is(value, name):
                    return False
        return True


def _is(node: Any, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _root(node: Any) -> str | None:
    return _root(node.value) if isinstance(node, ast.Subscript) else getattr(node, "id", None)
