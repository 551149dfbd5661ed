"""A quicker way through Numba, which stops at unoptimised LLVM IR. It relies on Numba's internals.

Numba would optimise each function, together with all that it calls, and make machine code of it.
A kernel is optimised once, as a whole, so that work would be thrown away.
"""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typed_passes import NopythonRewrites
from numba.core.typeinfer import TypeInferer
from numba.core.untyped_passes import InlineClosureLikes

_UNNEEDED_PASSES = InlineClosureLikes, NopythonRewrites
"""They serve inner functions and array expressions, which a kernel does not have."""
_infer_recursive_result = TypeInferer.return_types_from_partial


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """One function's IR, and the libraries of the functions that it calls."""

    def add_llvm_module(self, module: Any) -> None:
        self._final_module.link_in(module)

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def _get_module_for_linking(self) -> Any:
        """For a user's own Numba code, which may share Numba's cached form of a built-in."""
        module = self._final_module.clone()
        link(module, self._linking_libraries)
        for function in module.functions:
            if not function.is_declaration and function.linkage.name == "external":
                function.linkage = "linkonce_odr"
        return module


class Pipeline(Compiler):  # type: ignore[misc]
    """The `pipeline_class` of a function that is never called from Python."""

    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.library = _Library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.flags.no_compile = True
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [each for each in pipeline.passes if each[0] not in _UNNEEDED_PASSES]
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        # Callers find a function by its entry point: a distinct built-in that is never called.
        result = super().compile_extra(function)._replace(entry_point=[].copy)
        context = self.state.targetctx
        context.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


def _recursive_result(inferer: Any) -> Any:
    """The type of a recursive call. Numba would infer it, slowly, even where it is declared."""
    results = (inferer.typevars[each.name] for each in inferer._get_return_vars())
    declared = next((each.getone() for each in results if each.locked), None)
    return declared or _infer_recursive_result(inferer)


@contextmanager
def quick_typing() -> Iterator[None]:
    """Remember the signature of each operator and built-in, and pause the garbage collector.

    Type inference goes over a function several times, and would try every overload of `+` anew.
    """
    context, signatures = cpu_target.typing_context, dict[Any, Any]()
    resolve, was_collecting = context.resolve_function_type, gc.isenabled()

    def resolve_once(function: Any, arguments: Any, keywords: Any) -> Any:
        has_constants = not all(isinstance(each, types.Type) for each in arguments)
        if keywords or has_constants or isinstance(function, types.Dispatcher):
            return resolve(function, arguments, keywords)
        key = function, *arguments
        if key not in signatures:
            signatures[key] = resolve(function, arguments, keywords)
        return signatures[key]

    with global_compiler_lock:
        context.resolve_function_type = resolve_once
        TypeInferer.return_types_from_partial = _recursive_result
        gc.disable()
        try:
            yield
        finally:
            del context.resolve_function_type
            TypeInferer.return_types_from_partial = _infer_recursive_result
            gc.freeze()  # Numba keeps most of what it made, and each scan of that is slow.
            if was_collecting:
                gc.enable()


@contextmanager
def unoptimised_libraries() -> Iterator[None]:
    """Stop at unoptimised IR also for the built-ins and NumPy functions that Numba compiles."""
    context = cpu_target.target_context
    context.refresh()
    codegen = context.codegen()
    with global_compiler_lock:
        codegen._library_class, codegen.set_env = _Library, lambda *_: None
        try:
            yield
        finally:
            del codegen._library_class, codegen.set_env


def link(module: Any, libraries: Iterable[Any]) -> None:
    """Add the libraries' functions to a module, and every function that those call."""
    waiting, linked = list(libraries), set()
    while waiting:
        library = waiting.pop()
        if library in linked:
            continue
        linked.add(library)
        if isinstance(library, _Library):
            module.link_in(library._final_module, preserve=True)
            waiting += library._linking_libraries
        else:
            module.link_in(library._get_module_for_linking(), preserve=True)
