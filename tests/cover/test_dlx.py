import io

import pytest

from lazytree import count_solutions
from lazytree.cover._dlx import read_dlx


def covers(text):
    return count_solutions(read_dlx(io.StringIO(text), "utf-8")[0])


@pytest.mark.parametrize("name", ["x", "\\", "//", "x\\", "//x"])
@pytest.mark.parametrize("items", ["a b | {} /", "a b | / {}"])
def test_an_items_name_does_not_change_the_count(name, items):
    assert covers(f"{items.format(name)}\na {name}\nb /\nb\n") == 2
    assert covers(f"{items.format(name)}\na {name}\nb {name}\nb\n") == 1


@pytest.mark.parametrize(
    "text",
    [
        "| two covers\na b\na\nb\na b\n",
        "// two covers\na b // the items\na // one option\nb\na b\n",
        "a \\\n b\na\nb\na \\\n b\n",
        "a b|c\na c\nb\na b\n",
    ],
)
def test_comments_and_continued_lines(text):
    assert covers(text) == 2


@pytest.mark.parametrize("item", ["2|a", "1:2|a"])
def test_a_multiplicity_is_refused_by_name(item):
    with pytest.raises(ValueError, match=rf"line 1: '{item[:-2]}\|a' has a multiplicity"):
        covers(f"b {item}\na b\na\n")


def test_items_with_no_options_have_no_cover():
    assert covers("a b | c\n") == 0


def test_a_backslash_may_be_a_colour():
    assert covers("a b | x\na x:\\\nb x:\\\nb x:/\n") == 1
