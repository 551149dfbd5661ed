"""Type inference, with more ways than Numba's to learn what an empty container will hold."""

import operator
from collections.abc import Callable
from contextlib import nullcontext
from itertools import permutations
from typing import Any

from numba import types
from numba.core import typeinfer

Translate = Callable[[Any, tuple[Any, ...]], Any]
"""Gives the IR of a dispatcher's function, for the types of its arguments."""


class _NoWarnings:
    def catch_warnings(self, **_: Any) -> Any:
        return nullcontext()


class Inferer(typeinfer.TypeInferer):  # type: ignore[misc]
    """An empty container gets its type from a copy, a sum, a store, or a helper that fills it.

    A type learns from stores if it has a method `after_storing(index, value)`.
    """

    def __init__(self, context: Any, code: Any, translate: Translate, callers: Any = ()) -> None:
        super().__init__(context, code, _NoWarnings())
        self._translate, self._callers = translate, callers

    def return_types_from_partial(self) -> Any:
        """The type of a recursive call. Numba would infer it, slowly, even where it is declared."""
        results = (self.typevars[each.name] for each in self._get_return_vars())
        declared = next((each.getone() for each in results if each.locked), None)
        return declared or super().return_types_from_partial()

    def propagate(self, raise_errors: bool = True) -> Any:
        errors = super().propagate(raise_errors=False)
        while any(map(self._is_open, list(self.typevars))) and self._learn():
            errors = super().propagate(raise_errors=False)
        return errors and super().propagate(raise_errors)

    def _type(self, name: str) -> Any:
        return self.typevars[name].type

    def _is_open(self, name: str) -> bool:
        kind = self._type(name)
        return kind is not None and not kind.is_precise()

    def _learn(self) -> bool:
        """Give one open variable its type. The surer ways are tried first."""
        ways = (
            self._from_copy,
            self._from_sum,
            self._from_store,
            self._from_helper,
            self._from_index,
        )
        for way in ways:
            for constraint in self.constraints.constraints:
                for name, kind in way(constraint):
                    if self._is_open(name) and kind is not None and kind.is_precise():
                        self.add_type(name, kind, loc=constraint.loc)
                        if not self._is_open(name):
                            return True
        return False

    def _from_copy(self, constraint: Any) -> Any:
        if isinstance(constraint, typeinfer.Propagate):
            kinds = self._type(constraint.src), self._type(constraint.dst)
            if type(kinds[0]) is type(kinds[1]):
                yield constraint.src, kinds[1]

    def _from_sum(self, constraint: Any) -> Any:
        if getattr(constraint, "func", None) is operator.add:
            for one, other in permutations(each.name for each in constraint.args):
                if isinstance(self._type(other), types.List):
                    yield one, self._type(other)

    def _from_store(self, constraint: Any) -> Any:
        is_store = isinstance(constraint, typeinfer.SetItemRefinement)
        if is_store and (value := self._type(constraint.value.name)):
            yield from self._from_index(constraint, value)

    def _from_index(self, constraint: Any, value: Any = None) -> Any:
        if isinstance(constraint, typeinfer.SetItemRefinement):
            index = getattr(constraint, "index_var", constraint.index)
            items, key = self._type(constraint.target.name), self._type(index.name)
            if key and hasattr(items, "after_storing"):
                yield constraint.target.name, items.after_storing(key, value)

    def _from_helper(self, constraint: Any) -> Any:
        """Infer as much of a called function as shows what it does with its arguments."""
        if type(constraint) is not typeinfer.CallConstraint or constraint.kws:
            return
        callee, names = self._type(constraint.func), [each.name for each in constraint.args]
        kinds = tuple(map(self._type, names))
        if not isinstance(callee, types.Dispatcher) or callee in self._callers or None in kinds:
            return
        if any(map(self._is_open, names)):
            kinds = tuple(map(types.unliteral, kinds))
            code = self._translate(callee.dispatcher, kinds)
            helper = Inferer(self.context, code, self._translate, (*self._callers, callee))
            yield from zip(names, helper._arguments_after(kinds), strict=False)

    def _arguments_after(self, kinds: tuple[Any, ...]) -> list[Any]:
        self.build_constraint()
        constraints = self.constraints.constraints
        arguments = [each for each in constraints if isinstance(each, typeinfer.ArgConstraint)]
        for argument, kind in zip(arguments, kinds, strict=False):
            constraints.remove(argument)
            self.add_type(argument.dst, kind, loc=argument.loc)
        self.propagate(raise_errors=False)
        return [self._type(each.dst) for each in arguments]
