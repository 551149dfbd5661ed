import os
import time

from hypothesis import given
from hypothesis import strategies as st

from arena.process.pruning import DAY, prune

BLOCK = 4096


def save(path, blocks, days_old):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(bytes(blocks * BLOCK))
    for each in (path, path.parent):
        os.utime(each, (time.time() - days_old * DAY,) * 2)


@given(st.lists(st.integers(1, 5), max_size=8), st.integers(0, 20))
def test_the_newest_entries_that_fit_are_kept(tmp_path_factory, sizes, limit):
    folder = tmp_path_factory.mktemp("cache")
    for age, size in enumerate(sizes):
        save(folder / f"{age}.o", size, age)
    prune(folder, limit * BLOCK)
    fitting = {f"{age}.o" for age in range(len(sizes)) if sum(sizes[: age + 1]) <= limit}
    assert {each.name for each in folder.iterdir()} == fitting


def test_a_build_goes_with_its_marks_unless_one_of_those_is_recent(tmp_path):
    for name, days_old in [("used", 6), ("unused", 8)]:
        save(tmp_path / name / "bot", 9, 30)
        save(tmp_path / f"{name}.done", 0, days_old)
    prune(tmp_path, BLOCK, spared_seconds=7 * DAY)
    assert {each.name for each in tmp_path.iterdir()} == {"used", "used.done"}
