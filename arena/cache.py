"""The folder for what is slow to make and safe to lose: compiled code, trained strategies."""

import os
from pathlib import Path

VARIABLE = "ARENA_CACHE"


def cache_dir() -> Path:
    """`ARENA_CACHE`, or else the user's cache folder. In the sandbox it is read-only."""
    if chosen := os.environ.get(VARIABLE):
        return Path(chosen).absolute()
    from platformdirs import user_cache_path

    return user_cache_path("game-agent-arena")
