"""The passes from a function's bytecode to its LLVM IR."""

from functools import cached_property
from itertools import pairwise
from types import CodeType
from typing import Any

from llvmlite import binding
from numba.core import (
    bytecode,
    cgutils,
    compiler,
    funcdesc,
    interpreter,
    ir,
    ir_utils,
    rewrites,
    ssa,
    transforms,
    typed_passes,
    typing,
    untyped_passes,
)
from numba.core.analysis import dead_branch_prune, rewrite_semantic_constants
from numba.core.targetconfig import ConfigStack

from arena.kernel.target.inference import Inferer
from arena.kernel.target.lower import Lower
from arena.kernel.target.overflow import CheckedLower


class Library:
    """One function's IR, and the libraries of the functions that it calls."""

    def __init__(self, context: Any, name: str | None) -> None:
        self.create_ir_module, self.name = context.create_module, name
        self.callees: list[Library] = []
        """One for each call."""
        self.recursions: list[str] = []
        """The names of the functions that it calls which were still being compiled."""
        self.add_linking_library = self.callees.append

    def add_ir_module(self, module: Any) -> None:
        self.module = binding.parse_assembly(cgutils.normalize_ir_text(str(module)))


class _Interpreter(interpreter.Interpreter):  # type: ignore[misc]
    def _remove_unused_temporaries(self) -> None:
        """Numba would remove the value of a `:=`, which is used again."""
        if not self._stores_a_copy:
            super()._remove_unused_temporaries()

    @cached_property
    def _stores_a_copy(self) -> bool:
        steps = pairwise(each.opname for each in self.bytecode)
        return any(one == "COPY" and other.startswith("STORE_FAST") for one, other in steps)


class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    """Numba's passes, less those that work out where each variable may be freed."""

    _lowering = Lower

    def _compile_core(self) -> Any:
        with ConfigStack().enter(self.state.flags.copy()):
            self._translate()
            self._infer_types()
            return self._lower()

    def _run(self, *passes: Any) -> None:
        for each in passes:
            each().run_pass(self.state)

    def _translate(self) -> None:
        """From bytecode to Numba's IR, in SSA form."""
        state = self.state
        state.func_ir = _Interpreter(state.func_id).interpret(state.bc)
        self._run(untyped_passes.FixupArgs)
        # With more than one way back to a loop's start, LLVM would make nested loops of it.
        state.func_ir.blocks = transforms.canonicalize_cfg(state.func_ir.blocks)
        if any(isinstance(each, CodeType) for each in state.func_id.code.co_consts):
            self._run(untyped_passes.InlineClosureLikes)
        rewrite_semantic_constants(state.func_ir, state.args)
        dead_branch_prune(state.func_ir, state.args)
        for kind in rewrites.rewrite_registry.rewrites["before-inference"]:
            rewrite, blocks = kind(state), state.func_ir.blocks
            for label in blocks:
                while rewrite.match(state.func_ir, blocks[label], None, None):
                    blocks[label] = rewrite.apply()
        self._run(untyped_passes.RewriteDynamicRaises)
        for block in state.func_ir.blocks.values():
            if isinstance(last := block.terminator, ir.DynamicRaise):  # Nobody reads its message.
                block.body = [ir.StaticRaise(last.exc_class, None, last.loc)]
        self._run(
            untyped_passes.MakeFunctionToJitFunction,
            untyped_passes.FindLiterallyCalls,
            untyped_passes.LiteralUnroll,
        )
        state.func_ir = ssa.reconstruct_ssa(state.func_ir)
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        if state.func_ir.is_generator:
            self._run(untyped_passes.IRProcessing)
        dead_branch_prune(state.func_ir, state.args)
        self._run(untyped_passes.LiteralPropagationSubPipelinePass)

    def _translate_other(self, dispatcher: Any, arguments: tuple[Any, ...]) -> Any:
        state = self.state
        other = Pipeline(state.typingctx, state.targetctx, None, arguments, None, state.flags, {})
        other.state.func_id = bytecode.FunctionIdentity.from_function(dispatcher.py_func)
        other._run(untyped_passes.ExtractByteCode)
        other._translate()
        return other.state.func_ir

    def _infer_types(self) -> None:
        state = self.state
        inferer = Inferer(state.typingctx, state.func_ir, self._translate_other)
        with state.typingctx.callstack.register(
            state.targetctx.target, inferer, state.func_id, state.args
        ):
            for index, name in enumerate(state.func_ir.arg_names):
                inferer.seed_argument(name, index, state.args[index])
            if state.return_type is not None:
                inferer.seed_return(state.return_type)
            for name, kind in state.locals.items():
                inferer.seed_type(name, kind)
            inferer.build_constraint()
            inferer.propagate()
            state.typemap, state.return_type, state.calltypes = inferer.unify()
        if state.func_ir.is_generator:
            self._run(typed_passes.PreLowerStripPhis)
        else:
            typed_passes.PreLowerStripPhis()._strip_phi_nodes(state.func_ir)
            state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        self._run(typed_passes.InlineOverloads)

    def _lower(self) -> Any:
        state, context = self.state, self.state.targetctx
        descriptor = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            state.func_ir,
            state.typemap,
            state.return_type,
            state.calltypes,
            mangler=context.mangler,
            inline=state.flags.forceinline,
            noalias=False,
            abi_tags=(),
        )
        library = Library(context, None if state.func_ir.is_generator else descriptor.mangled_name)
        with context.push_code_library(library):
            self._lowering(context, library, descriptor, state.func_ir, state.metadata).lower()
        context.libraries[descriptor.mangled_name] = library
        # Callers find a function by its entry point: a distinct built-in that is never called.
        entry_point = list[Any]().copy
        context.insert_user_function(entry_point, descriptor, [library])
        return compiler.CompileResult(
            **dict.fromkeys(compiler.CR_FIELDS)
            | {
                "entry_point": entry_point,
                "objectmode": False,
                "signature": typing.signature(state.return_type, *state.args),
                "fndesc": descriptor,
                "library": library,
                "metadata": state.metadata,
            }
        )


class CheckedPipeline(Pipeline):
    """The passes for code whose integers may not wrap round."""

    _lowering = CheckedLower
