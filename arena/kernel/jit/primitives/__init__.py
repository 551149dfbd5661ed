"""The operations that are written straight in LLVM IR. Importing a module registers its own."""

from arena.kernel.jit.primitives import arithmetic, captured, containers, guards, memory, words

__all__ = ["arithmetic", "captured", "containers", "guards", "memory", "words"]
