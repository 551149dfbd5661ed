"""Boards and words in a kernel's memory, and the heap."""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from arena.kernel.jit.primitives.emitting import BIT, WORD, last, primitive
from arena.kernel.target.shortcuts import assembled


def _array(context: Any, builder: Any, kind: Any, address: Any, shape: list[Any]) -> Any:
    strides = [builder.mul(shape[1], WORD(8)), WORD(8)] if len(shape) > 1 else [WORD(8)]
    layout = context.get_value_type(kind)
    owners = (each(None) for each in layout.elements[:2])
    data = builder.inttoptr(address, WORD.as_pointer())
    sizes = (cgutils.pack_array(builder, each) for each in (shape, strides))
    return assembled(builder, layout, [*owners, reduce(builder.mul, shape), WORD(8), data, *sizes])


def _view(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address, size = arguments
    shape = [size] if size.type == WORD else cgutils.unpack_tuple(builder, size)
    return _array(context, builder, signature.return_type, address, shape)


_INT, _SHAPE, _BOARD = types.int64, types.UniTuple(types.int64, 2), types.int64[:, ::1]
primitive("jit.words_at")(lambda _, at, count: (types.int64[::1](_INT, _INT), _view))
primitive("jit.board_at")(lambda _, at, shape: (_BOARD(_INT, _SHAPE), _view))


@intrinsic
def read_only(_: Any, board: Any) -> Any:
    """`lent`, for code that never writes to the board."""
    return board.copy(readonly=True)(board), last


@intrinsic
def copied(_: Any, board: Any) -> Any:
    """`lent`, for code that may."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(board)(context, builder, arguments[0])
        memory = context.nrt.allocate(builder, builder.mul(array.nitems, WORD(8)))
        cgutils.raw_memcpy(builder, memory, array.data, array.nitems, 8)
        array.data = builder.bitcast(memory, WORD.as_pointer())
        return array._getvalue()

    return board(board), emit


@primitive("jit.new_board")
def _new_board(_: Any, shape: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        shape = cgutils.unpack_tuple(builder, arguments[0])
        memory = context.nrt.allocate(builder, builder.mul(builder.mul(*shape), WORD(8)))
        return _array(context, builder, _BOARD, builder.ptrtoint(memory, WORD), shape)

    return _BOARD(_SHAPE), emit


@primitive("jit.address_of")
def _address_of(_: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(
            context.make_array(array)(context, builder, arguments[0]).data, WORD
        )

    return _INT(array), emit


@primitive("jit.copy_words")
def _copy_words(_: Any, source: Any, target: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = ir.IntType(8).as_pointer()
        move = builder.module.declare_intrinsic("llvm.memcpy", [pointer, pointer, WORD])
        origin, goal = (builder.inttoptr(each, pointer) for each in arguments[:2])
        builder.call(move, [goal, origin, builder.mul(arguments[2], WORD(8)), BIT(0)])
        return context.get_dummy_value()

    return types.void(_INT, _INT, _INT), emit


@primitive("jit.call_kernel")
def _call_kernel(_: Any, function: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = builder.inttoptr(arguments[0], ir.FunctionType(WORD, [WORD, WORD]).as_pointer())
        return builder.call(callee, arguments[1:])

    return _INT(_INT, _INT, _INT), emit
