import os
import subprocess
import sys

import pytest

from arena_games.chess import Chess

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
    return lambda prelude="": subprocess.Popen(
        [sys.executable, "-B", "-c", prelude + PROGRAM],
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


IN_ANOTHER_PYTHON = """
import sys, types
from arena.kernel import native
native.sys = types.SimpleNamespace(**vars(sys) | {"version_info": (3, 100)})
"""


def test_another_python_compiles_for_itself(start):
    """Since Python 3.12, `sum` gives pig's table of gains other last digits."""
    assert start().communicate()[0] == "14 True\n"
    assert start(IN_ANOTHER_PYTHON).communicate()[0] == "14 True\n"


def test_a_cache_that_cannot_be_written_only_costs_time(start, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert start().communicate()[0] == "14 True\n"


BESIDE_A_LARGE_BLOCK = """
import mmap, os
import llvmlite.binding
from arena_games.chess import Chess
for blocks in range(0, 48, 4):
    if os.fork() == 0:
        sizes = [3 << 30] + [1 << 17] * blocks
        held = [mmap.mmap(-1, size, mmap.MAP_PRIVATE, prot=0) for size in sizes]
        os._exit(len(Chess().moves(Chess().start())))
    print(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the layouts of memory are Linux's")
def test_a_kernel_loads_though_its_code_and_data_land_gigabytes_apart():
    Chess().prepare()
    counts = subprocess.check_output([sys.executable, "-c", BESIDE_A_LARGE_BLOCK], text=True)
    assert counts.split() == ["20"] * 12


MATH = """
import math

def scaled(number: int) -> float:
    return math.exp(number / 97) + math.log(number / 97) + math.pow(number / 97, 1.3)
"""
UNLIKE = """
import scaling
from arena.kernel import compiled
print(sum(compiled(scaling.scaled)(n) != scaling.scaled(n) for n in range(1, 2_000)), end=" ")
"""


def test_math_is_pythons_to_the_last_digit_whether_or_not_numba_is_loaded(start, tmp_path):
    (tmp_path / "scaling.py").write_text(MATH)
    printed = [start(UNLIKE).communicate()[0].split() for _ in range(2)]
    assert [(unlike, has_numba) for unlike, _, has_numba in printed] == [
        ("0", "True"),
        ("0", "False"),
    ]
