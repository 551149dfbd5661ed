"""Checks for the optional libraries that the bridges need."""

from importlib.util import find_spec

import arena


def require(module: str, extra: str, user: str) -> None:
    """Raise `UsageError`, with the command that installs the extra, if `module` is missing."""
    if find_spec(module) is None:
        raise arena.UsageError(
            f"{user} needs the extra {extra}",
            hint=f'in a clone of the arena, run: pip install ".[{extra}]"',
        )
