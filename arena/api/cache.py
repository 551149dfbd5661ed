"""The folder for what is slow to make and safe to lose: compiled code, trained strategies."""

import os
from contextlib import suppress
from pathlib import Path

VARIABLE = "ARENA_CACHE"
PRIVATE = "private"
"""The folder in the cache that a sandbox hides, since it holds what is known of submissions."""
_NAME = "game-agent-arena"


def cache_dir() -> Path:
    """The folder in which to keep compiled code and trained strategies.

    :returns: `ARENA_CACHE`, or else the user's cache folder. In the sandbox it is read-only.
    """
    if chosen := os.environ.get(VARIABLE):
        if not (folder := Path(chosen)).is_absolute():  # Each agent works in a folder of its own.
            os.environ[VARIABLE] = str(folder := folder.absolute())
        return folder
    from platformdirs import user_cache_path

    usual = user_cache_path(_NAME)
    with suppress(OSError):
        usual.mkdir(parents=True, exist_ok=True)
    return usual if os.access(usual, os.W_OK) else _private_temporary() or usual


def _private_temporary() -> Path | None:
    """For a user with no home. The cache holds machine code, so nobody else may write to it."""
    from tempfile import gettempdir

    with suppress(OSError, AttributeError):  # Windows has no getuid, and always has a home.
        folder = Path(gettempdir(), f"{_NAME}-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
        if status.st_uid == os.getuid() and not status.st_mode & 0o077:
            return folder
    return None
