"""Running untrusted code in a process of its own: `guest` is the host's side, `serve` the other."""

from typing import Literal, get_args

Isolation = Literal["none", "process", "sandbox"]
LEVELS: tuple[Isolation, ...] = get_args(Isolation)
