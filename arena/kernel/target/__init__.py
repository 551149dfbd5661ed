"""A Numba target that stops at unoptimised LLVM IR. It relies on Numba's internals.

Numba's own target would optimise each function, together with all that it calls, and make machine
code of it, with wrappers for Python, reference counts and the arguments of exceptions. Here a whole
program is optimised once, nothing is freed, and an error is a number, so none of that is built.
The target has contexts of its own, and so shares no compiled code with a user's own use of Numba.

    functions   `jit`, `compiling` and `link`
    contexts    the types of operations, and the IR for each
    pipeline    the passes
    inference   the pass that finds types
    lists       tuples, ranges and deques that are laid out as lists
    lower       the last pass, which writes the IR
    overflow    the same, with a check of each sum and product
    growth      finds the sums that need no check
    shortcuts   short IR for the commonest operations
    optimising  LLVM's passes, once the functions are linked
    errors      the calling convention
    versions    what differs in an older Numba
"""

from arena.kernel.target.errors import has_caught, hide_errors
from arena.kernel.target.functions import compiling, jit, link
from arena.kernel.target.optimising import missing_symbols, optimise

__all__ = ["compiling", "has_caught", "hide_errors", "jit", "link", "missing_symbols", "optimise"]
