"""A file lock, so that only one process at a time plays a tournament."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from arena.api.errors import ArenaError


@contextmanager
def locked(database: Path, tournament: int) -> Iterator[None]:
    """Hold a lock on a file beside the database. The system frees it if the holder is killed."""
    path = Path(f"{database.resolve()}-{tournament}.lock")
    lock = FileLock(path, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise ArenaError(
            f"tournament {tournament} is being played by another process",
            hint="wait for it, or stop it",
        ) from None
    except OSError as error:
        raise ArenaError(
            f"can't write {path}: {error.strerror}", hint="make its folder writable"
        ) from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows won't delete an open file.
            path.unlink()
        lock.release()
