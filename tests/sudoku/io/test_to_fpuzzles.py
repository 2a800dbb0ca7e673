"""A link holds the same puzzle, and draws it, or it is refused."""

import json
from random import Random

import pytest
from definitions import WHOLE_GRID, some_rules
from helpers import random_rows

from lazytree import solutions
from lazytree.csp import AllDifferent
from lazytree.sudoku import Grid
from lazytree.sudoku.io._links import unpacked
from lazytree.sudoku.rules import (
    AllBlackDots,
    Arrow,
    BlackDot,
    Lockout,
    Minimum,
    Only,
    Quad,
    Renban,
    Sandwich,
    Sum,
    V,
    Whisper,
    WhiteDot,
    XSum,
)
from lazytree.sudoku.rules._base import NAMED

EMPTY = "." * 16
BOXES = [r // 2 * 2 + c // 2 for r in range(4) for c in range(4)]
ROW = [(0, c) for c in range(4)]
PAIR, BLOCK = ROW[:2], [(0, 0), (0, 1), (1, 0), (1, 1)]

# The keys for which SudokuPad's decoder draws something. It passes over the add-ons' keys.
DRAWN = """arrow betweenline cage circle clone difference even extraregion killercage line
littlekillersum maximum minimum odd palindrome quadruple ratio rectangle sandwichsum text
thermometer xv""".split()  # noqa: SIM905


def data_of(*rules, side=4):
    return unpacked(Grid.parse("." * side**2, rules=rules).link())


def drawing(*rules, side=4):
    """What a solver sees in SudokuPad, without the rules text."""
    data = data_of(*rules, side=side)
    marks = {
        key: [{**mark, "fromConstraint": None} for mark in data[key]] for key in DRAWN & data.keys()
    }
    pencilled = [cell.get("centerPencilMarks") for row in data["grid"] for cell in row]
    return json.dumps([marks, pencilled], sort_keys=True)


@pytest.mark.parametrize("name", sorted(NAMED.keys() - {"all_x", "all_v"}))
def test_a_link_has_the_solutions_of_its_puzzle(name):
    random, written = Random(name), 0
    for _ in range(1000):
        rows = random_rows(random, (2, 2), 1)
        names = [name, *random.sample(sorted(NAMED), random.randrange(2))]
        rules = [rule for each in names for rule in some_rules(each, random, rows, BOXES, 1)]
        # A 1 beside a 2 has been given both dots, of which a link takes one.
        rules = [*{str(rule.get("cells", rule)): rule for rule in rules}.values()]
        try:
            grid = Grid.parse(EMPTY, rules=rules)
            link = grid.link()
        except ValueError as error:
            assert "twice" in str(error) or "f-puzzles cannot hold the " in str(error)
            continue
        assert {s.rows for s in solutions(Grid.parse(link))} == {s.rows for s in solutions(grid)}
        if (written := written + 1) == 3:
            break
    assert written


def test_each_kind_of_mark_is_drawn_unlike_any_other():
    cells = dict.fromkeys(["x", "v", "white_dot", "black_dot"], PAIR)
    cells |= {"quad": BLOCK, "sum": [(0, 1), (1, 0)]}
    fields = {"total": 4, "seen": 4, "gap": 2, "values": [1, 2], "copy": [(3, c) for c in range(4)]}
    rules = [
        {"rule": name, "cells": cells.get(name, ROW)}
        | {field: fields[field] for field in fields.keys() & NAMED[name].__dataclass_fields__}
        | ({"total": 10} if name == "cage" else {})
        for name in NAMED.keys() - WHOLE_GRID
    ]
    rules += [Whisper(ROW, 1), Whisper(ROW, 3), Only(ROW, [1, 3]), Only(ROW, [2, 4])]
    assert len({drawing(), *map(drawing, rules)}) == 1 + len(rules)


def test_drawings_are_on_the_cells_of_their_rules():
    data = data_of(Lockout(ROW[1:]), XSum(ROW[::-1], 7))
    assert [line["lines"] for line in data["line"]] == [[["R1C2", "R1C3", "R1C4"]]]
    assert [(each["cells"], each["angle"]) for each in data["rectangle"]] == [
        (["R1C2"], 45),
        (["R1C4"], 45),
    ]
    assert data["circle"][0]["cells"] == data["text"][0]["cells"] == ["R1C5"]


def test_a_link_has_its_title_author_and_rules_text():
    grid = Grid.parse(EMPTY, rules=["anti_knight", Renban(PAIR)])
    data = unpacked(grid.link('Étude "1" 🙂', "A & B"))
    assert (data["title"], data["author"]) == ('Étude "1" 🙂', "A & B")
    assert data["ruleset"].split("\n\n") == grid.rules_text().splitlines()
    assert unpacked(grid.link()).keys().isdisjoint(["title", "author"])


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (["all_v"], "no rule that means the same"),
        (["non_consecutive", BlackDot(PAIR)], "no rule that means the same"),
        ([AllBlackDots(), BlackDot(PAIR, 3)], "no rule that means the same"),
        ([AllDifferent([(0, 0), (3, 3)])], "no rule that means the same"),
        ([WhiteDot(PAIR, 0)], "0 means"),
        ([BlackDot(PAIR, 0)], "0 means"),
        ([Sum([(0, 1), (1, 0)], 0)], "0 means"),
        ([Sum([(1, 1), (2, 2)], 4)], "whole diagonal"),
        ([Sandwich(ROW[:3], 2)], "whole row or column"),
        ([Minimum([cell]) for cell in PAIR], "would count as one"),
        ([WhiteDot([(0, 0), (0, 2)])], "share no side"),
        ([V([(0, 0), (1, 1)])], "share no side"),
        ([Quad(ROW, [1])], "round a corner"),
        ([Renban([(0, 0), (0, 2)])], "do not touch"),
        ([Arrow([(0, 0), (2, 2)])], "must touch"),
        ([Arrow([(0, 1), (0, 0), (1, 0)], 2)], "rightwards or downwards"),
        ([WhiteDot(PAIR), V(PAIR)], "would hide"),
        ([Sandwich(ROW, 2), XSum(ROW, 3)], "would hide"),
        ([Quad(BLOCK, [1]), Quad(BLOCK, [2])], "would hide"),
        ([Only(PAIR, [1]), Only(PAIR, [2])], "leaves r1c1 no value"),
    ],
)
def test_what_a_link_cannot_hold_or_show_is_refused_with_the_cause(rules, cause):
    with pytest.raises(ValueError, match=f"f-puzzles cannot hold the .*{cause}"):
        data_of(*rules)


def test_a_pill_is_written_only_up_to_9x9():
    assert data_of(Arrow(ROW, 2), side=9)["arrow"][0]["cells"] == ["R1C1", "R1C2"]
    with pytest.raises(ValueError, match="solvers disagree"):
        data_of(Arrow(ROW, 2), side=10)
