"""The progress bar that every long job shows on standard error."""

import sys
from typing import Any

from tqdm import tqdm

_LOG_PERIOD = 5.0  # A log file can't redraw a line, so it gets few.


def progress_bar(total: int | None, unit: str, *, shown: bool, done: int = 0) -> "tqdm[Any]":
    return tqdm(
        total=total,
        initial=done,
        unit=f" {unit}",
        disable=not shown or total == 0,
        dynamic_ncols=True,
        mininterval=0.1 if sys.stderr.isatty() else _LOG_PERIOD,
        miniters=1,  # Redrawn only on news, so that it does not write over a debugger's prompt.
        smoothing=0.05,
    )
