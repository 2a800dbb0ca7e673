"""The rules in words: each kind once, and with its cells wherever the marks leave doubt."""

import re
from random import Random

import pytest
from definitions import some_rules
from helpers import random_rows

from lazytree.sudoku import Grid
from lazytree.sudoku.rules import (
    Arrow,
    Between,
    BoxIndexer,
    Cage,
    Clone,
    Different,
    Entropic,
    Lockout,
    Maximum,
    Minimum,
    Modular,
    Only,
    Palindrome,
    Quad,
    Renban,
    RowIndexer,
    Sandwich,
    Sum,
    Thermo,
    Whisper,
    WhiteDot,
    XSum,
)
from lazytree.sudoku.rules._base import NAMED

BOXES = [r // 2 * 2 + c // 3 for r in range(6) for c in range(6)]
ROW = [(0, c) for c in range(6)]
EVEN = [2, 4, 6]


def said(*rules, side=6, **options):
    """The sentences after the one about rows, columns and boxes."""
    return Grid.parse("." * side**2, rules=rules, **options).rules_text().splitlines()[1:]


def test_every_kind_of_rule_has_a_sentence_of_its_own():
    random, sentences = Random(0), {}
    for name in NAMED:
        rule = some_rules(name, random, random_rows(random, (2, 3), 1), BOXES, 1)[-1]
        sentences[name] = said(rule)[0]
        assert re.fullmatch(r"[A-Z][^{}]+\.", sentences[name])
    assert len({*sentences.values()}) == len(NAMED)


@pytest.mark.parametrize(
    ("rules", "side", "words"),
    [
        ([Only([(0, 0)], [1, 3, 5])], 6, "circle .* odd"),
        ([Only([(0, 0)], EVEN)], 6, "square .* even"),
        ([Only([(0, 0)], EVEN)], 9, "small digits"),
        ([Cage(ROW[:2], 5), Cage(ROW[2:4], 7)], 6, "cage .* add up"),
        ([Whisper(ROW, 5)], 9, "green .* at least 5"),
        ([Whisper(ROW, 4)], 9, "orange .* at least 4"),
        ([Whisper(ROW[:2], 3)], 9, "r1c1 r1c2 .* at least 3"),
        ([Entropic(ROW)], 8, "1/2/3, 4/5 and 6/7/8"),
        ([Entropic(ROW)], 10, "1/2/3, 4/5/6/7 and 8/9/10"),
        ([Modular(ROW)], 8, "1/4/7, 2/5/8 and 3/6"),
        ([Lockout(ROW)], 9, "at least 4"),
        ([Sandwich(ROW, 5)], 6, "the 1 and the 6"),
    ],
)
def test_a_sentence_gives_the_numbers_of_its_grid(rules, side, words):
    [sentence] = said(*rules, side=side, symbols=range(1, side + 1))
    assert re.search(words, sentence)


@pytest.mark.parametrize(
    "rules",
    [
        [Thermo([(1, 1), (1, 2), (1, 3)]), Thermo([(1, 1), (1, 2), (2, 2)])],
        [Arrow([(1, 1), (1, 2)]), Arrow([(1, 1), (2, 1)])],
        [Between(ROW[:3]), Between(ROW[2:])],
        [Whisper(ROW[:3], 3), Whisper(ROW[2:], 3)],
        [Renban(ROW[:3]), Entropic([(1, 1), (0, 1)])],
        [Minimum(ROW[:1]), Maximum(ROW[3:4])],
        [Different([(i, i) for i in range(6)]), Different([(i, 5 - i) for i in range(6)])],
    ],
)
def test_marks_that_meet_in_the_usual_ways_need_no_cells(rules):
    assert not re.search(r"r\dc\d", " ".join(said(*rules)))


@pytest.mark.parametrize(
    ("rules", "cells"),
    [
        ([Renban([(0, 0), (0, 2)])], "r1c1 r1c3"),  # it seems to pass through r1c2
        ([Renban(ROW[:2]), Renban(ROW[1:3])], "r1c2 r1c3"),  # they look like one line
        ([Palindrome(ROW[1:4]), Thermo(ROW[:2])], "r1c2 r1c3 r1c4"),
        ([Thermo(ROW[:2]), Thermo(ROW[1:3])], "r1c1 r1c2"),  # it has a bulb at each end
        ([Only([(0, 0)], EVEN), Thermo(ROW[:2])], "r1c1 is even"),  # the bulb hides it
        ([Only([(0, 1)], [1, 3, 5]), Palindrome(ROW[:2])], "r1c2 is odd"),  # it is no bulb
        ([RowIndexer(ROW[:2]), BoxIndexer(ROW[:1])], "row indexer are r1c1 r1c2"),
        ([Different([*ROW[:5], (1, 0)]), Minimum(ROW[5:])], "do not repeat in r1c1"),
        ([Arrow([(0, 1), (0, 0), (1, 0)], 2)], "written in r1c2 r1c1"),
        ([Cage([(0, 0), (2, 2)], 5)], "r1c1 r3c3"),
        ([Cage(ROW[:2], 5), Cage(ROW[1:3], 5)], "r1c2 r1c3"),
        ([WhiteDot([(0, 0), (1, 1)])], "r1c1 r2c2"),
        ([Quad(ROW[:4], [1, 2])], "1 2 all appear in r1c1 r1c2 r1c3 r1c4"),
        ([Clone(ROW[:2], [(3, 1), (3, 0)])], "as r4c2 r4c1"),
        ([Sum(ROW[:2], 5)], "r1c1 r1c2 add up to 5"),
        ([XSum(ROW[:3], 5)], "Along r1c1 r1c2 r1c3,"),
        ([XSum(ROW, 5), Sandwich(ROW, 2)], "r1c6, the first X digits add up to 5"),
    ],
)
def test_cells_are_named_where_marks_leave_doubt(rules, cells):
    assert cells in " ".join(said(*rules))


def test_symbols_and_regions_in_pieces_are_explained():
    assert said("anti_king", side=4, symbols="wxyz")[0].startswith("The symbols w x y z stand")
    assert said(side=4, regions="abba ccdd ccdd abba")[0] == "One region is r1c1 r1c4 r4c1 r4c4."
