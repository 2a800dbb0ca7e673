"""`convert`, `--input`, a solution that the file holds, and output that is redirected."""

import errno
import html
import io
import json
import os
import re
import sys

import pytest
from helpers import HARD, HARD_SOLVED, SEVERAL, cli

from lazytree import OutOfBudget, count_solutions, solutions
from lazytree.cli import main
from lazytree.sudoku import Grid

HEADING = {"title": "<b>Étude</b>", "author": "A & B", "grade": "hard"}
KILLER = Grid.parse("1" + "." * 15, cages=[(7, [(2, 0), (2, 1)])], rules=["anti_knight"])
WRONG = HARD_SOLVED[0] + HARD_SOLVED[2:0:-1] + HARD_SOLVED[3:]


@pytest.fixture
def run(capsys, tmp_path):
    def run(text, *args):
        path = tmp_path / "in.txt"
        path.write_text(text, encoding="utf-8")
        return main([*args, str(path)]), *capsys.readouterr()

    return run


@pytest.mark.parametrize("form", ["json", "fpuzzles", "svg", "html"])
def test_convert_keeps_the_rules_and_the_heading(run, form):
    fields = HEADING | json.loads(KILLER.to_json())
    status, converted, err = run(json.dumps(fields), "convert", "--format", form)
    assert (status, err) == (0, "") and "<b>" not in converted * (form != "json")
    assert json.loads(run(converted, "convert", "--format", "json")[1]) == fields


def test_convert_does_not_solve(run):
    text = f"puzzle,solution\n{HARD},{HARD_SOLVED}\n"
    assert run(text, "convert") == (0, HARD.replace("0", ".") + "\n", "")


@pytest.mark.parametrize("form", ["line", "csv"])
def test_convert_says_when_it_loses_rules(run, form):
    assert "not the rules" in run(KILLER.to_json(), "convert", "--format", form)[2]


def test_a_sheet_shows_the_heading(run):
    sheet = run(json.dumps(HEADING | {"grid": HARD}), "solve", "--format", "html")[1]
    shown = html.unescape(re.sub("<[^>]*>", "", sheet))
    assert all(text in shown for text in HEADING.values())


def test_input_names_the_format(run):
    text = "1.....2..3.....4\n" * 16
    assert len(run(text, "convert")[1].split()) == 16
    assert len(run(text, "convert", "--input", "grids")[1].split()) == 1
    status, _, err = run(text, "count", "--input", "xml")
    assert status == 2 and "the format is xml" in err


@pytest.mark.parametrize(
    "layout", ['{{"grid": "{}", "solution": "{}"}}', "puzzle,solution\n{},{}", "{}\nSolution: {}"]
)
def test_check_compares_the_solution_in_the_file(run, layout):
    assert run(layout.format(HARD, HARD_SOLVED), "check") == (0, f"unique\t{HARD_SOLVED}\n", "")
    differs = f"unique\t{HARD_SOLVED}\tthe file's solution differs: r1c2 r1c3\n"
    assert run(layout.format(HARD, WRONG), "check") == (1, differs, "")


@pytest.mark.parametrize("heading", ["Solutions", "[Solutions]"])
def test_check_says_how_many_solutions_of_a_book_it_did_not_compare(run, heading):
    book = "\n".join([HARD, HARD, HARD, heading, WRONG, WRONG, WRONG])
    _, out, err = run(book, "check")
    assert out.count("unique") == 3 and out.count("solution differs") == 1
    assert "solutions that were not compared: 2;" in err
    assert run(book, "count") == (0, "1\n" * 3, "")


def test_check_says_that_it_did_not_wait_for_a_solution_in_a_pipe():
    done = cli("check", stdin=f"{HARD}\nSolution: {WRONG}\n")
    assert done.stdout == f"unique\t{HARD_SOLVED}\n" and "not compared: 1;" in done.stderr


def test_a_damaged_solution_matters_only_to_check(run):
    text = f"puzzle,solution\n{HARD},{HARD_SOLVED[1:]}\n"
    assert "differs: it has 80 cells" in run(text, "check")[1]
    assert run(text, "solve") == (0, HARD_SOLVED + "\n", "")


def test_any_of_several_solutions_will_do(run):
    for solution in [*solutions(SEVERAL)][-2:]:
        assert "solution differs" not in run(f"{SEVERAL},{solution}", "check")[1]


def test_clashing_clues_are_named_in_their_own_symbols(run):
    status, out, err = run("A... .... A... ....", "solve")
    assert (status, out) == (1, "none\n") and "r1c1=A and r3c1=A clash" in err
    assert run("12....3..4......", "solve") == (1, "none\n", "")


def test_a_checkpoint_does_not_hide_that_a_jigsaw_is_impossible(run, tmp_path):
    regions = [[r // 3 * 3 + c // 3 for c in range(9)] for r in range(9)]
    regions[8][5:7] = [8, 7]  # these two cells would have to be equal
    jigsaw, checkpoint = Grid.parse("." * 81, regions=regions), tmp_path / "count.json"
    with pytest.raises(OutOfBudget):
        count_solutions(jigsaw, max_nodes=100, checkpoint=checkpoint)
    answer = run(jigsaw.to_json(), "count", "--timeout", "60", "--checkpoint", str(checkpoint))
    assert answer == (1, "0\n", "")


def test_an_empty_grid_is_no_folder(monkeypatch, capsys):
    monkeypatch.setattr(os.path, "exists", lambda path: True)  # as Windows says of dots
    assert (main(["count", "." * 16]), capsys.readouterr().out) == (0, "288\n")


def test_redirected_output_is_utf8():
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = cli("convert", "--symbols", "♠♥♦♣", stdin="♠.....♥..♦.....♣", env=env, encoding="utf-8")
    assert done.stdout.replace(" ", "") == "♠.....♥..♦.....♣\n"


@pytest.mark.parametrize(("platform", "status"), [("win32", 0), ("linux", 2)])
def test_a_closed_pipe_on_windows(monkeypatch, tmp_path, platform, status):
    class ClosedPipe(io.StringIO):
        def write(self, text):
            monkeypatch.setattr(sys, "platform", platform)
            raise OSError(errno.EINVAL, "Invalid argument")

        def fileno(self):
            return file.fileno()

    with open(tmp_path / "out", "w") as file:
        monkeypatch.setattr(sys, "stdout", ClosedPipe())
        assert main(["solve", HARD]) == status


@pytest.mark.parametrize(
    "document",
    [
        '<sudoku title="T" Author="A" difficulty="hard"><puzzle>{}</puzzle></sudoku>',
        '<sudoku title="Book" author="A"><puzzle title="T" level="hard">{}</puzzle></sudoku>',
        '<opensudoku author="A"><game name="T" level="hard" data="{}"/></opensudoku>',
    ],
)
def test_a_heading_in_xml_attributes(run, document):
    _, converted, _ = run(document.format(HARD), "convert", "--format", "json")
    assert converted.startswith('{"title":"T","author":"A","grade":"hard",')


def as_fpuzzles(**fields):
    return json.dumps({"size": 4, "grid": [[{}] * 4] * 4, **fields})


@pytest.mark.parametrize(("last_row", "differs"), [([4, 3, 2, 1], False), ([4, 3, 1, 2], True)])
def test_an_fpuzzles_solution_in_rows(run, last_row, differs):
    rows = [[1, 2, 3, 4], [3, 4, 1, 2], [2, 1, 4, 3], last_row]
    _, verdict, _ = run(as_fpuzzles(solution=rows), "check")
    assert ("solution differs" in verdict) == differs


def test_a_ruleset_under_metadata_warns(run):
    status, out, err = run(as_fpuzzles(metadata={"ruleset": "Kings are shy."}), "count")
    assert (status, out) == (0, "288\n") and "rules text" in err


@pytest.mark.parametrize("label", ["Expected solution:", "Output:", "The correct answer"])
def test_a_wrong_solution_under_a_longer_label(run, label):
    wrong = HARD_SOLVED[::-1]  # it does not keep the clues, so only its label tells what it is
    _, verdict, _ = run(f"{HARD}\n{label}\n{wrong}\n", "check")
    assert verdict.count("\n") == 1 and "solution differs" in verdict


def test_numbers_as_source_code_writes_them():
    rows = "[[+1, 0, 0, 0], [0, 0, 2., 0], [0, 03, 0, 0], [0, 0, 0, 0x4]]"
    text = f"x = {{'grid': {rows}, 'plays': 1_000, 'bias': -.5}}"
    assert Grid.parse(text) == Grid.parse("1... ..2. .3.. ...4")


def test_a_cage_whose_numbers_are_strings(run):
    def count(cells):
        return run(json.dumps({"grid": "." * 16, "cages": [["7", cells]]}), "count")[:2]

    assert count([["2", "0"], ["2", "1"]]) == (0, "48\n")
    assert count(["20", "21"]) == (2, "")  # these might count from 0 or from 1


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"tags": ["nabner"]}, "unknown option 'tags'"),
        ({"rules": "the grid. " * 10_001}, "limit of 100,000"),
        ({"symbols": "a " * 10_000}, "9 different symbols"),
    ],
)
def test_a_short_refusal_of_a_field(run, fields, cause):
    status, _, err = run(json.dumps({"grid": HARD, **fields}), "count")
    assert status == 2 and cause in err and len(err) < 400


@pytest.mark.parametrize(("name", "is_played"), [("current", True), ("board", False)])
def test_a_game_that_was_filled_to_the_end_with_a_mistake(run, name, is_played):
    record = {"puzzle": "1.....2..3.....4", name: "1423342143122134"}
    _, hint, _ = run(json.dumps(record), "hint")
    assert hint.startswith("Mistake: the 4 in r1c2") == is_played
