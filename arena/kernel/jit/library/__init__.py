"""Stand-ins for built-ins and NumPy functions that Numba lacks, or does otherwise than Python."""

from arena.kernel.jit.library import arrays, dicts, indexing, numbers, reductions, sequences
from arena.kernel.jit.library.registry import STAND_INS

__all__ = ["STAND_INS", "arrays", "dicts", "indexing", "numbers", "reductions", "sequences"]
