"""Native speed for a game written in Python.

A kernel is a module of plain functions over 64-bit words. `arena/kernel/interface.py` lists what
it defines, `KernelGame` makes a game of it, and `arena_games.connect4` is a whole example.
With chance, or other than two seats, those are `chance_interface.py` and `ChanceKernelGame`.

Numba compiles a kernel once. After that the machine code comes from the cache, and neither Numba
nor the kernel's module is imported. The functions take no decorator, and keep to these rules:

- An `int` is a signed 64-bit word that wraps. A constant of 2**63 or more becomes the negative
  word with the same bits. `>>` copies the sign bit, so shift a board of bits with `shift_right`.
- Annotate with `int`, `bool`, `float`, `Words`, `None` or a tuple of them.
- A function may call any other plain function, or itself, but two may not call each other.
- A global list of integers, or of equal lists, is a constant table: `KNIGHT[square]`,
  `PLACES[piece, square]`. So is a NumPy array of under a megabyte. Plain Python may build them.
  A tuple stays a tuple, which suits a short loop.
- Nothing is allocated, nothing is raised, and no index is checked.
"""

from arena.kernel.boards import evaluation as _evaluation
from arena.kernel.boards.evaluation import BoardEvaluation
from arena.kernel.boards.grid import GridGame
from arena.kernel.boards.planes import piece_planes
from arena.kernel.chance_game import ChanceKernelGame, KernelForm, find_kernel_form
from arena.kernel.game import KernelGame
from arena.kernel.jit import intrinsics as _intrinsics
from arena.kernel.loading import load_rules
from arena.kernel.native import compiled
from arena.kernel.primitives import (
    FAILED,
    Array,
    Struct,
    Words,
    address,
    allocate,
    call_python,
    highest_bit,
    lowest_bit,
    mix,
    offset,
    popcount,
    prefetch,
    scratch,
    shift_right,
    swap_bytes,
)
from arena.kernel.rules import (
    FIRST_WORD,
    MAX_SCORE,
    ONGOING,
    REVERSIBLE,
    SEAT,
    ChanceRules,
    Rules,
    ending,
    repeats,
)

# For the bundled searches, whose errors and warnings read as the host's own.
_reject_result = _intrinsics.reject_result
_warn_of_evaluate = _evaluation.warn_of_evaluate

__all__ = [
    "FAILED",
    "FIRST_WORD",
    "MAX_SCORE",
    "ONGOING",
    "REVERSIBLE",
    "SEAT",
    "Array",
    "BoardEvaluation",
    "ChanceKernelGame",
    "ChanceRules",
    "GridGame",
    "KernelForm",
    "KernelGame",
    "Rules",
    "Struct",
    "Words",
    "address",
    "allocate",
    "call_python",
    "compiled",
    "ending",
    "find_kernel_form",
    "highest_bit",
    "load_rules",
    "lowest_bit",
    "mix",
    "offset",
    "piece_planes",
    "popcount",
    "prefetch",
    "repeats",
    "scratch",
    "shift_right",
    "swap_bytes",
]
