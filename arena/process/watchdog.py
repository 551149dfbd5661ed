"""A thread that checks limits while the other threads wait for an agent's reply."""

import threading
import time
from collections.abc import Callable
from functools import cache

PERIOD = 0.01

_checks: set[Callable[[], None]] = set()
_lock = threading.Lock()


def watch(check: Callable[[], None]) -> None:
    """Call `check` every `PERIOD` from now on."""
    with _lock:
        _start()
        _checks.add(check)


def unwatch(check: Callable[[], None]) -> None:
    """Once this returns, `check` is not running and won't run again."""
    with _lock:
        _checks.discard(check)


@cache
def _start() -> None:
    threading.Thread(target=_run_checks, name="watchdog", daemon=True).start()


def _run_checks() -> None:
    while True:
        time.sleep(PERIOD)
        with _lock:
            for check in _checks:
                check()
