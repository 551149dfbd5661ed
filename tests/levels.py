"""The levels of isolation, as parameters of a test."""

import shutil
import sys

import pytest

needs_bubblewrap = pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is absent")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux")
SANDBOX = pytest.param("sandbox", marks=needs_bubblewrap)
LEVELS = ["none", "process", SANDBOX]
