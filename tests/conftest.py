import pytest
from hypothesis import HealthCheck, settings

from tests.terminal import Terminal

settings.register_profile(
    "arena",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("arena")


@pytest.fixture
def terminal(tmp_path, monkeypatch):
    monkeypatch.delenv("ARENA_DB", raising=False)
    return Terminal(tmp_path)
