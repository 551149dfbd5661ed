import os

from arena.kernel import native


def test_the_cache_keeps_the_code_that_was_read_last(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path))
    monkeypatch.setattr(native, "MAX_CACHE_BYTES", 250_000)
    built = []

    def use(name):
        native.cached(name, name, lambda _: built.append(name) or bytes(100_000))
        for each in (tmp_path / "kernels").iterdir():
            os.utime(each, (each.stat().st_mtime - 60,) * 2)

    for name in "abacab":
        use(name)
    assert built == list("abcb")
    assert len(list(tmp_path.glob("kernels/*.o"))) == 2
