"""How many processes can run at once."""

import os


def core_count() -> int:
    """The cores that this process may use, which in a container or a batch job is not all."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
