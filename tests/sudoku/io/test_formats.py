"""`format=`, saved games, maps of regions, and the notes that come with a puzzle."""

import io
import json

import pytest
from helpers import HARD, HARD_SOLVED
from more_itertools import one, sliced

from lazytree import count_solutions
from lazytree.sudoku import Grid, read
from lazytree.sudoku.io import _grids
from lazytree.sudoku.io._formats import FORMATS
from lazytree.sudoku.io._read import INPUT_FORMATS, records

P, S = HARD.replace("0", "."), HARD_SOLVED
GRID, SOLVED = Grid.parse(P), Grid.parse(S)
KILLER = Grid.parse("." * 16, cages=[(3, [(0, 0), (1, 0)])])
PLAYED = S[:3] + P[3:]
ENTERED = ((0, 1, 1), (0, 2, 2))
MARKED = "8+1+2" + P[3:]
REGIONS = "000111222" * 2 + "030111222" + "330444555" + "333444555" * 2 + "666777888" * 3


def grids(text, format=None):
    return [*read(io.StringIO(text), format=format)]


def record(text):
    _, found = one(records(io.StringIO(text), "utf-8", None, {}))
    return found


def drawn(cells, between=""):
    return "".join(between.join(row) + "\n" for row in sliced(cells, 9))


def nested(cells):
    return [[*map(int, row)] for row in sliced(cells.replace(".", "0"), 9)]


def saved_game(version, notes, attribute="data"):
    cells = "".join(
        f"{now.replace('.', '0')}|{notes}|{int(given == '.')}|"
        for given, now in zip(P, PLAYED, strict=True)
    )
    return f'<opensudoku><game {attribute}="version: {version}&#10;{cells}"/></opensudoku>'


SAMPLES = [
    (f"{P}\n", {"lines", "csv"}),
    (f"Easy ones\n# a comment\n\n7 {P} 3.5\n", {"lines", "csv"}),
    (f"id,puzzle\n1,{P}\n", {"lines", "csv"}),
    (f"Grid 01\n{drawn(P)}", {"grids"}),
    (GRID.pretty(), {"grids"}),
    (FORMATS["csv"](GRID), {"grids", "csv"}),
    (GRID.to_json(), {"json"}),
    (json.dumps({"grid": P}, indent=2), {"json"}),
    (f"board = {nested(P)}", {"json"}),
    (f"<sudoku>{P}</sudoku>", {"xml"}),
    (GRID.link(), {"fpuzzles"}),
]


@pytest.mark.parametrize("format", INPUT_FORMATS)
@pytest.mark.parametrize(("text", "formats"), SAMPLES, ids=range(len(SAMPLES)))
def test_a_named_format_reads_its_own_files_and_no_others(text, formats, format):
    if format in formats:
        assert grids(text, format) == grids(text) == [GRID]
    else:
        with pytest.raises(ValueError, match="line"):
            grids(text, format)


def test_a_named_format_overrules_the_guess():
    small = "1.....2..3.....4\n" * 16
    assert [*map(len, grids(small))] == [*map(len, grids(small, "lines"))] == [4] * 16
    assert [*map(len, grids(small, "grids"))] == [16]
    large = "1.....2..3.....G\n" * 16
    assert [*map(len, grids(large))] == [16]
    with pytest.raises(ValueError, match="'G' is neither"):
        grids(large, "lines")
    assert grids(f"<set><p>{P}</p></set>", "xml") == grids(f'"{P}"', "json") == [GRID]
    assert grids(f"[7, easy] {P}", "lines") == [GRID]
    with pytest.raises(ValueError, match="format is one of"):
        grids(P, "sdk")


@pytest.mark.parametrize(
    "text",
    [
        saved_game(1, "1,2,"),
        saved_game(2, "3|"),
        saved_game(3, "3"),
        saved_game(4, "3|0"),
        saved_game(5, "3|0|1", "cells_data"),
        MARKED,
        f"7,{MARKED},hard",
        f":0000:x:{MARKED}:::",
        json.dumps({"grid": MARKED}),
        "8+1+2" + drawn(P)[3:],
        "8 +1 +2" + drawn(P, " ")[5:],
        f"[Puzzle]\n{drawn(P)}[State]\n{drawn(PLAYED)}",
        f"initial,board\n{P},{PLAYED}",
        json.dumps({"puzzle": P, "state": nested(PLAYED), "solution": S}),
        "<grid>"
        + "".join(
            f'<cell given="{given != "."}">{now}</cell>'
            for given, now in zip(P, PLAYED, strict=True)
        )
        + "</grid>",
    ],
    ids=lambda text: text[:36],
)
def test_entered_digits_are_told_from_the_clues(text):
    assert (record(text).grid, record(text).entered) == (GRID, ENTERED)
    assert Grid.parse(text) == GRID


def test_a_plus_is_still_a_blank():
    assert grids(P.replace(".", "+")) == grids(drawn(P.replace(".", "+"))) == [GRID]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (saved_game(6, "0|0|0|0"), "version '6' is not read"),
        (saved_game(3, "0|0"), "324 fields, and OpenSudoku version 3 has 243"),
        (saved_game(4, "0"), "243 fields"),
        (saved_game(3, "5").replace("8|5|0|", "8|0|5|", 1), "out of step"),
    ],
    ids=lambda text: text[:36],
)
def test_a_saved_game_that_does_not_fit_its_version(text, message):
    with pytest.raises(ValueError, match=message):
        grids(text)


@pytest.mark.parametrize("labels", ["012345678", "123456789", "ABCDEFGHI"])
@pytest.mark.parametrize(
    "layout",
    [
        lambda regions: drawn(regions) + drawn(P),
        lambda regions: f"{drawn(P)}\n{drawn(regions, ' ')}",
        lambda regions: f"{regions}\n{P}\n",
        lambda regions: f"{P} {regions}\n",
        lambda regions: f"puzzle,areas\n{P},{regions}\n",
        lambda regions: json.dumps({"puzzle": P, "layout": regions}),
        lambda regions: json.dumps([P, regions]),
    ],
)
def test_a_map_of_regions_is_no_puzzle(layout, labels):
    text = layout(REGIONS.translate(str.maketrans("012345678", labels)))
    for reader in (grids, Grid.parse):
        with pytest.raises(ValueError, match=r'map of regions.*"regions"'):
            reader(text)


@pytest.mark.parametrize("cells", ["0" * 81, "1" + "0" * 80, "1" * 81, S, "11" + S[2:]])
def test_other_grids_are_no_maps(cells):
    assert grids(cells) == grids(drawn(cells)) == [Grid.parse(nested(cells))]


@pytest.mark.parametrize(
    "text",
    [
        f"Puzzle:   {P}\nSolution: {S}\n",
        f"{P}\nanswer = {S}\n",
        f"{P}\n# solution\n{S}\n",
        f"Puzzle 1\n{drawn(P)}\nSolution 1\n{drawn(S)}",
        f"{GRID.pretty()}\nHere is what the solver found as its solution:\n{SOLVED.pretty()}",
        f"[Puzzle]\n{drawn(P)}[Solution]\n{drawn(S)}",
        f"board = {nested(P)}\nsolution = {nested(S)}\n",
        json.dumps([{"name": "puzzle", "grid": P}, {"name": "solution", "grid": S}]),
        json.dumps({"puzzle": P, "solution": nested(S)}),
        json.dumps({"puzzles": [P], "solutions": [S]}),
        f"quizzes,solutions\n{HARD},{S}\n",
        f"{P},{S}\n",
        f"<sudoku><puzzle>{P}</puzzle><solution>{S}</solution></sudoku>",
        f'<sudoku puzzle="{P}" solution="{S}"/>',
    ],
    ids=lambda text: text[:14],
)
def test_a_solution_belongs_to_its_puzzle(text):
    assert grids(text) == [GRID]
    assert record(text).stated_solution() == SOLVED
    assert record(text).entered == ()


@pytest.mark.parametrize(
    "text",
    [
        f"{P}\n{S}\n",
        f"Puzzle 1\n{drawn(P)}\nSolution\n{drawn(S)}\nPuzzle 2\n{drawn(S)}",
        f"puzzle,solution\n{P},{S}\n{S},{S}\n",
    ],
    ids=range(3),
)
def test_a_filled_grid_with_no_such_label_is_a_puzzle(text):
    assert grids(text) == [GRID, SOLVED]


def test_a_label_covers_only_as_many_grids_as_there_were_puzzles():
    other, its_solution = Grid.parse(P[::-1]), Grid.parse(S[::-1])
    assert grids(f"{P}\nSolution: {S}\n{its_solution}\n") == [GRID, its_solution]
    assert grids(f"{P}\n{other}\nSolutions\n{S}\n{its_solution}\n") == [GRID, other]


@pytest.mark.parametrize(
    "fields",
    [
        {"values": P, "info": {"steps": [*range(58)]}},
        {"grid": P, "info": {"steps": [*range(81)]}},
        {"grid": P, "order": [*range(81)], "times": [1.5, 2]},
        {"grid": P, "techniques": [1, 2, 2, 3] * 15},
        {"grid": P, "tags": ["hard", "x-wing", "hidden_quad", "diagonal symmetry"]},
        {"grid": [[*map(float, row)] for row in nested(P)], "box": [3.0, 3.0]},
        {"data": {"task": [[*map(float, row)] for row in nested(P)]}},
        [[[*map(float, row)] for row in nested(P)]],
        [*map(float, HARD)],
        {"_id": {"$oid": "507f1f77bcf86cd799439011"}, "author": {"name": "A"}, "grid": P},
        {"ref": "123e4567-e89b-12d3-a456-426614174000", "cells": P},
    ],
    ids=range(11),
)
def test_ordinary_json(fields):
    assert grids(json.dumps(fields)) == [GRID]


def test_numbers_in_source_code_may_be_padded():
    assert grids(f"board = [{', '.join(f'0{cell}' for cell in HARD)}]") == [GRID]


def test_a_title_may_be_any_text():
    for title in P[::-1], "2 + 2 - 4 x 12 . 3456789", GRID.link():
        assert Grid.parse(KILLER.to_json(title, title)) == KILLER


def test_an_object_says_why_its_link_is_not_read():
    with pytest.raises(ValueError, match="a short link holds no puzzle"):
        grids(json.dumps({"url": "https://sudokupad.app/a1b2c3"}))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "<sudoku>" + "<a>" * 8000 + "</a>" * 8000, "deeper than the limit of 50"),
        (lambda: "<sudoku>" + "<row/>" * 5001, "limit of 5,000 rows and cells"),
        (lambda: "[" + "0," * 100_000 + "]", "more cells than the 1,296"),
        (lambda: "[" + "''," * 250_000 + "]", "limit of 500,000 tokens"),
        (lambda: json.dumps({"grid": "0," * 50_001}), "limit of 100,000 characters"),
        (lambda: "1\n" * 5100, "no puzzle"),
    ],
    ids=range(6),
)
def test_limits(make, message):
    with pytest.raises(ValueError, match=message):
        grids(make())


def test_only_so_many_lines_of_text_stand_between_puzzles(monkeypatch):
    monkeypatch.setattr("lazytree.sudoku.io._scan.MAX_IDLE_LINES", 20)
    text = "Some words.\n" * 20 + "# a comment\n\n" * 30
    assert grids(f"{text}{P}\n{text}{drawn(P)}{text}") == [GRID, GRID]
    assert len(grids("1000\n0020\n0300\n0004\n\n" * 30)) == 30
    with pytest.raises(ValueError, match="line 21: no puzzle within the limit of 20 lines"):
        grids("1\n" * 100)


@pytest.mark.parametrize(
    "line", [lambda n: ["apple", "be", "cat"][n % 3], lambda n: f"{n},{n * 7 % 100},{n % 13},2.5"]
)
def test_a_file_of_another_kind_is_not_read_again_at_each_line(monkeypatch, line):
    tried, only_rows = [], _grids._only_rows

    def counted(run, before):
        tried.append(len(run))
        return only_rows(run, before)

    monkeypatch.setattr(_grids, "_only_rows", counted)
    with pytest.raises(ValueError, match="line"):
        grids("\n".join(map(line, range(1000))))
    assert sum(tried) < 10_000


def test_a_value_has_only_so_many_lists(monkeypatch):
    monkeypatch.setattr("lazytree.sudoku.io._literals.MAX_BRACKETS", 9)
    with pytest.raises(ValueError, match="limit of 9 lists"):
        grids(json.dumps(nested(P)))


def test_an_unknown_list_of_numbers_is_remembered():
    assert record(json.dumps({"grid": P, "shaded": [3, 5]})).notes.ignored == "the list 'shaded'"


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"grid": P, "tags": ["hard", "diagonal"]}),
        json.dumps({"grid": P, "meta": {"tags": "anti-knight"}}),
        json.dumps({"grid": P, "info": {"variant": "diagonal"}}),
        json.dumps({"grid": P, "row_sums": [10, 0, 35]}),
        f"puzzle,tags\n{P},killer\n",
        f"<sudoku><puzzle>{P}</puzzle><tags><tag>diagonal</tag></tags></sudoku>",
    ],
    ids=range(6),
)
def test_a_rule_among_the_notes_is_refused(text):
    with pytest.raises(ValueError, match=r"unknown option|gives a rule"):
        grids(text)


@pytest.mark.parametrize(
    "tag", ["arrow", "sandwich", "German whispers", "region sum", "Odd/Even", "X", "king's move"]
)
def test_a_tag_that_may_name_a_rule_is_refused(tag):
    for text in [
        json.dumps({"grid": P, "tags": ["hard", tag]}),
        json.dumps({"grid": P, "meta": {"keywords": f"daily, {tag}"}}),
        f"puzzle,tags\n{P},hard;{tag}\n",
        f"<sudoku><puzzle>{P}</puzzle><tags><tag>{tag}</tag></tags></sudoku>",
    ]:
        with pytest.raises(ValueError, match=r"unknown option|gives a rule"):
            grids(text)


def test_a_tag_may_name_a_rule_that_is_given():
    text = json.dumps({"grid": P, "diagonal": True, "tags": ["diagonal"]})
    assert grids(text) == [Grid.parse(P, diagonal=True)]


def test_cages_as_objects():
    def killer(**cage):
        cages = [{**cage, "cells": [[0, 0], [1, 0]]}]
        return Grid.parse(json.dumps({"grid": "." * 16, "cages": cages}))

    assert count_solutions(killer(sum=3)) == count_solutions(killer(total=3.0, id=1)) == 48
    with pytest.raises(ValueError, match="cage 0 is not"):
        killer(sum=3, operation="*")


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"Title": "Inkala", "author": "A", "difficulty": "evil", "grid": P}),
        f"name,setter,puzzle,grade\nInkala,A,{P},evil\n",
        f"{{name: 'Ink' 'al\\x61', author: `A`, level: \"evil\", grid: {nested(P)},}}",
    ],
    ids=range(3),
)
def test_a_heading(text):
    assert record(text).heading == ("Inkala", "A", "evil")
