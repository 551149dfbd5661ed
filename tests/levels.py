"""The levels of isolation, as parameters of a test."""

import shutil
import sys

import pytest

needs_bubblewrap = pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is absent")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux")
IS_WINDOWS = sys.platform == "win32"


def not_on_windows(lack):
    return pytest.mark.skipif(IS_WINDOWS, reason=f"Windows has no {lack}")


needs_fork = not_on_windows("fork")
SANDBOX = pytest.param("sandbox", marks=needs_bubblewrap)
LEVELS = ["none", "process", SANDBOX]
