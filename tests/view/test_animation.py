"""What `watch` records in a GIF, and shows in a notebook."""

import os
import sys
import warnings
from pathlib import Path

import pytest
from PIL import Image, ImageColor, ImageSequence
from rich.text import Text

from lazytree import Tree, dfs
from lazytree.cli import main
from lazytree.csp import Predicate
from lazytree.sudoku import Grid
from lazytree.sudoku.draw._marked import COLORS
from lazytree.sudoku.rules import Renban
from lazytree.view import _paint, watch

RENBAN = Renban([(0, 0), (0, 1), (0, 2)])


@pytest.fixture
def gif(tmp_path):
    return tmp_path / "film.gif"


def frames(path):
    with Image.open(path) as film:
        return [frame.convert("RGB") for frame in ImageSequence.Iterator(film)]


def near(pixel, color):
    return all(abs(a - b) < 16 for a, b in zip(pixel, ImageColor.getrgb(color), strict=True))


def has(image, color):
    return any(near(pixel, color) for _, pixel in image.getcolors())


def inside(image, r, c, down=0.0):
    """A pixel of a cell, off its middle."""
    return image.getpixel((10 + round(44 * (c + 0.9)), 5 + round(44 * (r + 0.6 + down))))


def test_a_gif_shows_the_rules_and_the_guesses(gif):
    watch(dfs(Grid.parse("." * 16, rules=[RENBAN]).tree("first")), gif=gif)
    first, second, *_ = frames(gif)
    assert near(inside(first, 0, 1), "#eba8f0") and near(inside(first, 1, 1), "#ffffff")
    assert near(inside(first, 0, 0, 0.3), "#ffffff")
    assert near(inside(second, 0, 0, 0.3), COLORS["guess"][1])


def test_values_that_the_root_forces_are_not_clues(gif):
    rules = [Predicate([(0, 0), (0, 1)], lambda a, b: a < b)]
    watch(dfs(Grid.parse("1.....2..3.....4", rules=rules)), gif=gif)
    assert has(frames(gif)[0].crop((0, 0, 190, 180)), COLORS["forced"][0])


def test_a_users_own_tree_of_grids_is_drawn(gif):
    start = Grid.parse("." * 16, rules=[RENBAN])
    assert watch(dfs(Tree(start, lambda g: [g.place(3, 3, 1)], lambda g: g[3][3])), gif=gif)
    assert has(frames(gif)[-1], "#eba8f0")


def test_rich_text_keeps_its_colours(gif):
    watch(dfs(Tree(0, lambda n: [])), lambda n: Text("ab\ncd", "on #123456"), gif=gif)
    assert has(frames(gif)[0], "#123456")


def test_characters_that_no_font_has_are_named(gif, monkeypatch, capsys):
    monkeypatch.setattr(_paint, "FONTS", [])
    with pytest.warns(UserWarning, match="lack ♛ 日;") as caught:
        watch(dfs(Tree("┏━┯┓ ♛ 日", lambda s: [])), gif=gif)
    assert caught[0].filename == __file__
    assert main(["watch", "♛" + "." * 15, "--symbols", "♛abc", "--gif", str(gif)]) == 0
    assert capsys.readouterr().err.startswith("lazytree: the GIF's fonts lack ♛;")


def test_a_named_font_is_used(gif, monkeypatch):
    with pytest.raises(ValueError, match="not a font"):
        watch(dfs(Tree("♛", lambda s: [])), gif=gif, font=__file__)
    if not (font := next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"), None)):
        pytest.skip("needs DejaVu")
    monkeypatch.setattr(_paint, "FONTS", [])
    with warnings.catch_warnings(action="error"):
        watch(dfs(Tree("♛ ╔", lambda s: [])), gif=gif, font=font)


@pytest.fixture(scope="module")
def kernel():
    """A function that runs a cell in a real kernel, and gives its output."""
    pytest.importorskip("ipykernel")
    from jupyter_client.manager import start_new_kernel

    manager, client = start_new_kernel(env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)})

    def run(code):
        messages = []
        reply = client.execute_interactive(code, output_hook=messages.append, timeout=60)
        assert reply["content"]["status"] == "ok", reply["content"]
        shown = (m for m in messages if m["msg_type"] not in ("status", "execute_input"))
        return [(message["msg_type"], message["content"]) for message in shown]

    try:
        run("from lazytree import *; from lazytree.sudoku import *; from lazytree.view import *")
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.thorough
def test_a_notebook_animates_in_place(kernel):
    tree = "Tree(0, lambda n: [n + 1], lambda n: n == 3)"
    output = kernel(f"found = watch(dfs({tree}), lambda n: f'<i>{{n}}')")
    assert [kind for kind, _ in output] == ["display_data", *["update_display_data"] * 4]
    assert len({content["transient"]["display_id"] for _, content in output}) == 1
    for n, (_, content) in enumerate(output[1:]):
        assert f"&lt;i&gt;{n}" in content["data"]["text/html"]


def test_a_fast_animation_skips_steps_but_ends_on_the_last(kernel):
    output = kernel("found = watch(dfs(Grid.parse('.' * 81).tree('first')), speed=1e9)")
    last = output[-1][1]["data"]["text/html"]
    assert len(output) < 200 and "<svg" in last and "solution" in last


def test_a_redirected_notebook_keeps_the_log(kernel):
    code = """import contextlib, io
with contextlib.redirect_stdout(io.StringIO()) as log:
    watch(dfs(Tree("a", lambda s: [])))
print(log.getvalue())"""
    assert "solution    0  a" in kernel(code)[0][1]["text"]


@pytest.mark.parametrize("shown", ["{}", "check({})", "next(hints({}))"])
def test_a_notebook_shows_pictures(kernel, shown):
    [(_, content)] = kernel(shown.format("Grid.parse('1.....2..3.....4')"))
    assert content["data"]["image/svg+xml"].startswith("<svg")
