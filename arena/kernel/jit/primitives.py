"""The operations that are written straight in LLVM IR: memory, checked arithmetic and guards."""

import builtins
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import intrinsic, lower_cast, models, register_model

from arena.kernel.jit.intrinsics import HEAP_BYTES, Control
from arena.kernel.jit.library import STAND_INS
from arena.kernel.jit.library.dicts import Dict, Text
from arena.kernel.jit.library.registry import WHOLE
from arena.kernel.jit.library.sequences import SEQUENCES, listed
from arena.kernel.jit.values import Kind

WORD, DOUBLE, BIT = ir.IntType(64), ir.DoubleType(), ir.IntType(1)
NEEDS_FLOATS = "it stores a float among whole numbers; start it with floats, as in [0.0, 0.0]"
ADDS_BOOLEANS = (
    "it adds or subtracts booleans that may be NumPy's, for which True + True is True; "
    "put int() around one"
)
CHANGES_TABLE = "compiled code can't change an array that it did not make; change a copy of it"
_STACK_BYTES = 1 << 18
_ROUNDS = 1 << 27
"""A call gives up after this many rounds of `while` loops, since only Python can be interrupted."""

Emit = Callable[[Any, Any, Any, Any], Any]


def variable(builder: Any, name: str, words: int = 1) -> Any:
    """The address of a global variable, which `backend` or the runtime defines."""
    kind = ir.ArrayType(WORD, words)
    found = builder.module.globals.get(name) or ir.GlobalVariable(builder.module, kind, name)
    return builder.bitcast(found, WORD.as_pointer())


def control(builder: Any, field: str) -> Any:
    start = variable(builder, "arena_control", len(Control.__annotations__))
    return builder.load(builder.gep(start, [WORD(getattr(Control, field).offset // 8)]))


def begin_call(builder: Any) -> None:
    """Empty the heap, and start counting the stack and the rounds of loops."""
    heap = control(builder, "heap")
    builder.store(heap, variable(builder, "heap_top"))
    builder.store(builder.add(heap, WORD(HEAP_BYTES)), variable(builder, "heap_end"))
    builder.store(WORD(_ROUNDS), variable(builder, "rounds_left"))
    limit = builder.sub(_stack_pointer(builder), WORD(_STACK_BYTES))
    builder.store(limit, variable(builder, "stack_limit"))


def _stack_pointer(builder: Any) -> Any:
    with builder.goto_entry_block():
        local = builder.alloca(WORD)
    return builder.ptrtoint(local, WORD)


def _give_up_if(context: Any, builder: Any, condition: Any) -> None:
    with builder.if_then(condition, likely=False):
        context.call_conv.return_user_exc(builder, RuntimeError)


def _primitive(*names: str) -> Callable[[Any], Any]:
    def register(choose: Any) -> Any:
        STAND_INS.update(dict.fromkeys(names, made := intrinsic(choose)))
        return made

    return register


def _delegated(typing: Any, function: Any, *kinds: Any) -> Any:
    """What Numba itself does for this call."""
    callee = typing.resolve_value_type(function)
    signature = typing.resolve_function_type(callee, kinds, {})

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return context.get_function(callee, signature)(builder, arguments)

    return signature and (signature.replace(pysig=None), emit)


def _last(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return arguments[-1]


# Captured data


def numba_type(kind: Kind) -> Any:
    match kind:
        case ("tuple", *parts):
            return types.BaseTuple.from_types([numba_type(part) for part in parts])
        case ("list" | "frozen" as name, item):
            return types.List(numba_type(item), reflected=name == "frozen")
        case ("dict", key, value):
            return Dict(numba_type(key), numba_type(value))
        case ("array", name, dimensions):
            item = types.boolean if name == "bool" else getattr(types, name)
            return types.Array(item, dimensions, "C", readonly=True)
    scalars = {"bool": types.boolean, "int": types.int64, "float": types.float64, "text": Text()}
    return scalars[kind[0]]


def slot(offset: int, kind: Kind) -> Any:
    """A function that reads the captured value at this word of the slots."""
    result = numba_type(kind)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        model, start = context.data_model_manager[result], control(builder, "slots")
        at = builder.inttoptr(
            builder.add(start, WORD(8 * offset)), model.get_data_type().as_pointer()
        )
        data = builder.load(at)
        for load in (start, data):
            load.set_metadata("invariant.load", builder.module.add_metadata([]))
        return model.from_data(builder, data)

    return intrinsic(lambda _: (result(), emit))


def _check_own(context: Any, builder: Any, kind: Any, items: Any) -> None:
    """Give up on changing a list that was captured, so that Python changes the real one."""
    if isinstance(kind, Dict):
        _check_own(context, builder, kind.parts[0], builder.extract_value(items, 0))
    elif isinstance(kind, types.List):
        owner = builder.ptrtoint(builder.extract_value(items, 0), WORD)
        place = builder.sub(owner, control(builder, "heap"))
        _give_up_if(context, builder, builder.icmp_unsigned(">=", place, WORD(HEAP_BYTES)))


@_primitive("jit.own")
def _own(_: Any, items: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _check_own(context, builder, items, arguments[0])
        return arguments[0]

    return items(items), emit


def fit(name: str) -> Any:
    """A function that passes a value on, if it may be stored in the container of this name."""

    def choose(_: Any, items: Any, value: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            _check_own(context, builder, items, arguments[0])
            return arguments[1]

        holder = items.parts[1] if isinstance(items, Dict) else items
        if isinstance(holder, types.List):
            is_narrow = isinstance(holder.dtype, WHOLE) and isinstance(value, types.Float)
            if is_narrow or (holder.dtype == types.boolean and isinstance(value, types.Integer)):
                raise TypeError(f"[{name}] {NEEDS_FLOATS}")
        return value(items, value), emit

    return intrinsic(choose)


@intrinsic
def unchanged(_: Any, value: Any) -> Any:
    return value(value), _last


# Guards


@_primitive("jit.assigned")
def _assigned(_: Any, flag: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _give_up_if(context, builder, builder.not_(arguments[0]))
        return arguments[1]

    return value(types.boolean, value), emit


def _count_round(context: Any, builder: Any, *_: Any) -> Any:
    left = builder.sub(builder.load(at := variable(builder, "rounds_left")), WORD(1))
    builder.store(left, at)
    _give_up_if(context, builder, builder.icmp_signed("<", left, WORD(0)))
    return context.get_dummy_value()


_primitive("jit.check_progress")(lambda _: (types.void(), _count_round))


@_primitive("jit.check_depth")
def _check_depth(_: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        limit = builder.load(variable(builder, "stack_limit"))
        _give_up_if(context, builder, builder.icmp_unsigned("<", _stack_pointer(builder), limit))
        return _count_round(context, builder)

    return types.void(), emit


# Arithmetic


def _checked(name: str, operation: Any, instruction: Any) -> None:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = instruction(builder, *arguments)
        _give_up_if(context, builder, builder.extract_value(result, 1))
        return builder.extract_value(result, 0)

    @_primitive(f"jit.{name}")
    def _(typing: Any, one: Any, other: Any) -> Any:
        if name.endswith("in_place") and isinstance(one, types.Array) and not one.mutable:
            raise TypingError("the array is read-only")
        if name.startswith("times") and one == other == types.boolean:  # A boolean, as NumPy's is.
            return _delegated(typing, operator.and_, one, other)
        if isinstance(one, WHOLE) and isinstance(other, WHOLE):
            return types.int64(types.int64, types.int64), emit
        return _delegated(typing, operation, one, other)


for _name, _operation, _instruction in (
    ("times", "mul", ir.IRBuilder.smul_with_overflow),
    ("plus", "add", ir.IRBuilder.sadd_with_overflow),
    ("minus", "sub", ir.IRBuilder.ssub_with_overflow),
):
    _checked(_name, getattr(operator, _operation), _instruction)
    _checked(f"{_name}_in_place", getattr(operator, f"i{_operation}"), _instruction)


def _refuse_booleans(one: Any, other: Any) -> None:
    if isinstance(one, types.Boolean) and isinstance(other, types.Boolean):
        raise TypingError(ADDS_BOOLEANS)


def _guarded(name: str) -> None:
    """A sum or a difference of values that may be NumPy's."""

    @_primitive(f"jit.guarded_{name}")
    def _(typing: Any, one: Any, other: Any) -> Any:
        _refuse_booleans(one, other)
        operation = STAND_INS.get(f"jit.{name}") or getattr(operator, name)
        return _delegated(typing, operation, one, other)


for _name in ("add", "sub", "plus", "minus"):
    _guarded(_name)


@_primitive("jit.addend")
def _addend(_: Any, total: Any, term: Any) -> Any:
    """The term of a `+=` or a `-=` of values that may be NumPy's."""
    _refuse_booleans(total, term)
    return term(total, term), _last


@_primitive("builtins.int")
def _whole(typing: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        size = builder.call(builder.module.declare_intrinsic("llvm.fabs", [DOUBLE]), arguments)
        _give_up_if(context, builder, builder.fcmp_unordered(">=", size, DOUBLE(2.0**63)))
        return builder.fptosi(arguments[0], WORD)

    if isinstance(number, types.Float):
        return types.int64(types.float64), emit
    return (types.int64(types.int64), _last) if isinstance(number, WHOLE) else None


@_primitive("builtins.float")
def _real(_: Any, number: Any) -> Any:
    plain = number.type if isinstance(number, types.Optional) else number
    return (
        (types.float64(types.float64), _last) if isinstance(plain, (*WHOLE, types.Float)) else None
    )


@_primitive("builtins.abs")
def _absolute(typing: Any, number: Any) -> Any:
    return _delegated(typing, np.abs if isinstance(number, types.Array) else abs, number)


@_primitive("jit.truth")
def _truth(typing: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        optional = context.make_helper(builder, value, arguments[0])
        result = cgutils.alloca_once_value(builder, BIT(0))
        with builder.if_then(cgutils.as_bool_bit(builder, optional.valid)):
            builder.store(context.is_true(builder, value.type, optional.data), result)
        return builder.load(result)

    if isinstance(value, types.Optional):
        return types.boolean(value), emit
    if value == types.none:
        return types.boolean(value), lambda *_: BIT(0)
    return (value(value), _last) if value == types.boolean else _delegated(typing, bool, value)


@_primitive("jit.unsized")
def _unsized(_: Any, value: Any) -> Any:
    """Give up at a container, so that Python reports it."""

    def emit(context: Any, builder: Any, *_: Any) -> Any:
        _give_up_if(context, builder, BIT(1))
        return BIT(0)

    plain = value.type if isinstance(value, types.Optional) else value
    is_sized = isinstance(plain, (*SEQUENCES, types.Set, Dict, Text))
    return (types.boolean(value), emit) if is_sized else (value(value), _last)


@_primitive("jit.index")
def _index(typing: Any, index: Any) -> Any:
    """Numba takes no index that may be None, and no mask of two dimensions."""
    if isinstance(index, types.Array) and index.dtype == types.boolean and index.ndim > 1:
        return _delegated(typing, np.nonzero, index)
    return _present(typing, index)


def _present(_: Any, value: Any) -> Any:
    """A value that may not be None here."""
    plain = value.type if isinstance(value, types.Optional) else value
    return plain(plain), _last


_primitive("jit.present")(_present)


@_primitive("jit.bits_of")
def _bits_of(_: Any, number: Any) -> Any:
    return types.int64(types.float64), lambda _, builder, __, at: builder.bitcast(at[0], WORD)


# Containers


class _Empty(types.Type):  # type: ignore[misc]
    """The type of `[]` as one of several results. It becomes the type of the others."""

    def __init__(self) -> None:
        super().__init__("empty list")

    def unify(self, typing: Any, other: Any) -> Any:
        return other if isinstance(other, types.List) else None


register_model(_Empty)(models.OpaqueModel)
_primitive("jit.empty")(lambda _: (_Empty()(), lambda context, *_: context.get_dummy_value()))


@lower_cast(_Empty, types.List)
def _empty_list(context: Any, builder: Any, _: Any, kind: Any, value: Any) -> Any:
    return context.build_list(builder, kind, [])


@_primitive("builtins.tuple")
def _frozen(typing: Any, items: Any) -> Any:
    if isinstance(items, types.BaseTuple):
        return items(items), _last
    signature, emit = _delegated(typing, listed, items)
    return signature.replace(return_type=signature.return_type.copy(reflected=True)), emit


STAND_INS["jit.length"] = STAND_INS["jit.has_any"] = builtins.len
STAND_INS["jit.new_set"] = builtins.set


# Memory


def _array(context: Any, builder: Any, kind: Any, address: Any, shape: list[Any]) -> Any:
    array = context.make_array(kind)(context, builder)
    strides = [builder.mul(shape[1], WORD(8)), WORD(8)] if len(shape) > 1 else [WORD(8)]
    array.data, array.itemsize = builder.inttoptr(address, WORD.as_pointer()), WORD(8)
    array.nitems = reduce(builder.mul, shape)
    array.shape, array.strides = (cgutils.pack_array(builder, each) for each in (shape, strides))
    return array._getvalue()


def _view(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _array(context, builder, signature.return_type, arguments[0], list(arguments[1:]))


_INT, _BOARD = types.int64, types.int64[:, ::1]
_primitive("jit.words_at")(lambda _, at, count: (types.int64[::1](_INT, _INT), _view))
_primitive("jit.board_at")(lambda _, at, rows, columns: (_BOARD(_INT, _INT, _INT), _view))


@intrinsic
def read_only(_: Any, board: Any) -> Any:
    """`lent`, for code that never writes to the board."""
    return board.copy(readonly=True)(board), _last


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


@_primitive("jit.new_board")
def _new_board(_: Any, rows: Any, columns: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, shape: Any) -> Any:
        memory = context.nrt.allocate(builder, builder.mul(builder.mul(*shape), WORD(8)))
        return _array(context, builder, _BOARD, builder.ptrtoint(memory, WORD), list(shape))

    return _BOARD(_INT, _INT), emit


@_primitive("jit.address_of")
def _address_of(_: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(
            context.make_array(array)(context, builder, arguments[0]).data, WORD
        )

    return _INT(array), emit


@_primitive("jit.copy_words")
def _copy_words(_: Any, source: Any, target: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = ir.IntType(8).as_pointer()
        move = builder.module.declare_intrinsic("llvm.memcpy", [pointer, pointer, WORD])
        origin, goal = (builder.inttoptr(each, pointer) for each in arguments[:2])
        builder.call(move, [goal, origin, builder.mul(arguments[2], WORD(8)), BIT(0)])
        return context.get_dummy_value()

    return types.void(_INT, _INT, _INT), emit


@_primitive("jit.call_kernel")
def _call_kernel(_: Any, function: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = builder.inttoptr(arguments[0], ir.FunctionType(WORD, [WORD, WORD]).as_pointer())
        return builder.call(callee, arguments[1:])

    return _INT(_INT, _INT, _INT), emit


@_primitive("jit.heap_mark")
def _heap_mark(_: Any) -> Any:
    return _INT(), lambda _, builder, *rest: builder.load(variable(builder, "heap_top"))


@_primitive("jit.release")
def _release(_: Any, mark: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[0], variable(builder, "heap_top"))
        builder.store(WORD(_ROUNDS), variable(builder, "rounds_left"))
        return context.get_dummy_value()

    return types.void(_INT), emit
