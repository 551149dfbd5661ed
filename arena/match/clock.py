"""One seat's time through a match."""

import math
from functools import lru_cache

from arena.api.limits import Limits, is_timed, read_clock
from arena.api.turn import Budget
from arena.process.deadline import Allowance

_MOVES_TO_GO = 30
_SHARE_OF_INCREMENT = 0.8


class Clock:
    """Turns settled limits into the next move's `budget` and `allowance`."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._left, self._increment = read_clock(limits.clock)
        self.is_running = self._left is not None
        self.budget, self.allowance = _terms(limits, self._left, self._increment)

    def spend(self, seconds: float) -> None:
        if self._left is not None:
            self._left += self._increment - seconds
            self.budget, self.allowance = _terms(self._limits, self._left, self._increment)


@lru_cache(64)
def _terms(limits: Limits, left: float | None, increment: float) -> tuple[Budget, Allowance]:
    return _budget(limits, left, increment), _allowance(limits, left)


def _budget(limits: Limits, left: float | None, increment: float) -> Budget:
    seconds = limits.move_time
    if left is not None:
        left = max(left, 0)
        share = min(left / _MOVES_TO_GO + _SHARE_OF_INCREMENT * increment, left / 2)
        seconds = min(share, seconds or math.inf)
    return Budget(limits.nodes, limits.depth, seconds, left, increment, limits.move_time)


def _allowance(limits: Limits, left: float | None) -> Allowance:
    margin = limits.margin or 0
    if left is not None and left < (limits.move_time or math.inf):
        wall = left + margin, f"ran out of time on a clock of {limits.clock} s (--clock)"
    elif limits.move_time is not None:
        lateness = f"took over {limits.move_time:g} s and a margin of {margin:g} s (--move-time)"
        wall = limits.move_time + margin, lateness
    else:
        assert limits.watchdog is not None
        silence = f"gave no move in {limits.watchdog:g} s (--watchdog)"
        if not is_timed(limits):
            silence += f"; {advice_on_ignoring('--nodes' if limits.nodes else '--depth')}"
        wall = limits.watchdog, silence
    if limits.cpu_time is None:
        return Allowance(*wall, is_timed(limits))
    excess = f"used over {limits.cpu_time:g} s of processor time and a margin of {margin:g} s"
    return Allowance(*wall, True, limits.cpu_time + margin, f"{excess} (--cpu-time)")


def advice_on_ignoring(flag: str) -> str:
    return f"if it ignores {flag}, use --move-time"
