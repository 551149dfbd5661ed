import os
import subprocess
import sys

import psutil
import pytest

from arena.process.family import Family
from arena.process.usage import Usage
from tests.waiting import wait_until


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells of waiting for a core")
def test_linux_tells_how_long_a_process_waited_for_a_core():
    """Six busy processes share one core, so each waits longer than it runs."""
    crowd = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(6)]
    try:
        for each in crowd:
            os.sched_setaffinity(each.pid, {min(os.sched_getaffinity(0))})
        usage, process = Usage(Family(crowd[0].pid)), psutil.Process(crowd[0].pid)
        wait_until(lambda: sum(usage.waits().values()) > 2 * process.cpu_times().user > 0, 30)
        assert usage.is_ready_to_run()
        assert sum(usage.waits().values()) < 3_600, "the unit is the second"
    finally:
        for each in crowd:
            each.kill()
            each.wait()
