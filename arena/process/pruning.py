"""Keeps a folder of the cache within a size, by removing what has gone unused for longest."""

import shutil
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

DAY = 24 * 60 * 60
_BLOCK_BYTES = 4096


def prune(folder: Path, max_bytes: int, *, spared_seconds: float = 0) -> None:
    """Remove entries until the rest fit, but none that was used in the last `spared_seconds`.

    An entry is the files and folders whose names agree up to the first dot. It was last used when
    the newest of them was touched.
    """
    # Another process may prune at the same time, and what is left waits for the next call.
    with suppress(OSError):
        entries = defaultdict(list)
        for path in folder.iterdir():
            entries[path.name.partition(".")[0]].append(path)
        ages = {name: min(map(_age, paths)) for name, paths in entries.items()}
        if max(ages.values(), default=0) < spared_seconds:
            return
        total = 0
        for name in sorted(entries, key=ages.__getitem__):
            total += sum(map(_size, entries[name]))
            if total > max_bytes and ages[name] >= spared_seconds:
                _remove(entries[name])


def _age(path: Path) -> float:
    return max(time.time() - path.lstat().st_mtime, 0)


def _size(path: Path) -> int:
    return sum(max(each.lstat().st_size, _BLOCK_BYTES) for each in [path, *path.rglob("*")])


def _remove(paths: list[Path]) -> None:
    """Files go first, since one of them may vouch for a folder."""
    for path in sorted(paths, key=Path.is_dir):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
