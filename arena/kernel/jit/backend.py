"""From translated functions to an object file that runs without Numba."""

import ast
import re
import warnings
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types

from arena.kernel.jit.control import Control
from arena.kernel.jit.generators import STALE
from arena.kernel.jit.library import STAND_INS
from arena.kernel.jit.library.arrays import MULTIPLIES_MASKS
from arena.kernel.jit.library.dicts import widened
from arena.kernel.jit.primitives import arithmetic, captured, guards, memory
from arena.kernel.jit.primitives.emitting import WORD, control
from arena.kernel.jit.source import NotCompilable
from arena.kernel.jit.translate import Translation
from arena.kernel.jit.trees import walk
from arena.kernel.jit.values import Kind
from arena.kernel.lowering import call_python_from
from arena.kernel.primitives import FAILED
from arena.kernel.target import compiling, jit, link, missing_symbols, optimise
from arena.kernel.target.lists import NEEDS_FLOATS, NOT_A_LIST
from arena.process.interrupts import interrupt_held

_UNROLLING, _UNROLLING_WITH_TABLES = 220, 600
"""LLVM's thresholds. Writing loops out is slow to compile, but pays where a table is built into the
code: a loop over a board of 8 by 8 then has constants for its table, and no branches.
"""
_WRITES_READ_ONLY = (
    r"array is read-only|(setitem|>>> i(add|sub|truediv|floordiv|mod|and|or|xor))\(readonly"
)
_NOISE = r"__\d+(\.\d+)?|<iv=.*?>|\b(builtins|jit)\.|readonly |Literal\[\w+\]|(?<=int|oat)64"
_ADVICE = "numbers, tuples, lists of one type, arrays and loops compile"
_ADVICE_ON_VIEWS = "put set() or list() around a dict's view, or around a set that is a table"
_STAYS_EMPTY = (
    "the type of an empty container's items is unknown; give it a variable of its own, and add to"
    " it by that name"
)


class Refusal(NotCompilable):
    """Numba can't compile a function, which is known by its number."""

    def __init__(self, reason: str, function: int, line: int) -> None:
        super().__init__(reason)
        self.function, self.line = function, line


def build(
    translation: Translation,
    slots: Mapping[int, tuple[int, Kind]],
    on_error: Mapping[str, int],
    machine: Any,
) -> bytes:
    """Compile the entries as C functions of words. `slots` has each slot's offset and type."""
    with interrupt_held(), compiling() as context:
        with warnings.catch_warnings(action="ignore"):  # They are about the rewritten code.
            compiled = _typed(translation, slots)
        wrappers = context.create_module("exports")
        in_python = _python_caller(context, wrappers)
        for index, (name, result) in enumerate(compiled.items()):
            _wrap(context, in_python, name, result, (index, on_error[name]))
        module = link(wrappers, compiled.values())
        module.link_in(_runtime(module))
        called = {callee for each in translation.functions for callee, _ in each.calls}
        for name, entry in translation.entries.items():
            if entry in called:  # Inlined in both its callers, it would be optimised twice.
                shared = module.get_function(compiled[name].fndesc.mangled_name)
                shared.add_function_attribute("noinline")
        optimise(module, machine, _UNROLLING_WITH_TABLES if translation.tables else _UNROLLING)
        if missing := missing_symbols(module):
            raise _refusal(translation, f"it needs Numba's run-time library ({missing[0]})")
        code: bytes = machine.emit_object(module)
    return code


def _typed(translation: Translation, slots: Mapping[int, tuple[int, Kind]]) -> dict[str, Any]:
    """Each entry, compiled. If a list needs floats or a board is written to, it tries again."""
    with_floats: set[str] = set()
    lend = memory.read_only
    while True:
        try:
            namespace = _namespace(translation, slots, with_floats)
            namespace["jit.lent"], compiled = lend, {}
            for name, function in translation.entries.items():
                signature = types.int64(*[types.int64] * len(function.tree.args.args))
                namespace[function.name].compile(signature)
                compiled[name] = namespace[function.name].overloads[signature.args]
            return compiled
        except Exception as error:  # Numba raises many kinds for code that it does not know.
            narrow = re.search(rf"\[(\w+)\] {re.escape(NEEDS_FLOATS)}", str(error))
            if narrow and narrow[1] not in with_floats:
                with_floats.add(narrow[1])
            elif lend is memory.read_only and re.search("read-?only", str(error)):
                lend = memory.copied
            else:
                raise _refusal(translation, str(error)) from error


def _namespace(
    translation: Translation, slots: Mapping[int, tuple[int, Kind]], with_floats: set[str]
) -> dict[str, Any]:
    namespace: dict[str, Any] = {"__name__": __name__}
    for number, function in enumerate(translation.functions):
        function.tree.name = f"function{number}"
        exec(compile(ast.Module([function.tree], []), f"<function {number}>", "exec"), namespace)
        plain = namespace.pop(function.tree.name)
        namespace[function.name] = jit(
            plain,
            sees_constants=False,
            wraps=function.is_the_arenas,
            boundscheck=True,
            forceinline=function.is_inlined,
        )
    trees = (function.tree for function in translation.functions)
    for name in {node.id for node in walk(*trees) if isinstance(node, ast.Name)}:
        family, _, member = name.partition(".")
        if name in STAND_INS:
            namespace[name] = STAND_INS[name]
        elif family == "slot" and member:
            namespace[name] = captured.slot(*slots[int(member)])
        elif family == "fit" and "." in name:
            namespace[name] = captured.fit(member)
        elif family == "widen" and member:
            namespace[name] = widened if member in with_floats else captured.unchanged
        elif family == "table" and member:
            namespace[name] = np.array(translation.tables[int(member)])
        elif member and family not in ("function", "jit"):
            namespace[name] = getattr(import_module(family), member)
    return namespace


def _refusal(translation: Translation, message: str) -> Refusal:
    """Numba's complaint in a few words, at the innermost line that is not the arena's own."""
    functions, text = translation.functions, re.sub(r"\x1b\[\d+m", "", message)
    places = [
        (int(number), int(line))
        for number, line in re.findall(r'<function (\d+)>(?:", line | \()(\d+)', text)
    ]
    places += [(number, each.tree.lineno) for number, each in enumerate(functions)]
    own = [place for place in places if not functions[place[0]].is_the_arenas]
    return Refusal(_reason(text), *(own or places)[0])


def _reason(text: str) -> str:
    for reason in (NEEDS_FLOATS, arithmetic.ADDS_BOOLEANS, MULTIPLIES_MASKS, STALE, NOT_A_LIST):
        if reason in text:
            return reason
    if re.search(_WRITES_READ_ONLY, text):
        return captured.CHANGES_TABLE
    if re.search("Undecided type|imprecise type", text):
        return _STAYS_EMPTY
    if found := re.search(
        r"Cannot unify (.*?) and (.*?) for |return type from the following", text
    ):
        kinds = f" ({found[1]} and {found[2]})" if found[1] else ""
        cause = f"a variable or a result has two types{kinds}"
    elif found := re.search(r"found for signature:\s*>>> (.*)", text):
        cause = f"there is no compiled {found[1]}"
    elif found := re.search(r"Untyped global name '(.*?)'|NumPy function '(.*?)'", text):
        cause = f"there is no compiled {found[1] or found[2]}"
    else:
        lines = [line for line in text.splitlines() if line.strip() and "pipeline" not in line]
        cause = lines[0].strip().rstrip(".") if lines else "Numba can't compile it"
    advice = _ADVICE_ON_VIEWS if " view(" in cause else _ADVICE
    return f"{re.sub(_NOISE, '', cause)[:160]}; {advice}"


def _python_caller(context: Any, module: Any) -> Any:
    """Add the function that makes a call again in Python. It takes the entry's index, the result
    for when Python raises, and the address of the arguments.
    """
    function = ir.Function(module, ir.FunctionType(WORD, [WORD] * 3), "in_python")
    for attribute in ("noinline", "cold"):
        function.attributes.add(attribute)
    builder = ir.IRBuilder(function.append_basic_block())
    index, on_error, arguments = function.args
    result = call_python_from(context, builder, control(builder, "python"), index, arguments)
    builder.ret(builder.select(builder.icmp_signed("==", result, WORD(FAILED)), on_error, result))
    return function


def _wrap(context: Any, in_python: Any, name: str, compiled: Any, entry: tuple[int, int]) -> None:
    """Add a C function that calls one of Numba's, and goes to Python if that gives up."""
    module, parameters = in_python.module, compiled.signature.args
    wrapper = ir.Function(module, ir.FunctionType(WORD, [WORD] * len(parameters)), f"arena_{name}")
    builder = ir.IRBuilder(wrapper.append_basic_block())
    arguments = builder.alloca(WORD, len(parameters))
    is_fresh = builder.icmp_signed("==", control(builder, "is_stale"), WORD(0))
    with builder.if_then(is_fresh, likely=True):
        guards.begin_call(builder)
        callee = context.declare_function(module, compiled.fndesc)
        call = context.call_conv.call_function
        status, value = call(builder, callee, types.int64, parameters, wrapper.args)
        with builder.if_then(builder.not_(status.is_error), likely=True):
            builder.ret(value)
    for place, argument in enumerate(wrapper.args):
        builder.store(argument, builder.gep(arguments, [WORD(place)]))
    builder.ret(builder.call(in_python, [*map(WORD, entry), builder.ptrtoint(arguments, WORD)]))


def _runtime(like: Any) -> Any:
    sizes = {"arena_control": len(Control.__annotations__), "rounds_left": 1, "stack_limit": 1}
    variables = [f"@{name} = global [{size} x i64] zeroinitializer" for name, size in sizes.items()]
    text = Path(__file__).with_name("runtime.ll").read_text(encoding="utf-8")
    where = "define i64 @arena_control_address() { ret i64 ptrtoint (ptr @arena_control to i64) }"
    runtime = binding.parse_assembly("\n".join([text, *variables, where]))
    runtime.triple, runtime.data_layout = like.triple, like.data_layout
    return runtime
