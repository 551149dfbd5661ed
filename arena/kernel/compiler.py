"""From plain functions to an object file that runs without Numba."""

import dis
import inspect
import re
from collections.abc import Callable, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core.errors import NumbaError

from arena.api.errors import ArenaError
from arena.kernel.lowering import INTRINSICS, numba_type
from arena.kernel.target import compiling, jit, link, missing_symbols, optimise
from arena.process.interrupts import interrupt_held

_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",  # Division never raises.
    "_nrt": False,  # Nothing is allocated, so Numba's runtime is not needed.
}


def build(
    exports: Mapping[str, Callable[..., Any]], overrides: Mapping[str, Any], machine: Any
) -> bytes:
    """Compile functions and all that they call, under C's calling convention.

    `overrides` replace the globals of the same names in the exported functions' own module.
    """
    home = next(iter(exports.values())).__globals__
    translator = _Translator(home, overrides)
    with compiling() as context:
        wrappers, functions = context.create_module("exports"), []
        for name, function in exports.items():
            (result,) = translator.function(overrides.get(name, function)).overloads.values()
            _wrap(context, wrappers, name, result)
            functions.append(result)
    with interrupt_held():
        module = link(wrappers, functions)
        for each in module.functions:
            if not each.is_declaration:  # Without the hint, a search calls out for each leaf.
                each.add_function_attribute("inlinehint")
        optimise(module, machine)
        if missing := missing_symbols(module):
            raise ArenaError(f"compiled code may not print, allocate or raise ({missing[0]})")
        code: bytes = machine.emit_object(module)
    return code


class _Translator:
    """Makes compiled copies of functions, so that their modules stay plain Python."""

    def __init__(self, home: dict[str, Any], overrides: Mapping[str, Any]) -> None:
        self._home, self._overrides = home, overrides
        self._copies: dict[Any, Any] = dict(INTRINSICS)
        # An override takes the annotations of what it replaces, so it needs none of its own.
        self._models = {new: home[name] for name, new in overrides.items() if callable(new)}

    def function(self, function: Any) -> Any:
        if function in self._copies:
            return self._copies[function]
        code, seen = function.__code__, function.__globals__
        if seen is self._home:
            seen = {**seen, **self._overrides}
        if any(each.opname == "RAISE_VARARGS" for each in dis.get_instructions(code)):
            raise ArenaError(_explain(function, "compiled code can't raise or assert"))
        if any(isinstance(each, CodeType) for each in code.co_consts):
            reason = "compiled code has no comprehension, lambda or inner function; write a loop"
            raise ArenaError(_explain(function, reason))
        namespace = {"__name__": function.__module__}
        code = code.replace(co_consts=tuple(map(_signed, code.co_consts)))
        plain = FunctionType(code, namespace, None, function.__defaults__, function.__closure__)
        copy = self._copies[function] = jit(plain, **_OPTIONS)
        for name in code.co_names:
            if name in seen:
                namespace[name] = self._value(function, name, seen[name], code.co_names)
        if signature := _signature(self._models.get(function, function)):
            try:
                with interrupt_held():
                    copy.compile(signature)
            except (NumbaError, TypeError) as error:
                raise ArenaError(_explain(function, error)) from error
            copy.disable_compile()
        return copy

    def _value(self, reader: Any, name: str, value: Any, names: tuple[str, ...]) -> Any:
        """The compiled form of the global `name`, for the function `reader`."""
        if isinstance(value, FunctionType):
            return self.function(value)
        if isinstance(value, list):
            return _table(reader, name, value)
        if isinstance(value, ModuleType) and value.__name__ not in ("math", "numpy"):
            copy = ModuleType(value.__name__)
            for member in vars(value).keys() & set(names):
                rest = tuple(other for other in names if other != member)
                setattr(copy, member, self._value(reader, member, getattr(value, member), rest))
            return copy
        return _signed(value)


def _table(reader: Any, name: str, rows: list[Any]) -> Any:
    try:
        return np.array(_signed(rows))
    except ValueError:
        cause = f"the rows of the table {name} differ in length; pad them to one length"
        lines = (
            each.positions.lineno
            for each in dis.get_instructions(reader)
            if each.argval == name and each.positions
        )
        raise ArenaError(_explain(reader, cause, next(lines, None))) from None


def _signed(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_signed, value))
    if type(value) is int:
        return (value + 2**63) % 2**64 - 2**63
    return value


def _signature(function: Any) -> Any:
    """The Numba signature that the annotations spell, or None to let Numba infer one."""
    declared = inspect.signature(function, eval_str=True)
    try:
        parameters = [numba_type(each.annotation) for each in declared.parameters.values()]
        return numba_type(declared.return_annotation)(*parameters)
    except KeyError:
        return None


def _explain(function: Any, error: object, line: int | None = None) -> str:
    text = re.sub(r"\x1b\[\d+m|Failed in nopython mode pipeline.*", "", str(error))
    cause = " ".join(text.strip().split("\n\n")[0].split())[:300]
    if "getitem(int64*, slice" in cause or "len(int64*)" in cause:
        cause = "Words is an address, with no length and no slices; index it a word at a time"
    code = function.__code__
    place = re.search(r'File "(.*)", line (\d+)', text)
    file, number = place.groups() if place else (code.co_filename, line or code.co_firstlineno)
    return f"can't compile {function.__name__} ({file}, line {number}): {cause}"


def _wrap(context: Any, module: Any, name: str, compiled: Any) -> None:
    """Add a C function that calls one of Numba's, which returns its result through a pointer."""
    result, parameters = compiled.signature.return_type, compiled.signature.args
    kind = ir.FunctionType(
        context.get_argument_type(result), [context.get_value_type(each) for each in parameters]
    )
    wrapper = ir.Function(module, kind, f"arena_{name}")
    builder = ir.IRBuilder(wrapper.append_basic_block())
    callee = context.declare_function(module, compiled.fndesc)
    _, value = context.call_conv.call_function(builder, callee, result, parameters, wrapper.args)
    builder.ret(context.get_value_as_argument(builder, result, value))
