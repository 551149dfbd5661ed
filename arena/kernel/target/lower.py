"""From Numba's typed IR to LLVM's."""

import operator
from collections import Counter
from itertools import compress
from typing import Any

from numba import types
from numba.core import cgutils, ir_utils, lowering
from numba.core import ir as numba_ir
from numba.core.typeconv import Conversion
from numba.core.unsafe.eh import exception_check

from arena.kernel.target import shortcuts


class Lower(lowering.Lower):  # type: ignore[misc]
    """Keeps a variable out of memory if it is set only once, and takes the `shortcuts`."""

    def _find_singly_assigned_variable(self) -> None:
        blocks = self.func_ir.blocks
        self._steps = steps = [
            step for block in blocks.values() for step in block.find_insts(numba_ir.Assign)
        ]
        writes = Counter(step.target.name for step in steps)
        self._values: dict[str, Any] = {}
        self._set_once = {name for name, count in writes.items() if count == 1}
        self._order = ir_utils.find_topo_order(blocks)
        is_tried = [_is_tried(block) for block in blocks.values()]
        for block in compress(blocks.values(), is_tried):
            _copy_first(block)
        if any(is_tried) or self.func_ir.is_generator:
            self._set_once.clear()

    def setup_function(self, descriptor: Any) -> None:
        super().setup_function(descriptor)
        self.builder = shortcuts.Builder(self.entry_block)

    def lower_function_body(self) -> Any:
        self.blkmap = {
            label: self.function.append_basic_block(f"B{label}") for label in self._order
        }
        self.pre_lower()
        entry = self.builder.basic_block
        for label in self._order:
            self.builder.position_at_end(self.blkmap[label])
            self.lower_block(self.func_ir.blocks[label])
        return entry

    def pre_block(self, block: Any) -> None:
        if _is_tried(block):
            self.builder._in_try_block = {"target": self.blkmap[block.terminator.truebr]}

    def getvar(self, name: str) -> Any:
        if name not in self.varmap:
            kind = self.context.get_value_type(self.typeof(name))
            with self.builder.goto_entry_block():
                self.varmap[name] = self.builder.alloca(kind)
                self.builder.store(kind(None), self.varmap[name])
        return self.varmap[name]

    def _alloca_var(self, name: str, _: Any) -> None:
        self.getvar(name)

    def loadvar(self, name: str) -> Any:
        return self._values[name] if name in self._values else self.builder.load(self.getvar(name))

    def storevar(self, value: Any, name: str, argidx: Any = None) -> None:
        if name in self._set_once and name not in self.varmap:
            self._values[name] = value
        else:
            self.builder.store(value, self.getvar(name))

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        is_measure = expression.op == "getattr" and expression.attr in shortcuts.MEASURES
        if is_measure and isinstance(array := self.typeof(expression.value.name), types.Array):
            whole, name = self.loadvar(expression.value.name), expression.attr
            value = self.builder.extract_value(whole, shortcuts.MEASURES[name])
            own = self.context.typing_context.resolve_getattr(array, name)
            return self.context.cast(self.builder, value, own, kind)
        return super().lower_expr(kind, expression)

    def lower_binop(self, kind: Any, expression: Any, operation: Any) -> Any:
        """None equals only None. Numba would raise at `winner == player` if `winner` is None."""
        names, builder = (expression.lhs.name, expression.rhs.name), self.builder
        kinds = [self.typeof(name) for name in names]
        if operation is operator.contains and self._would_convert(*kinds):
            values = [self.loadvar(name) for name in names]
            found = self.context.compile_internal(builder, _search, types.boolean(*kinds), values)
            return self.context.cast(builder, found, types.boolean, kind)
        is_equality = operation in (operator.eq, operator.ne) and kind == types.boolean
        may_be_none = any(isinstance(each, types.Optional) for each in kinds)
        if not (is_equality and may_be_none) or types.none in kinds:
            return super().lower_binop(kind, expression, operation)
        has_left, has_right = map(self._is_present, names)
        test = "==" if operation is operator.eq else "!="
        result = cgutils.alloca_once(builder, cgutils.bool_t)
        builder.store(builder.icmp_unsigned(test, has_left, has_right), result)
        with builder.if_then(builder.and_(has_left, has_right)):
            builder.store(super().lower_binop(kind, expression, operation), result)
        return builder.load(result)

    def _would_convert(self, items: Any, wanted: Any) -> bool:
        """Whether `in` would change what it looks for. Numba would find 0.5 in `{0}`."""
        items = getattr(items, "type", items)
        if not isinstance(items, types.Container):
            return False
        conversion = self.context.typing_context.can_convert(wanted, items.dtype)
        return conversion is None or conversion > Conversion.safe

    def _is_present(self, name: str) -> Any:
        if not isinstance(kind := self.typeof(name), types.Optional):
            return cgutils.true_bit
        optional = self.context.make_helper(self.builder, kind, self.loadvar(name))
        return cgutils.as_bool_bit(self.builder, optional.valid)

    def lower_getitem(self, kind: Any, _: Any, items: Any, index: Any, signature: Any) -> Any:
        self._check_masks(items, index)
        is_short = shortcuts.is_cell_or_row(*signature.args)
        item = self._apply(
            is_short and shortcuts.cell_or_row, operator.getitem, signature, items, index
        )
        return self.context.cast(self.builder, item, signature.return_type, kind)

    def lower_setitem(self, items: Any, index: Any, value: Any, signature: Any) -> Any:
        self._check_masks(items, index)
        array, place, item = signature.args
        is_cell = shortcuts.is_cell_or_row(array, place) and isinstance(item, types.Number)
        if is_cell and (isinstance(place, types.BaseTuple) or array.ndim == 1):
            return self._apply(shortcuts.set_cell, operator.setitem, signature, items, index, value)
        return super().lower_setitem(items, index, value, signature)

    def _check_masks(self, items: Any, index: Any) -> None:
        """A mask must be as long as the axes that it covers, which Numba does not check."""
        array, kind, builder = self.typeof(items.name), self.typeof(index.name), self.builder
        is_tuple = isinstance(kind, types.BaseTuple)
        parts = list(kind) if is_tuple else [kind]
        if not isinstance(array, types.Array) or not any(map(_is_mask, parts)):
            return

        def shape(kind: Any, value: Any) -> Any:
            fields = self.context.make_array(kind)(self.context, builder, value)
            return cgutils.unpack_tuple(builder, fields.shape)

        sizes, value = shape(array, self.loadvar(items.name)), self.loadvar(index.name)
        values = cgutils.unpack_tuple(builder, value) if is_tuple else [value]
        for part, own in zip(parts, values, strict=True):
            if _is_mask(part):
                for size in shape(part, own):
                    differs = builder.icmp_signed("!=", size, sizes.pop(0))
                    with cgutils.if_unlikely(builder, differs):
                        self.context.call_conv.return_user_exc(builder, IndexError)
            elif part == types.ellipsis:
                del sizes[: array.ndim - len(parts) + 1]
            elif part != types.none:
                del sizes[0]

    def _apply(self, shortcut: Any, operation: Any, signature: Any, *operands: Any) -> Any:
        values = [self._cast_var(*each) for each in zip(operands, signature.args, strict=True)]
        if shortcut:
            return shortcut(self.context, self.builder, signature, values)
        function = self.context.typing_context.resolve_value_type(operation)
        exact = self.context.typing_context.resolve_function_type(function, signature.args, {})
        return self.context.get_function(function, exact)(self.builder, values)


def _search(items: Any, wanted: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item == wanted:
            return True
    return False


def _is_mask(kind: Any) -> bool:
    return isinstance(kind, types.Array) and kind.dtype == types.boolean


def _is_tried(block: Any) -> bool:
    """Whether a block lies in a `try`, and so ends with a branch to the `except`."""
    values = (step.value for step in block.find_insts(numba_ir.Assign))
    return any(
        isinstance(each, numba_ir.Global) and each.value is exception_check for each in values
    )


def _copy_first(block: Any) -> None:
    """An error leaves a block early, so first copy the variables that it hands on."""
    copies, rest, touched, written = [], [], set[str](), set[str]()
    for step in block.body:
        is_copy = isinstance(step, numba_ir.Assign) and isinstance(step.value, numba_ir.Var)
        if is_copy and step.value.name not in written and step.target.name not in touched:
            copies.append(step)
        else:
            rest.append(step)
            touched |= {variable.name for variable in step.list_vars()}
            written |= {step.target.name} if isinstance(step, numba_ir.Assign) else set()
    block.body = copies + rest
