"""Gives up at a variable with no value, an endless loop, or too deep a recursion; and `try`."""

from typing import Any

from numba import types
from numba.core.errors import TypingError

from arena.kernel.jit.control import HEAP_BYTES
from arena.kernel.jit.generators import STALE
from arena.kernel.jit.primitives.emitting import (
    WORD,
    control,
    give_up_if,
    last,
    primitive,
    variable,
)
from arena.kernel.target import has_caught, hide_errors

_STACK_BYTES = 1 << 18
_ROUNDS = 1 << 27
"""A call gives up after this many rounds of `while` loops, since only Python can be interrupted."""


def begin_call(builder: Any) -> None:
    """Empty the heap, and start counting the stack and the rounds of loops."""
    heap = control(builder, "heap")
    builder.store(heap, variable(builder, "heap_top"))
    builder.store(builder.add(heap, WORD(HEAP_BYTES)), variable(builder, "heap_end"))
    builder.store(WORD(_ROUNDS), variable(builder, "rounds_left"))
    limit = builder.sub(stack_pointer(builder), WORD(_STACK_BYTES))
    builder.store(limit, variable(builder, "stack_limit"))


def stack_pointer(builder: Any) -> Any:
    with builder.goto_entry_block():
        local = builder.alloca(WORD)
    return builder.ptrtoint(local, WORD)


@primitive("jit.assigned")
def _assigned(_: Any, flag: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        give_up_if(context, builder, builder.not_(arguments[0]))
        return arguments[1]

    return value(types.boolean, value), emit


@primitive("jit.beside_a_number")
def _beside_a_number(_: Any, total: Any, term: Any) -> Any:
    """The term of a `+=` that must not change a container in place, which a generator may read."""
    if isinstance(getattr(total, "type", total), types.Array | types.List | types.Set):
        raise TypingError(STALE)
    return term(total, term), last


def _count_round(context: Any, builder: Any, *_: Any) -> Any:
    left = builder.sub(builder.load(at := variable(builder, "rounds_left")), WORD(1))
    builder.store(left, at)
    give_up_if(context, builder, builder.icmp_signed("<", left, WORD(0)))
    return context.get_dummy_value()


primitive("jit.check_progress")(lambda _: (types.void(), _count_round))


@primitive("jit.check_depth")
def _check_depth(_: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        limit = builder.load(variable(builder, "stack_limit"))
        give_up_if(context, builder, builder.icmp_unsigned("<", stack_pointer(builder), limit))
        return _count_round(context, builder)

    return types.void(), emit


@primitive("jit.has_caught")
def _has_caught(_: Any, bits: Any) -> Any:
    return types.boolean(types.int64), lambda _, builder, __, given: has_caught(builder, *given)


@primitive("jit.hide_errors")
def _hide_errors(_: Any) -> Any:
    """For a generator, whose items are all listed at once. Python might not reach its error."""

    def emit(context: Any, builder: Any, *_: Any) -> Any:
        hide_errors(builder)
        return context.get_dummy_value()

    return types.void(), emit
