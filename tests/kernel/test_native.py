import os
import subprocess
import sys

import pytest

MODULE = """
from factor import FACTOR

def scaled(number: int) -> int:
    return number * FACTOR
"""
PROGRAM = """
import sys, scaling
from arena.kernel import compiled
print(compiled(scaling.scaled)(7), "numba" in sys.modules)
"""


@pytest.fixture
def start(tmp_path):
    (tmp_path / "scaling.py").write_text(MODULE)
    (tmp_path / "factor.py").write_text("FACTOR = 2")
    environment = {**os.environ, "ARENA_CACHE": str(tmp_path / "cache")}
    return lambda: subprocess.Popen(
        [sys.executable, "-B", "-c", PROGRAM],
        cwd=tmp_path,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def test_code_is_compiled_once_and_again_after_an_edit_or_damage(start, tmp_path):
    runs = [process.communicate() for process in [start(), start(), start()]]
    assert sorted(out for out, _ in runs) == ["14 False\n", "14 False\n", "14 True\n"]
    (announcement,) = "".join(errors for _, errors in runs).splitlines()
    assert announcement.startswith("Compiling scaling")

    folder = tmp_path / "cache" / "kernels"
    folder.chmod(0o555)
    assert start().communicate() == ("14 False\n", "")
    folder.chmod(0o755)

    (tmp_path / "factor.py").write_text("FACTOR = 3")
    assert start().communicate()[0] == "21 True\n"

    for code in folder.glob("*.o"):
        code.write_bytes(code.read_bytes()[:100])
    assert start().communicate()[0] == "21 True\n"


def test_a_cache_that_cannot_be_written_only_costs_time(start, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert start().communicate()[0] == "14 True\n"
