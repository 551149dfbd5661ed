"""Putting off Ctrl-C until the code can take it."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def signals_noted(*numbers: signal.Signals) -> Iterator[threading.Event]:
    """Meanwhile these signals only set a flag. Off the main thread none arrives anyway."""
    noted = threading.Event()
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in numbers:
                before = signal.signal(number, lambda *_: noted.set())
                restore.callback(signal.signal, number, before)
        yield noted


@contextmanager
def interrupt_held() -> Iterator[None]:
    """Deliver Ctrl-C afterwards. Raised within a callback from C, it would be printed and lost."""
    with signals_noted(signal.SIGINT) as noted:
        yield
    if noted.is_set():
        signal.raise_signal(signal.SIGINT)
