"""Lowering for code that is written for Python's integers, which never wrap round."""

import operator
from functools import cached_property
from typing import Any

from llvmlite import ir
from numba import types

from arena.kernel.target.growth import Growth
from arena.kernel.target.lower import Lower

_LOWEST = ir.IntType(64)(-(1 << 63))
_WORDS = types.int64(types.int64, types.int64)
_WITH_OVERFLOW = {
    getattr(operator, prefix + name): getattr(ir.IRBuilder, f"s{name}_with_overflow")
    for name in ("add", "sub", "mul")
    for prefix in ("", "i")
}
_WRAP_AT_LOWEST = (operator.floordiv, operator.ifloordiv, operator.neg, divmod)


class CheckedLower(Lower):
    """Fails, with an error that no `except` catches, where a result would not fit a word."""

    def lower_binop(self, kind: Any, expression: Any, operation: Any) -> Any:
        operands, builder = (expression.lhs, expression.rhs), self.builder
        may_wrap = operation in _WITH_OVERFLOW and self.fndesc.calltypes[expression] == _WORDS
        if may_wrap and not self._growth.is_safe(operation, *operands):
            words = (self._cast_var(each, types.int64) for each in operands)
            result = _WITH_OVERFLOW[operation](builder, *words)
            self._fail_if(builder.extract_value(result, 1))
            return self.context.cast(builder, builder.extract_value(result, 0), types.int64, kind)
        self._check_lowest(operation, expression, expression.lhs)
        return super().lower_binop(kind, expression, operation)

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        if expression.op == "unary":
            self._check_lowest(expression.fn, expression, expression.value)
        elif expression.op == "call" and expression.args:
            function = getattr(self.typeof(expression.func.name), "typing_key", None)
            self._check_lowest(function, expression, expression.args[0])
        return super().lower_expr(kind, expression)

    def _check_lowest(self, operation: Any, expression: Any, operand: Any) -> None:
        """The lowest word has no negative."""
        if operation not in _WRAP_AT_LOWEST or self._growth.is_safe(operator.neg, operand):
            return
        if self.fndesc.calltypes[expression].args[0] == types.int64:
            word = self._cast_var(operand, types.int64)
            self._fail_if(self.builder.icmp_signed("==", word, _LOWEST))

    def _fail_if(self, condition: Any) -> None:
        rest = self.builder.append_basic_block()
        self.builder.cbranch(condition, self._failure, rest).set_weights([1, 2_000])
        self.builder.position_at_end(rest)

    @cached_property
    def _growth(self) -> Growth:
        return Growth(self._steps, self.fndesc.typemap)

    @cached_property
    def _failure(self) -> Any:
        block = self.builder.append_basic_block("overflow")
        self.context.call_conv.return_exc(ir.IRBuilder(block))
        return block
