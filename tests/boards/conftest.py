from importlib.metadata import version

import pytest

INDEXED_BY_ARRAYS = (
    *("[Masks]", "[Vectorised]", "[Found]", "[off_by_an_array-IndexError]"),
    "test_it_gives_up_where_python_raises_or_has_a_value_of_its_own",
)


def pytest_runtest_setup(item):
    if item.name.endswith(INDEXED_BY_ARRAYS) and version("numba").startswith("0.62."):
        pytest.skip("Numba 0.62, the last for Intel Macs, can't compile an index of several arrays")
