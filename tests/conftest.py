"""`pytest --hypothesis-profile thorough` tries more random cases, and runs the slow tests too."""

import pytest
from hypothesis import settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.register_profile("thorough", deadline=None, max_examples=3000, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "thorough: slow, so run only in the thorough profile")


def pytest_runtest_setup(item):
    is_slow = item.get_closest_marker("thorough") is not None
    if is_slow and item.config.getoption("--hypothesis-profile") != "thorough":
        pytest.skip("runs with --hypothesis-profile thorough")
