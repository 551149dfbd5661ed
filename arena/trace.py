"""The record of a search's tree, for drawing it."""

import math
from collections.abc import Sequence
from typing import Any


class Trace:
    """A search calls `enter` and `leave` around each node that it visits.

    Values and bounds are all for the seat at the root, which is MAX. Entering a root again starts
    another iteration; the last one that finished is kept.
    """

    def __init__(self) -> None:
        self.events: list[tuple[Any, ...]] = []

    def enter(
        self, move: str | None, maximising: bool, alpha: float = -math.inf, beta: float = math.inf
    ) -> None:
        """Step into the node that `move` leads to, or into the root if it is None."""
        self.events.append(("enter", move, maximising, alpha, beta))

    def leave(self, value: float, pruned: Sequence[str] = ()) -> None:
        """Step back out with the node's value, and the moves that a cutoff left unsearched."""
        self.events.append(("leave", value, tuple(pruned)))
