"""One seat's time through a match."""

import math

from arena.api.limits import Limits, read_clock
from arena.api.turn import Budget

_MOVES_TO_GO = 30
_SHARE_OF_INCREMENT = 0.8


class Clock:
    """Turns settled limits into each move's budget and deadline."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._left, self._increment = read_clock(limits.clock)

    def budget(self) -> Budget:
        limits, seconds, left = self._limits, self._limits.move_time, self._left
        if left is not None:
            left = max(left, 0)
            share = min(left / _MOVES_TO_GO + _SHARE_OF_INCREMENT * self._increment, left / 2)
            seconds = min(share, seconds or math.inf)
        return Budget(limits.nodes, limits.depth, seconds, left, self._increment, limits.move_time)

    def allowance(self) -> tuple[float, str]:
        """The seconds after which this move is forfeit, and what to say then."""
        limits, margin = self._limits, self._limits.margin or 0
        if self._left is not None and self._left < (limits.move_time or math.inf):
            return self._left + margin, f"ran out of time on a clock of {limits.clock} s (--clock)"
        if limits.move_time is not None:
            lateness = f"took over {limits.move_time:g} s and a margin of {margin:g} s"
            return limits.move_time + margin, f"{lateness} (--move-time)"
        assert limits.watchdog is not None
        return limits.watchdog, f"gave no move in {limits.watchdog:g} s (--watchdog)"

    def spend(self, seconds: float, charged: float) -> None:
        """All the time counts, but waiting for a core can't take the clock below zero."""
        if self._left is not None:
            self._left = max(self._left - seconds, min(0, self._left - charged)) + self._increment
