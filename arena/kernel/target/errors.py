"""The calling convention, in which an error is a number, and the way to an `except` block."""

from typing import Any

from numba.core import callconv, cgutils
from numba.core.runtime.context import NRTContext

from arena.kernel.primitives import CATCHABLE
from arena.kernel.target.versions import NO_CAPTURE

_CODE = callconv.errcode_t
_OTHER_ERROR, _FIRST_CATCHABLE = _CODE(1), 2


def has_caught(builder: Any, bits: Any) -> Any:
    """Whether the error that led to this `except` is among some of `CATCHABLE`, given as bits."""
    code = builder.zext(builder.load(_caught_error(builder)), bits.type)
    by_code = builder.shl(bits, bits.type(_FIRST_CATCHABLE))
    return builder.trunc(builder.lshr(by_code, code), cgutils.bool_t)


def hide_errors(builder: Any) -> None:
    """From here on, no caller can catch an error that this function passes on."""
    builder.hides_errors = True


def _caught_error(builder: Any) -> Any:
    if not hasattr(builder, "caught_error"):
        builder.caught_error = cgutils.alloca_once(builder, _CODE)
    return builder.caught_error


class CallingConvention(callconv.MinimalCallConv):  # type: ignore[misc]
    """A function returns a code, which is positive for an error, and its result by a pointer."""

    def return_user_exc(self, builder: Any, exc: Any, *_: Any, **__: Any) -> None:
        if exc in CATCHABLE:
            self._fail(builder, _CODE(_FIRST_CATCHABLE + CATCHABLE.index(exc)))
        else:
            self.return_exc(builder)

    return_dynamic_user_exc = return_user_exc

    def set_static_user_exc(self, builder: Any, *_: Any, **__: Any) -> None:
        """A `raise` inside a `try`."""
        with builder.if_then(cgutils.true_bit):
            self.return_exc(builder)

    def return_exc(self, builder: Any) -> None:
        builder.ret(_OTHER_ERROR)

    def return_status_propagate(self, builder: Any, status: Any) -> None:
        self._fail(builder, status.code)

    def _fail(self, builder: Any, code: Any) -> None:
        if in_try := getattr(builder, "_in_try_block", None):
            builder.store(code, _caught_error(builder))
            builder.branch(in_try["target"])
        else:
            builder.ret(_OTHER_ERROR if hasattr(builder, "hides_errors") else code)

    def _get_return_status(self, builder: Any, code: Any) -> Any:
        return _Status(builder, code)

    def decorate_function(self, function: Any, *_: Any, **__: Any) -> None:
        for attribute in (NO_CAPTURE, "noalias"):
            function.args[0].add_attribute(attribute)


class _Status:
    """A call's code. A test of it is emitted only where it is read."""

    def __init__(self, builder: Any, code: Any) -> None:
        self._builder, self.code = builder, code

    @property
    def is_ok(self) -> Any:
        return self._builder.not_(self._builder.or_(self.is_error, self.is_stop_iteration))

    @property
    def is_error(self) -> Any:
        return self._builder.icmp_signed(">", self.code, callconv.RETCODE_OK)

    @property
    def is_none(self) -> Any:
        return self._builder.icmp_signed("==", self.code, callconv.RETCODE_NONE)

    @property
    def is_stop_iteration(self) -> Any:
        return self._builder.icmp_signed("==", self.code, callconv.RETCODE_STOPIT)


class Runtime(NRTContext):  # type: ignore[misc]
    """It counts no references, and an error goes straight to its `except` block."""

    def _do_nothing(self, *_: Any) -> None:
        pass

    incref = decref = eh_try = eh_end_try = _do_nothing

    def eh_check(self, builder: Any) -> Any:
        return cgutils.false_bit
