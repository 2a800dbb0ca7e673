"""Which engines are built on which platform, and that all of them load when they are required."""

import os
import runpy
import sys
import sysconfig
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from lazytree import _native

SETUP = Path(__file__).parents[2] / "setup.py"
pytestmark = pytest.mark.skipif(not SETUP.exists(), reason="needs the source tree")


@pytest.fixture
def extensions(monkeypatch):
    """A function that runs setup.py, and gives the extensions that it would build, by name."""
    built = {}

    def extension(name, sources, **options):
        built[name.removeprefix("lazytree._native._")] = SimpleNamespace(sources=sources, **options)

    def run():
        runpy.run_path(str(SETUP))
        return built

    setuptools = SimpleNamespace(Extension=extension, setup=dict)
    monkeypatch.setitem(sys.modules, "setuptools", setuptools)
    monkeypatch.chdir(SETUP.parent)
    return run


@pytest.mark.parametrize(("setting", "optional"), [("", True), ("0", True), ("1", False)])
def test_every_engine_can_be_required(extensions, monkeypatch, setting, optional):
    monkeypatch.setenv("LAZYTREE_REQUIRE_NATIVE", setting)
    monkeypatch.setattr(sysconfig, "get_platform", lambda: "linux-x86_64")
    monkeypatch.setattr(sysconfig, "get_config_var", lambda name: None)
    built = extensions()
    assert built.keys() == set(_native.__all__)
    assert all(each.sources and each.optional is optional for each in built.values())


def test_windows_builds_the_standard_c_alone(extensions, monkeypatch):
    monkeypatch.setattr(sysconfig, "get_platform", lambda: "win-amd64")
    monkeypatch.setattr(sysconfig, "get_config_var", lambda name: None)
    built = extensions()
    assert list(built) == ["walks"]
    assert built["walks"].extra_compile_args == ["/std:c11"]


def test_the_engines_that_were_required_load(extensions):
    if os.environ.get("LAZYTREE_REQUIRE_NATIVE", "") in ("", "0"):
        pytest.skip("none is required")
    for name in extensions():
        assert import_module(f"lazytree._native._{name}").__file__
