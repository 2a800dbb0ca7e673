"""Grids as SVG and as text."""

from random import Random
from xml.etree import ElementTree

import pytest
from definitions import some_rules
from helpers import random_rows
from more_itertools import one

from lazytree.csp import AllDifferent
from lazytree.sudoku import Grid, Report, Verdict, check, hints
from lazytree.sudoku.draw._marked import COLORS, Marked
from lazytree.sudoku.draw._pens import UNICODE
from lazytree.sudoku.rules import (
    Cage,
    Different,
    Only,
    Quad,
    Renban,
    Sandwich,
    Skyscraper,
    Thermo,
    V,
    WhiteDot,
    XSum,
    Zipper,
)
from lazytree.sudoku.rules._base import NAMED

EMPTY, PUZZLE, JIGSAW = "." * 16, "1.....2..3.....4", "aaab cabb ccdb cddd"


def elements(svg, tag):
    return [*ElementTree.fromstring(svg).iterfind(f".//{{*}}{tag}")]


def cell_of(x, y):
    return round(float(y) / 40), round(float(x) / 40)


def texts(svg):
    """Each text with its cell. A text's y is its baseline."""
    found = elements(svg, "text")
    return [(cell_of(each.get("x"), float(each.get("y")) - 4), each.text) for each in found]


def shaded(svg, role):
    rects = [each for each in elements(svg, "rect") if each.get("fill") == COLORS[role][1]]
    return {cell_of(float(each.get("x")) + 20, float(each.get("y")) + 20) for each in rects}


def variants(name, count):
    """Random grids with rules of this name, and at times cages, regions or diagonals."""
    random = Random(name)
    for _ in range(count):
        box = random.choice([(2, 2), (2, 3), (3, 2), (3, 4)])
        side, full = box[0] * box[1], random_rows(random, box, 1)
        regions = [r // box[0] * box[0] + c // box[1] for r in range(side) for c in range(side)]
        names = [name, name, *["cage"] * random.randrange(3)]
        rules = [rule for each in names for rule in some_rules(each, random, full, regions, 1)]
        options = {"box": box, "diagonal": random.random() < 0.3}
        if name != "disjoint_groups" and random.random() < 0.3:
            options = {"regions": JIGSAW if side == 4 else random.sample(regions, side**2)}
        try:
            yield Grid.parse(random_rows(random, box, 0.3), rules=rules, **options)
        except ValueError as error:
            assert "twice" in str(error)


@pytest.mark.parametrize("name", sorted(NAMED))
def test_every_rule_is_drawn_on_the_paper_and_reads_back_from_text(name):
    grids = [*variants(name, 5)]
    assert grids
    for grid in grids:
        svg = grid.svg()
        others = [rule for rule in grid.rules if rule.name != name]
        regions = grid._options().get("regions")
        bare = Grid.parse(grid.rows, box=grid.box, regions=regions, rules=others)
        assert len(svg) > len(Grid.parse(bare, diagonal=grid._rules.diagonal).svg())
        left, top, width, height = map(float, ElementTree.fromstring(svg).get("viewBox").split())
        for text in elements(svg, "text"):
            assert 0 < float(text.get("x")) - left < width
            assert 0 < float(text.get("y")) - top < height
        assert Grid.parse(grid.pretty()) == grid
        assert Grid.parse("".join(text for text, _ in Marked(grid).frame(UNICODE))) == grid


def test_marks_stand_where_their_cells_are():
    row, column = [(1, c) for c in range(4)], [(r, 2) for r in (3, 2, 1, 0)]
    rules = [Sandwich(row, 5), Cage([(3, 1), (2, 1)], 7), Thermo([(0, 3), (0, 2)])]
    svg = Grid.parse(EMPTY, rules=rules).svg()
    assert {((1, -1), "5"), ((2, 1), "7")} <= {*texts(svg)}
    bulb = max(elements(svg, "circle"), key=lambda circle: float(circle.get("r")))
    assert cell_of(bulb.get("cx"), bulb.get("cy")) == (0, 3)
    assert ((4, 2), "6") in texts(Grid.parse(EMPTY, rules=[XSum(column, 6)]).svg())


def test_outside_clues_of_each_kind_look_different():
    row = [(1, c) for c in range(4)]

    def shapes(kind):
        svg = Grid.parse(EMPTY, rules=[kind(row, 3)]).svg()
        return len(elements(svg, "circle")), len(elements(svg, "rect"))

    assert len({shapes(kind) for kind in (Sandwich, XSum, Skyscraper)}) == 3


def test_a_line_along_another_leaves_it_in_sight():
    pair = [(0, 0), (0, 1)]
    svg = Grid.parse(EMPTY, rules=[Renban(pair), Zipper(pair[::-1])]).svg()
    lower, upper = (float(path.get("stroke-width")) for path in elements(svg, "path")[:2])
    assert upper < 0.7 * lower


def test_the_rules_stand_under_the_picture():
    grid = Grid.parse(EMPTY, rules=["anti_knight", AllDifferent([(0, 0), (3, 3)])], diagonal=True)
    assert " ".join(text for _, text in texts(grid.svg())) == (
        "Digits do not repeat along a blue diagonal. Cells a knight's move apart hold different"
        " digits. The AllDifferent constraint at r1c1 r4c4 holds."
    )
    assert texts(Grid.parse(EMPTY).svg()) == []


def test_no_mark_hides_another():
    pair = [(0, 0), (0, 1)]
    svg = Grid.parse(EMPTY, rules=[WhiteDot(pair), V(pair)]).svg()
    assert len({each.get("cy") for each in elements(svg, "circle") if each.get("cx") == "20"}) == 2
    svg = Grid.parse(EMPTY, rules=[Different(pair), Different([(1, 0), (1, 1)])]).svg()
    assert len({each.get("fill") for each in elements(svg, "rect")} - {"#ffffff"}) == 2


def test_a_dot_between_distant_cells_is_joined_to_them():
    assert 'd="M0 0 80 40"' in Grid.parse(EMPTY, rules=[WhiteDot([(0, 0), (1, 2)])]).svg()


def test_a_thermometer_that_ends_in_a_bulb_shows_its_direction():
    pictures = [
        Grid.parse(EMPTY, rules=[Thermo(pair), Thermo([(0, 1), (1, 1)]), Thermo([(0, 0), (1, 0)])])
        for pair in [[(0, 0), (0, 1)], [(0, 1), (0, 0)]]
    ]
    assert 'd="M12 0 26 0M' in pictures[0].svg() and 'd="M28 0 14 0M' in pictures[1].svg()


def test_values_in_marks_are_written_in_the_grids_symbols():
    rules = [Only([(3, 3)], [1, 2]), Only([(3, 3)], [2, 3])]
    rules.append(Quad([(0, 0), (0, 1), (1, 0), (1, 1)], [3, 4]))
    found = texts(Grid.parse(EMPTY, symbols="abcd", rules=rules).svg())
    assert [text for cell, text in found if cell == (3, 3)] == ["b"]
    assert "c d" in dict(found).values()


def test_candidates_cells_and_caption():
    grid = Grid.parse(PUZZLE)
    svg = grid.svg(candidates={(0, 1): iter([2, 4])}, cells=[(2, 3)], caption="<b>é\x00 & co")
    assert [text for cell, text in texts(svg) if cell == (0, 1)] == ["2", "4"]
    assert shaded(svg, "guess") == {(2, 3)}
    assert texts(svg)[-1][1] == r"<b>é\x00 & co" and svg.isascii()
    with pytest.raises(IndexError, match="outside"):
        grid.svg(cells=[(4, 0)])
    with pytest.raises(ValueError, match="from 1 to 4"):
        grid.svg(candidates={(0, 1): [0]})


def test_a_hint_shows_what_it_places_and_why():
    hint = next(hints(Grid.parse(PUZZLE)))
    r, c, value = one(hint.placed)
    svg = hint._repr_svg_()
    assert shaded(svg, "placed") == {(r, c)}
    assert shaded(svg, "guess") == {*hint.cells} - {(r, c)}
    assert [text for cell, text in texts(svg) if cell == (r, c)] == [str(value)]
    assert str(hint) in " ".join(text for _, text in texts(svg))


def test_a_report_shows_its_evidence():
    many, none = check(Grid.parse("123434122.4.4.2.")), check(Grid.parse("12....3..4......"))
    assert len(elements(many._repr_svg_(), "svg")) == 2
    assert shaded(many.svg(), "guess") == {*many.differences}
    assert shaded(none.svg(), "undone") == {(0, 0), (0, 1), (1, 2)}
    clash = check(Grid.parse("4" + "." * 15, rules=[Thermo([(0, 0), (1, 0)])])).svg()
    assert "thermometer at r1c1" in " ".join(text for _, text in texts(clash))
    assert Report(Verdict.NONE, (), (), ())._repr_svg_() is None


def test_walls_on_a_terminal():
    cages = [(7, [(1, 1), (1, 2)]), (None, [(3, 1), (3, 2)])]
    grid = Grid.parse(PUZZLE, cages=cages, rules=[Thermo([(0, 0), (0, 1)])])
    assert "".join(text for text, _ in Marked(grid).frame(UNICODE)).splitlines()[1:] == [
        "Not drawn:",
        "- thermo: r1c1 r1c2",
        "┏━━━━━━━┳━━━━━━━┓",
        "┃ 1   . ┃ .   . ┃",
        "┃   ┌7──╂───┐   ┃",
        "┃ . │ . ╏ 2 │ . ┃",
        "┣━━━┷━━━╋━━━┷━━━┫",
        "┃ .   3 ┃ .   . ┃",
        "┃   ┌?──╂───┐   ┃",
        "┃ . │ . ╏ . │ 4 ┃",
        "┗━━━┷━━━┻━━━┷━━━┛",
    ]


def test_a_damaged_drawing_is_refused_and_never_loses_a_wall():
    cages = [(7, [(1, 1), (1, 2)]), (3, [(3, 0), (3, 1)])]
    grid = Grid.parse(PUZZLE, regions=JIGSAW, cages=cages)
    text, lines = grid.pretty(), grid.pretty().splitlines()
    damaged = ["\n".join(lines[:n] + lines[n + 1 :]) for n in range(len(lines))]
    damaged += [text[:n] for n in range(1, len(text))]
    walls = [n for n in range(len(lines[0]), len(text)) if text[n] in "#|:=-~+"]
    damaged += [text[:n] + " " + text[n + 1 :] for n in walls]
    for each in damaged:
        with pytest.raises(ValueError):
            Grid.parse(each)
    assert Grid.parse(text.replace("# 1 ", "# 2 ")) == grid.place(0, 0, 2)
    with pytest.raises(ValueError, match="cannot be read back"):
        Grid.parse(Grid.parse(PUZZLE, rules=[AllDifferent([(0, 1), (3, 2)])]).pretty())


def test_a_drawing_reads_back_with_its_options_given_again():
    options = {"symbols": "=+-~", "regions": JIGSAW, "cages": [(7, [(1, 1), (1, 2)])]}
    grid = Grid.parse("=.....+..-.....~", **options)
    assert Grid.parse(grid.pretty(), **options) == grid
