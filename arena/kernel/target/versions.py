"""What differs in Numba 0.62, which is the last for Intel Macs."""

import llvmlite

_IS_OLD = llvmlite.__version__.startswith("0.45.")

NO_CAPTURE = "nocapture" if _IS_OLD else "captures(none)"
CAN_ADD_ATTRIBUTES = not _IS_OLD
"""llvmlite 0.45 puts a function's new attribute on its result."""
