"""A turn whose budget is in processor time."""

import math
from time import perf_counter, process_time
from typing import Any

from arena.api.turn import SHARE_OF_TIME, Turn


class CpuTurn(Turn):
    """Its `deadline` moves later while the process has no core, so any search that polls it
    stops by processor time. Reading the deadline once, or `budget.seconds`, is safe too.
    """

    def __init__(self, cpu_time: float, *terms: Any) -> None:
        self._cpu_deadline = math.inf
        super().__init__(*terms)
        self._cpu_deadline = process_time() + cpu_time * SHARE_OF_TIME
        self.budget = self.budget._replace(
            seconds=min(cpu_time, self.budget.seconds or math.inf),
            move_time=min(cpu_time, self.budget.move_time or math.inf),
        )

    @property
    def deadline(self) -> float:
        cpu_left = self._cpu_deadline - process_time()
        now = perf_counter() + self._clock_offset
        return min(self._wall_deadline, now + cpu_left if cpu_left > 0 else 0)

    @deadline.setter
    def deadline(self, moment: float) -> None:
        self._wall_deadline = moment
