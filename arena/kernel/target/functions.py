"""The target's functions: making them, compiling them and linking them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from llvmlite import binding
from numba import types
from numba.core import dispatcher, registry, target_extension
from numba.core.compiler_lock import global_compiler_lock

from arena.kernel.target.contexts import Context, TypingContext
from arena.kernel.target.pipeline import CheckedPipeline, Pipeline
from arena.kernel.target.versions import CAN_ADD_ATTRIBUTES

_NAME = "arena"


def jit(function: Any, *, sees_constants: bool = True, wraps: bool = True, **options: Any) -> Any:
    """A function for this target. Only other such functions and `link` can use it.

    :param sees_constants: Whether it is compiled anew for each constant that is passed to it.
    :param wraps: Whether an integer wraps round at 64 bits. If not, the function fails there.
    :param options: As for `numba.jit`.
    """
    kind = _Dispatcher if sees_constants else _GeneralDispatcher
    options = {name: own for name, own in options.items() if name not in ("cache", "parallel")}
    pipeline = Pipeline if wraps else CheckedPipeline
    return kind(function, options.pop("locals", {}), options | {"nopython": True}, pipeline)


@contextmanager
def compiling() -> Iterator[Any]:
    """Compile for this target. It yields the target context."""
    with global_compiler_lock, target_extension.target_override(_NAME):
        _TARGET.target_context.refresh()
        yield _TARGET.target_context


def link(wrappers: Any, functions: Iterable[Any]) -> Any:
    """One LLVM module: the wrappers, these compiled functions, and all that they call."""
    module = binding.parse_assembly(str(wrappers))
    waiting, calls = [each.library for each in functions], Counter[Any]()
    while waiting:
        calls[library := waiting.pop()] += 1
        if calls[library] == 1:
            waiting += library.callees
            waiting += filter(None, map(Context.libraries.get, library.recursions))
            module.link_in(library.module, preserve=True)
    for library, count in calls.items():
        # Inlined later, it would be optimised again in its caller.
        if count == 1 and library.name and CAN_ADD_ATTRIBUTES:
            module.get_function(library.name).add_function_attribute("alwaysinline")
    module.verify()
    return module


class _Target(registry.CPUTarget):  # type: ignore[misc]
    @cached_property
    def _toplevel_target_context(self) -> Any:
        return Context(self.typing_context, _NAME)

    @cached_property
    def _toplevel_typing_context(self) -> Any:
        return TypingContext(jit)


_TARGET = _Target(_NAME)


class _Dispatcher(dispatcher.Dispatcher):
    targetdescr = _TARGET


class _GeneralDispatcher(_Dispatcher):
    """Numba would compile a function again for each constant that is passed to it."""

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        return super().get_call_template(*_without_constants(arguments, keywords))

    def fold_argument_types(self, arguments: Any, keywords: Any) -> Any:
        return super().fold_argument_types(*_without_constants(arguments, keywords))


def _without_constants(arguments: Any, keywords: Any) -> tuple[Any, Any]:
    general = {name: types.unliteral(kind) for name, kind in dict(keywords).items()}
    return tuple(map(types.unliteral, arguments)), general


class _Hardware(target_extension.CPU):  # type: ignore[misc]
    pass


target_extension.target_registry[_NAME] = _Hardware
target_extension.dispatcher_registry[_Hardware] = _Dispatcher
target_extension.jit_registry[_Hardware] = lambda **options: lambda each: jit(each, **options)
