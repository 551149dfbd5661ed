"""The levels of isolation: an agent runs in the worker, in its own process, or in a sandbox."""

from typing import Literal, get_args

Isolation = Literal["none", "process", "sandbox"]
LEVELS: tuple[Isolation, ...] = get_args(Isolation)
