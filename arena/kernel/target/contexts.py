"""What the target knows: the types of operations, and the IR for each."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any, ClassVar

from numba import types
from numba.core import base, compiler, cpu, funcdesc, imputils, registry, typing
from numba.core.typing.templates import ConcreteTemplate
from numba.core.utils import OPERATORS_TO_BUILTINS

from arena.kernel.target import shortcuts
from arena.kernel.target.errors import CallingConvention, Runtime
from arena.kernel.target.lists import ListLike, check_operands
from arena.kernel.target.pipeline import Library, Pipeline

_IMPLEMENTATIONS = [
    *(f"cpython.{name}" for name in ("builtins", "enumimpl", "hashing", "heapq", "iterators")),
    *(f"cpython.{name}" for name in ("listobj", "numbers", "rangeobj", "setobj", "slicing")),
    *("cpython.tupleobj", "core.optional", "core.inline_closurecall", "misc.literal"),
    *("np.arrayobj", "np.unsafe.ndarray"),
]
_REGISTRIES = ("cpython.cmathimpl", "cpython.mathimpl", "cpython.printimpl", "np.npyimpl")


base._has_loc = cache(base._has_loc)  # It would read a function's signature at every operation.


class TypingContext(typing.Context):  # type: ignore[misc]
    def __init__(self, jit: Callable[..., Any]) -> None:
        super().__init__()
        self._jit = jit
        self._resolved: dict[Any, Any] = {}
        self._copies: dict[Any, Any] = {}
        self.load_additional_registries = cache(super().load_additional_registries)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        """Inference goes over a function several times, and would try every `+` anew."""
        has_constants = not all(isinstance(each, types.Type) for each in arguments)
        if keywords or has_constants or isinstance(function, types.Dispatcher):
            return super().resolve_function_type(function, arguments, keywords)
        if _is_extreme_of_two(function, plain := tuple(map(types.unliteral, arguments))):
            return plain[0](*plain)
        if (key := (function, *arguments)) not in self._resolved:
            check_operands(self, function, plain)
            signature = self._on_numbers(function, plain) or super().resolve_function_type(
                function, arguments, keywords
            )
            is_built_in = signature and isinstance(function, types.Function)
            self._resolved[key] = signature, is_built_in and function.get_impl_key(signature)
        signature, implementation = self._resolved[key]
        if implementation:  # Numba's own target shares the type, and may have changed this.
            function._impl_keys[signature.args] = implementation
        return signature

    def _on_numbers(self, function: Any, arguments: tuple[Any, ...]) -> Any:
        """An operator's signature from its table, without first trying the forms for arrays."""
        are_numbers = all(isinstance(each, types.Number | types.Boolean) for each in arguments)
        if are_numbers and getattr(function, "typing_key", None) in OPERATORS_TO_BUILTINS:
            for kind in function.templates:
                if issubclass(kind, ConcreteTemplate) and (
                    found := kind(self).apply(arguments, {})
                ):
                    function._impl_keys[found.args] = kind(self).get_impl_key(found)
                    return found
        return None

    def unify_pairs(self, first: Any, second: Any) -> Any:
        """A plain list that came first would take the other for a list."""
        pair = (second, first) if isinstance(second, ListLike) else (first, second)
        return super().unify_pairs(*pair)

    def resolve_value_type(self, value: Any) -> Any:
        """A function under Numba's own decorator is compiled anew, for this target."""
        if isinstance(value, registry.CPUDispatcher):
            if value not in self._copies:
                self._copies[value] = self._jit(value.py_func, **value.targetoptions)
            value = self._copies[value]
        return super().resolve_value_type(value)


class Context(cpu.CPUContext):  # type: ignore[misc]
    libraries: ClassVar[dict[str, Library]] = {}
    """Each compiled function's IR, by its name."""
    data_model_manager: Any

    def init(self) -> None:
        super().init()
        self.data_model_manager = shortcuts.MODELS.chain(self.data_model_manager)

    @property
    def call_conv(self) -> Any:
        return CallingConvention(self)

    @property
    def nrt(self) -> Any:
        return Runtime(self, self.enable_nrt)

    def refresh(self) -> None:
        if not self._registries:
            self.install_registry(imputils.builtin_registry)  # Intrinsics go to the first one.
            self._load_implementations()
        self.install_registry(imputils.builtin_registry)
        self.typing_context.refresh()

    def _load_implementations(self) -> None:
        """Those that need no run-time library. The rest take long to import."""
        for name in _IMPLEMENTATIONS:
            import_module(f"numba.{name}")
        with _unless_imported("scipy.linalg.cython_blas"):  # Numba imports it to see if it can.
            import_module("numba.np.arraymath")
        for name in _REGISTRIES:
            self.install_registry(import_module(f"numba.{name}").registry)
        for last in (imputils.builtin_registry, shortcuts.REGISTRY):  # The last one wins.
            self.install_registry(last)

    def get_function(self, function: Any, signature: Any, _firstcall: bool = True) -> Any:
        if _is_extreme_of_two(function, signature.args):
            function = function.typing_key
        return super().get_function(function, signature, _firstcall)

    def build_list(self, builder: Any, kind: Any, items: list[Any]) -> Any:
        return shortcuts.new_list(self, builder, kind, items)

    def pair_first(self, builder: Any, pair: Any, _: Any) -> Any:
        return builder.extract_value(pair, 0)

    def pair_second(self, builder: Any, pair: Any, _: Any) -> Any:
        return builder.extract_value(pair, 1)

    def post_lowering(self, module: Any, library: Any) -> None:
        """Numba would link its run-time library here."""

    def call_unresolved(self, builder: Any, name: str, signature: Any, arguments: Any) -> Any:
        """A recursive call. Its function is in the same module, once that is linked."""
        self.active_code_library.recursions.append(name)
        callee = funcdesc.ExternalFunctionDescriptor(name, signature.return_type, signature.args)
        return self.call_internal(builder, callee, signature, arguments)

    def _compile_subroutine_no_cache(
        self, builder: Any, function: Any, signature: Any, locals: Any = None, flags: Any = None
    ) -> Any:
        if flags is None:
            flags = compiler.Flags()
            flags.nrt = self.enable_nrt
        settings = signature.args, signature.return_type, flags, locals or {}
        return Pipeline(self.typing_context, self, None, *settings).compile_extra(function)


def _is_extreme_of_two(function: Any, arguments: tuple[Any, ...]) -> bool:
    is_pair = arguments in ((types.int64,) * 2, (types.float64,) * 2)
    return is_pair and getattr(function, "typing_key", None) in shortcuts.EXTREMES


@contextmanager
def _unless_imported(module: str) -> Iterator[None]:
    """Make the import of a module fail."""
    modules: dict[str, Any] = sys.modules
    try:
        modules.setdefault(module, None)
        yield
    finally:
        if modules[module] is None:
            del modules[module]
