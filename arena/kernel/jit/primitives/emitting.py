"""What the primitives share: the program's variables, giving up, and their registration."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.extending import intrinsic

from arena.kernel.jit.control import Control
from arena.kernel.jit.library import STAND_INS

WORD, DOUBLE, BIT = ir.IntType(64), ir.DoubleType(), ir.IntType(1)


def variable(builder: Any, name: str, words: int = 1) -> Any:
    """The address of a global variable, which `backend` or the runtime defines."""
    kind = ir.ArrayType(WORD, words)
    found = builder.module.globals.get(name) or ir.GlobalVariable(builder.module, kind, name)
    return builder.bitcast(found, WORD.as_pointer())


def control(builder: Any, field: str) -> Any:
    start = variable(builder, "arena_control", len(Control.__annotations__))
    return builder.load(builder.gep(start, [WORD(getattr(Control, field).offset // 8)]))


def give_up_if(context: Any, builder: Any, condition: Any) -> None:
    with builder.if_then(condition, likely=False):
        context.call_conv.return_user_exc(builder, RuntimeError)


def primitive(*names: str) -> Callable[[Any], Any]:
    def register(choose: Any) -> Any:
        STAND_INS.update(dict.fromkeys(names, made := intrinsic(choose)))
        return made

    return register


def delegated(typing: Any, function: Any, *kinds: Any) -> Any:
    """What Numba itself does for this call."""
    callee = typing.resolve_value_type(function)
    signature = typing.resolve_function_type(callee, kinds, {})

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return context.get_function(callee, signature)(builder, arguments)

    return signature and (signature.replace(pysig=None), emit)


def last(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return arguments[-1]
