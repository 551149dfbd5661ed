"""Compiles ordinary Python methods, with no decorators and no annotations.

    source      finds a function's syntax tree
    trees       walks, copies and edits one
    captures    lists what the code reads from outside itself: globals, closures, attributes
    scopes      works out what each name refers to
    translate   takes an owner's methods through `rewriting` and `safety`
    rewriting/  follows the calls, and rewrites each function in the subset that Numba knows
    idioms      the rewrites that need only the syntax: comprehensions, generators, `key=`
    generators  keeps a generator lazy where its loop changes what it reads
    aliases     works out which containers a value may be, or be a view of
    safety      the checks that Python makes and Numba leaves out
    booleans    finds the sums that may be of NumPy's booleans
    values      the types of captured data, and their layout in memory
    intrinsics  what the arena's own compiled methods have beyond Python
    control     what the compiled code shares with its caller
    library/    stand-ins for what Numba lacks or does otherwise
    primitives/ the operations that are written in LLVM IR; `runtime.ll` is the allocator
    backend     makes the object file, through `arena.kernel.target`
    division    makes NumPy's division by zero an error in Python too
    program     the cache, and the loaded code

Only `library`, `primitives` and `backend` import Numba, and only when the cache misses.

Compiled code never reports an error. Where Python would raise, or an integer outgrows 64 bits, it
gives up, and the same call is made again in Python. That gives the real exception or value.
"""
