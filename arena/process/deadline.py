"""Times one call of an agent, and charges it for nothing that the machine or the host did."""

import math
from collections.abc import Container
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from arena.process.usage import Usage, own_thread, time_without_a_core

PERIOD = 0.01
"""The seconds between two checks of a running call."""
MAX_COMPILING = 300.0
"""The seconds of compiling that are off the clock."""
_LONGEST_GAP = 3 * PERIOD  # After a longer one, the checker was itself stopped or starved.
_CPU_TO_FORK = 0.00025  # A call that takes less is not worth a look for new processes.
_REFRESH_PERIOD = 0.05  # Listing the machine's processes takes a third of a millisecond.
_LEAST_CREDIT = 5.0
_CREDIT_PER_SECOND = 20.0


class Allowance(NamedTuple):
    """What a call may spend, and what to say if it spends more."""

    seconds: float
    lateness: str
    is_timed: bool = False
    """Whether the agent plays against time. Otherwise `seconds` only catches a hang."""
    cpu_seconds: float = math.inf
    cpu_lateness: str = ""


Timing = tuple[float, float, float]
"""What a call took: its seconds, those that it is charged, and its processor time."""


class Deadline:
    """Starts now. If `is_watched`, `lateness` is to be called every `PERIOD`. If
    `is_continued`, processor time counts from the end of the last call, so none is spent unseen.

    Three things are credited: the agent's waiting for a core, the time in which the checker did
    not run (as after Ctrl-Z), and compiling. The first is capped, since an agent can make the
    load itself, and no credit brings the charge below the processor time of its busiest process.
    """

    _waits_before: dict[Path, float] | None = None
    _unobserved = _refreshed_at = 0.0
    _compiling: tuple[float, float] | None = None
    _compiled = _compiled_cpu = 0.0

    def __init__(
        self, allowance: Allowance, usage: Usage, is_watched: bool = True, is_continued: bool = True
    ) -> None:
        self.allowance = allowance
        self._usage = usage
        self._is_watched = is_watched
        if allowance.is_timed:
            self._note_waits()
        self._cpu_before = usage.last_cpu if is_continued else usage.read_cpu()
        self._began = self._checked_at = perf_counter()

    @property
    def descendants_before(self) -> Container[int]:
        return self._cpu_before[2]

    def age(self) -> float:
        return perf_counter() - self._began

    def lateness(self) -> str | None:
        """Why the call, which is still running, has had its time, if it has."""
        now = perf_counter()
        if self._compiling:
            self._checked_at = now
            is_overlong = self._compiled + now - self._compiling[0] > MAX_COMPILING
            return f"took over {MAX_COMPILING:g} s to compile" if is_overlong else None
        if self._usage.family.descendants or now > self._refreshed_at + _REFRESH_PERIOD:
            self._refreshed_at = now
            self._usage.refresh()
        if self._waits_before is None:
            self._note_waits()
        self._observe(now)
        own, others, _ = self._usage.read_cpu()
        cpu_seconds = own + others - self._cpu_before[0] - self._cpu_before[1]
        if (
            now - self._began <= self.allowance.seconds
            and cpu_seconds <= self.allowance.cpu_seconds
        ):
            return None
        return self._judge(self._timing(now), is_running=True)

    def end(self) -> tuple[Timing, str | None]:
        """What the call took, now that it has returned, and why that is too much, if it is."""
        now, usage = perf_counter(), self._usage
        seconds, cpu_seconds = now - self._began, usage.read_own_cpu() - self._cpu_before[0]
        is_plain = not (self.allowance.is_timed or self._cpu_before[2])
        if is_plain and seconds < PERIOD and cpu_seconds < _CPU_TO_FORK:
            return (seconds, seconds, cpu_seconds), None
        self._observe(now)
        self._usage.refresh()
        timing = self._timing(now)
        return timing, self._judge(timing, is_running=False)

    def begin_compiling(self) -> None:
        self._compiling = self._compiling or (perf_counter(), self._usage.read_own_cpu())

    def end_compiling(self) -> float:
        """Returns the seconds that it took."""
        if self._compiling is None:
            return 0
        (began, cpu_before), self._checked_at = self._compiling, perf_counter()
        self._compiled += self._checked_at - began
        self._compiled_cpu += self._usage.read_own_cpu() - cpu_before
        self._compiling = None
        self._note_waits()
        return self._checked_at - began

    def _note_waits(self) -> None:
        self._checker = own_thread()
        self._checkers_wait_before = time_without_a_core(self._checker)
        self._waits_before = self._usage.waits()

    def _observe(self, now: float) -> None:
        if self._is_watched:
            self._unobserved += max(0, now - self._checked_at - _LONGEST_GAP)
        self._checked_at = now

    def _timing(self, now: float) -> Timing:
        own, others, by_descendant = self._usage.read_cpu()
        own_before, others_before, by_descendant_before = self._cpu_before
        own -= own_before + self._compiled_cpu
        each = [total - by_descendant_before.get(pid, 0) for pid, total in by_descendant.items()]
        seconds = now - self._began - self._compiled
        credited = seconds - self._credit()
        charged = min(seconds, max(credited, own, *each))
        return seconds, charged, own + others - others_before

    def _credit(self) -> float:
        if (before := self._waits_before) is None:
            return self._unobserved
        waits = [total - before.get(thread, 0) for thread, total in self._usage.waits().items()]
        checkers_wait = time_without_a_core(self._checker) - self._checkers_wait_before
        return max(self._unobserved, checkers_wait) + min(max(waits, default=0), self._most_credit)

    @property
    def _most_credit(self) -> float:
        return max(_LEAST_CREDIT, _CREDIT_PER_SECOND * self.allowance.seconds)

    def _judge(self, timing: Timing, *, is_running: bool) -> str | None:
        allowance, (seconds, charged, cpu_seconds) = self.allowance, timing
        if cpu_seconds > allowance.cpu_seconds:
            return allowance.cpu_lateness
        if charged <= allowance.seconds:
            return None
        # Linux counts a wait only once it is over, so the excess may be one that is going on.
        may_be_waiting = (
            is_running
            and cpu_seconds <= allowance.seconds
            and seconds - self._unobserved <= allowance.seconds + self._most_credit
            and self._usage.is_ready_to_run()
        )
        return None if may_be_waiting else allowance.lateness
