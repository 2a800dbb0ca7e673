"""The default profile is seeded and quick. `pytest -m thorough` runs the slow tests that it leaves
out, and `pytest --hypothesis-profile thorough` runs everything, with far more random cases."""

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.register_profile("thorough", deadline=None, max_examples=3000, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "thorough: slow, so left out unless it is asked for")
    if config.getoption("--hypothesis-profile") != "thorough" and not config.option.markexpr:
        config.option.markexpr = "not thorough"
