"""The check for a library that one of the arena's optional extras installs."""

from importlib.util import find_spec

from arena.api.errors import UsageError


def require_extra(module: str, extra: str, feature: str) -> None:
    """Raise `UsageError`, with the command that installs the extra, if `module` is missing."""
    if find_spec(module) is None:
        raise UsageError(
            f"{feature} needs the extra {extra}",
            hint=f'in a clone of the arena, run: pip install -e ".[{extra}]"',
        )
