"""The libraries behind the bridges, which are installed only on request."""

from importlib.util import find_spec

import arena


def require(module: str, extra: str, user: str) -> None:
    """Refuse, with the command that installs it, unless `module` could be imported."""
    if find_spec(module) is None:
        raise arena.UsageError(
            f"{user} needs the extra {extra}; "
            f'in a clone of the arena, run: pip install ".[{extra}]"'
        )
