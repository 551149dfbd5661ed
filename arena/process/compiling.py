"""Tells whoever times this process that the arena is compiling, which is off every clock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

listeners: list[Callable[[bool], None]] = []
"""Each is called with True when compiling begins, and with False when it ends."""

_depth = 0


@contextmanager
def off_the_clock() -> Iterator[None]:
    """Wrap the compiling or loading of code, and the wait for another process that compiles it."""
    global _depth
    _depth += 1
    try:
        if _depth == 1:
            _announce(True)
        yield
    finally:
        _depth -= 1
        if _depth == 0:
            _announce(False)


def _announce(is_compiling: bool) -> None:
    for listener in listeners:
        listener(is_compiling)
