import gc
import os
import signal
from contextlib import nullcontext
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings

from arena.executors.local import in_process
from arena.match.pool import close_pool
from tests.clock import ManualClock
from tests.terminal import Terminal

# Other tests have the other cores, and OpenBLAS's threads would spin while they wait for those.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A shell's background job ignores Ctrl-C, and so would every command that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile(
    "arena",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.register_profile("long", settings.get_profile("arena"), max_examples=2_000)
settings.load_profile("arena")


def pytest_itemcollected(item):
    if "chromium" in item.fixturenames:
        item.add_marker("slow")


def pytest_collection_finish():
    """With every library loaded, the garbage collector would take a tenth of the tests' time."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True, scope="session")
def one_job_by_default():
    """Other tests have the other cores, and a worker takes longer to start than most tests play."""
    with patch("arena.executors.local.core_count", return_value=1):
        yield


@pytest.fixture(autouse=True)
def has_workers(request):
    """Matches are played in the test's own process, unless the test is marked `workers`.

    Mark a test that is about workers, signals or the hash seed. Mark one too if a game or an
    unisolated agent hangs or exits, or is edited between runs: here no alarm interrupts it, and a
    drop-in is imported only once.
    """
    is_marked = request.node.get_closest_marker("workers") is not None
    with nullcontext() if is_marked else in_process():
        yield is_marked
    close_pool()  # `play_match` keeps its processes for the next call.


@pytest.fixture
def terminal(tmp_path, monkeypatch, has_workers):
    monkeypatch.delenv("ARENA_DB", raising=False)
    return Terminal(tmp_path, has_workers=has_workers)


@pytest.fixture
def manual_clock(tmp_path_factory, monkeypatch):
    """Time limits in this process run on a clock that only the test and its agents move."""
    clock = ManualClock(tmp_path_factory.mktemp("clock"))
    clock.install(monkeypatch)
    return clock


@pytest.fixture(scope="session")
def chromium():
    pytest.importorskip("selenium")
    from tests.browser import CHROMIUM, DRIVER, Browser

    if not (CHROMIUM and DRIVER):
        pytest.skip("there is no chromium with a chromedriver on PATH")
    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def browser(chromium):
    """Whatever a test does, the page must log nothing and request nothing."""
    yield chromium
    assert chromium.complaints() == []
