import os
import select
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from helpers import HARD, queens, random_trees
from hypothesis import given
from PIL import Image

from lazytree import Tree, astar, bfs, dfs, iddfs
from lazytree.sudoku import Grid
from lazytree.view import draw, watch

NASTY = 'a"b\\N <i>&amp;\x1b[2J\n[bold]'


@pytest.mark.parametrize("strategy", [dfs, bfs, astar])
@given(random_trees)
def test_a_whole_drawing_shows_every_visit_under_its_parent(strategy, model):
    search = strategy(model)
    lines = str(draw(search, 10_000)).splitlines()
    assert len(lines) == search.stats.visited
    assert sum("[solution]" in line for line in lines) == len(model.expected())
    states = [eval(line[line.index("(") : line.index(")") + 1]) for line in lines]
    assert [line.index("(") for line in lines] == [4 * len(state) for state in states]
    assert not any("unexplored" in line for line in lines)


@pytest.mark.parametrize("strategy", [dfs, bfs, iddfs])
def test_the_unexplored_rest_is_marked(strategy):
    search = strategy(queens(6))
    assert "[unexplored]" in str(draw(search, max_nodes=10))
    assert search.stats.visited == 10
    assert "earlier" in str(draw(search, max_nodes=10))


def test_duplicates_and_dead_ends_are_marked():
    tree = Tree(0, lambda n: [1, 0] if n == 0 else [], lambda n: False, key=int)
    assert str(draw(dfs(tree))) == "0\n├── 1  [dead end]\n└── 0  [duplicate]"


def test_labels_stay_text(capsys):
    drawing = draw(dfs(Tree(NASTY, lambda s: [])))
    assert r'label="a\"b\\N <i>&amp;amp;\\x1b[2J\\n[bold]"' in drawing.dot()
    assert (
        r'a"b\N <i>&amp;\x1b[2J\n[bold]' in ElementTree.fromstring(drawing._repr_svg_()).itertext()
    )
    watch(dfs(Tree(NASTY, lambda s: [])))
    assert "\x1b" not in str(drawing) + capsys.readouterr().out


def test_a_grid_is_a_picture():
    grid = Grid.parse("<... .... .... ...&", symbols="<>&!", cages=[(3, [(0, 0), (0, 1)])])
    texts = list(ElementTree.fromstring(grid._repr_svg_()).itertext())
    assert texts[:3] == ["3", "<", "&"] and "< > & !" in texts[3]


def test_a_gif_has_a_bounded_number_of_frames(tmp_path, capsys):
    assert len(watch(dfs(queens(7)), solutions=None, gif=tmp_path / "queens.gif")) == 40
    assert len(capsys.readouterr().out.splitlines()) > 1000
    with Image.open(tmp_path / "queens.gif") as film:
        assert 100 <= film.n_frames <= 200


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_keys_work_and_the_terminal_is_left_as_it_was():
    import termios

    ours, theirs = os.openpty()
    before = termios.tcgetattr(theirs)
    env = {**os.environ, "NO_COLOR": "1", "TERM": "xterm", "PYTHONUTF8": "1"}
    command = [sys.executable, "-m", "lazytree", "watch", "--speed", "0.01", HARD]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=env) as process:
        screen = b""
        for awaited, key in [
            (b"nodes 1 ", b"n"),
            (b"paused", b"n"),
            (b"nodes 3 ", b"q"),
            (b"\x1b[?25h", b""),
        ]:
            while awaited not in screen:
                assert select.select([ours], [], [], 30)[0]
                screen += os.read(ours, 65536)
            os.write(ours, key)
    assert process.returncode == 0
    assert termios.tcgetattr(theirs) == before
    assert b"33m" not in screen and b"36m" not in screen and b"\x1b[4m" in screen
