"""Public position sets. They belong to others, so they lie beside the checkout, if anywhere."""

from pathlib import Path

import pytest

DATA = Path(__file__).parents[2] / "shared" / "reference" / "data"


def lines_of(name):
    """The lines of one set. Skips the test where the set is absent."""
    path = DATA / name
    if not path.exists():
        pytest.skip(f"the public position set {name} is not in ../shared/reference/data")
    return [line for line in path.read_text().splitlines() if line.strip()]
