"""Makes a division by zero an error for NumPy's numbers, as it is for Python's and when compiled.

A board's cells are NumPy's numbers, which would only warn, and give 0 or infinity.
"""

import warnings
from typing import Any


class _Handler:
    def write(self, message: str) -> None:
        if message.rstrip().endswith(("scalar divide", "scalar floor_divide", "scalar remainder")):
            raise ZeroDivisionError("division by zero")
        warnings.warn(message.removeprefix("Warning: ").rstrip(), RuntimeWarning, stacklevel=2)


_HANDLER: Any = _Handler()


def strict_division() -> Any:
    """A context manager, or a decorator."""
    import numpy as np

    return np.errstate(divide="log", invalid="log", call=_HANDLER)
