"""What a program's compiled code shares with the Python that calls it."""

from arena.kernel.primitives import Struct

HEAP_BYTES = 1 << 26


class Control(Struct):
    """Each program has one."""

    slots: int
    """The address of the captured data."""
    heap: int
    python: int
    """The `id` of the function that makes a call again in Python."""
    is_stale: int
    """Whether the captured data no longer fit the code, so that every call goes to Python."""
