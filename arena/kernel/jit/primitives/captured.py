"""Reads the data that was captured from Python, and keeps compiled code from changing it."""

from typing import Any

from numba import types
from numba.core.errors import TypingError
from numba.extending import intrinsic

from arena.kernel.jit.control import HEAP_BYTES
from arena.kernel.jit.library.dicts import Dict
from arena.kernel.jit.library.texts import Text
from arena.kernel.jit.library.views import View
from arena.kernel.jit.primitives.emitting import WORD, control, give_up_if, last, primitive
from arena.kernel.jit.values import Kind
from arena.kernel.target.lists import NEEDS_FLOATS, ListLike, is_narrowed

CHANGES_TABLE = "compiled code can't change an array that it did not make; change a copy of it"


def numba_type(kind: Kind) -> Any:
    match kind:
        case ("tuple", *parts):
            return types.BaseTuple.from_types([numba_type(part) for part in parts])
        case ("list", item):
            return types.List(numba_type(item))
        case ("frozen" | "range" | "sequence" as name, item):
            return ListLike(numba_type(item), "tuple" if name == "frozen" else name)
        case ("set", item):
            return View(numba_type(item), "set")
        case ("dict" | "defaults" as name, key, value):
            return Dict(numba_type(key), numba_type(value), name if name == "dict" else "captured")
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
        give_up_if(context, builder, builder.icmp_unsigned(">=", place, WORD(HEAP_BYTES)))


@primitive("jit.own")
def _own(_: Any, items: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _check_own(context, builder, items, arguments[0])
        return arguments[0]

    return items(items), emit


def fit(name: str) -> Any:
    """A function that checks whether a value may be stored in the container of this name."""

    def choose(typing: Any, items: Any, value: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            _check_own(context, builder, items, arguments[0])
            return context.get_dummy_value()

        holder = items.parts[1] if isinstance(items, Dict) else items
        if isinstance(holder, types.List) and is_narrowed(typing, value, holder):
            if isinstance(holder.dtype, types.BaseTuple):  # Only numbers can be widened.
                raise TypingError(NEEDS_FLOATS)
            raise TypeError(f"[{name}] {NEEDS_FLOATS}")
        return types.void(items, value), emit

    return intrinsic(choose)


@intrinsic
def unchanged(_: Any, value: Any) -> Any:
    return value(value), last
