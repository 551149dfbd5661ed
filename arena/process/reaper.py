"""A script that waits until its parent has gone, however that happened, and then cleans up.

It ends every process that bears a mark in its environment. A mark is inherited, so it finds a
grandchild that has left its process group and its parent.
"""

import os
import sys
from contextlib import suppress

_MAX_PASSES = 20


def sweep(mark: str) -> None:
    """Kill the marked processes and their descendants, again if some were forking meanwhile."""
    import psutil

    for _ in range(_MAX_PASSES):
        marked = set()
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                if mark in (process := psutil.Process(pid)).environ():
                    marked |= {process, *process.children(recursive=True)}
        if not marked:
            return
        for process in marked:
            with suppress(psutil.Error):
                process.kill()


if __name__ == "__main__":
    os.read(0, 1)
    sweep(sys.argv[1])
