"""LLVM's passes over a whole program, and a check that it needs nothing of Numba's to run."""

from typing import Any

from llvmlite import binding

_INLINING_THRESHOLD = 1_000
_USUAL_UNROLLING = 300
_RUNTIME_PREFIXES = ("numba", "_numba", "NRT_", "_ZN", "_Py_Hash")


def optimise(module: Any, machine: Any, unrolling: int = _USUAL_UNROLLING) -> None:
    """Only the names that begin with `arena_` stay visible. `unrolling` is LLVM's threshold."""
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and not value.name.startswith("arena_"):
            value.linkage = "internal"
    tuning = binding.create_pipeline_tuning_options(speed_level=3)
    tuning.inlining_threshold = _INLINING_THRESHOLD
    # The loops are short, and a vector load stalls on words that were just stored one by one.
    tuning.loop_vectorization = tuning.slp_vectorization = False
    passes = binding.create_pass_builder(machine, tuning)
    binding.set_option("", f"-unroll-threshold={unrolling}")
    passes.getModulePassManager().run(module, passes)
    binding.set_option("", f"-unroll-threshold={_USUAL_UNROLLING}")


def missing_symbols(module: Any) -> list[str]:
    """The symbols that only Numba's runtime has. The loader would abort the process on one."""
    return [
        each.name
        for each in (*module.functions, *module.global_variables)
        if (each.is_declaration and each.name.startswith(_RUNTIME_PREFIXES))
        or "numba.dynamic" in each.name
    ]
