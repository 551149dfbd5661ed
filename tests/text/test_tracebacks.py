import sys

import pytest

from arena.text.tracebacks import describe_error


@pytest.mark.parametrize("folder", ["lib", "lib64", "Lib"])
def test_an_error_within_a_library_is_placed_at_the_plugins_own_line(monkeypatch, tmp_path, folder):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    library = compile("raise KeyError(7)", tmp_path / folder / "shelf.py", "exec")
    with pytest.raises(KeyError) as raised:
        exec(compile("\nexec(library)", tmp_path / "mine.py", "exec"), {"library": library})
    assert describe_error(raised.value) == "KeyError: 7 (mine.py, line 2)"
