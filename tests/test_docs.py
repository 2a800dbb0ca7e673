"""The manual's examples run, its links lead somewhere, and its reference is complete."""

import doctest
import importlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_session(text):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for entry in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, _, expected = entry.partition("\n")
        printed = subprocess.check_output(
            command, shell=True, text=True, env=os.environ | {"PATH": path}
        )
        assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), printed


@pages
@pytest.mark.usefixtures("witness_clock")
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "manual"}
    for kind, text in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
        if kind == "python":
            exec(text, names)
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert not doctest.DocTestRunner(verbose=False).run(test, clear_globs=False).failed
            names = test.globs
        elif kind == "console" and sys.platform != "win32":
            run_session(text)
    for picture in tmp_path.glob("*.svg"):
        assert picture.read_text() == (ROOT / "docs" / picture.name).read_text()


@pages
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path
        assert target.exists()
        assert not anchor or f"# {anchor}\n".replace("-", " ") in target.read_text("utf-8").lower()


@pytest.mark.parametrize(
    "name", ["", ".reference", ".sudoku", ".cover", ".csp", ".wfc", ".view", ".testing", ".cli"]
)
def test_the_reference_covers_every_public_name(name):
    module = importlib.import_module(f"lazytree{name}")
    reference = (ROOT / "docs/api.md").read_text("utf-8")
    public = set(module.__all__)
    for thing in (getattr(module, n) for n in module.__all__):
        public |= {n for n in vars(thing) if n[0] != "_"} if isinstance(thing, type) else set()
    assert public <= set(re.findall(r"\w+", " ".join(re.findall(r"`[^`]+`", reference))))
