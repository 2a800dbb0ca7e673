"""The default profile is seeded and quick. `pytest -m thorough` runs the slow tests that it leaves
out, and `pytest --hypothesis-profile thorough` runs everything, with far more random cases."""

import signal
from types import SimpleNamespace

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.register_profile("thorough", deadline=None, max_examples=3000, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, as its children would, and some tests press it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "thorough: slow, so left out unless it is asked for")
    if config.getoption("--hypothesis-profile") != "thorough" and not config.option.markexpr:
        config.option.markexpr = "not thorough"


@pytest.fixture
def witness_clock(monkeypatch):
    """A clock that only the test moves, so that a slow machine makes as many witnesses."""
    clock = SimpleNamespace(seconds=0.0)
    monkeypatch.setattr("lazytree.scale._witnesses.perf_counter", lambda: clock.seconds)
    return clock
