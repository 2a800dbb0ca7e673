"""`--format svg` and `--format html`."""

import io
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from helpers import HARD, cli

from lazytree.cli import _pictures, main
from lazytree.sudoku import Grid, read

THERMO = {"rule": "thermo", "cells": [[0, 0], [0, 1]]}
PUZZLES = [
    {"grid": "<.....&..>.....@", "symbols": "<&>@", "rules": [THERMO]},
    {"grid": "123434122.4.4.2."},
    {"grid": "12....3..4......"},
]


@pytest.fixture
def file(tmp_path):
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, PUZZLES)))
    return str(tmp_path / "in.jsonl")


@pytest.mark.parametrize("form", ["svg", "html"])
@pytest.mark.parametrize("command", ["solve", "solve --all", "check --grade --minimal"])
def test_one_document_that_reads_back_as_its_puzzles(command, form, file, capsys):
    assert main([*command.split(), file, "--format", form]) == 1
    document = capsys.readouterr().out
    assert {"<", "&", ">"} <= {*ElementTree.fromstring(document).itertext()}
    assert re.search("none|No solution", document)
    again = [*read(io.StringIO(document))]
    assert again == [*read(file)] and again[0].symbols == (*"<&>@",)


@pytest.mark.thorough
def test_workers_draw_the_same(file):
    alone, shared = (
        cli("check", file, "--format", "html", *more) for more in [(), ["--workers=2"]]
    )
    assert alone.stdout == shared.stdout != ""


def test_generated_pictures_read_back(capsys):
    outputs = []
    for form in ["line", "svg", "html"]:
        main(["generate", "-n", "5", "--box", "2x2", "--seed", "1", "--format", form])
        outputs.append([*read(io.StringIO(capsys.readouterr().out))])
    assert outputs[0] == outputs[1] == outputs[2]


def test_faults_keep_their_numbers(capsys):
    args = ["solve", HARD, "." * 80, "1.....2..3.....4", "--keep-going", "--format", "html"]
    assert main(args) == 2
    captions = re.findall("<figcaption>(.*?)<", capsys.readouterr().out)
    assert captions == ["No. 1", "No. 2: error", "No. 3"] * 2


def test_endless_solutions_are_refused(capsys, monkeypatch):
    monkeypatch.setattr(_pictures, "MAX_PICTURES", 5)
    assert main(["solve", "--all", "." * 81, "--format", "svg"]) == 2
    out, err = capsys.readouterr()
    assert not out and "at most 5 pictures" in err


def pages_of(capsys, *args):
    """Each page's heading and footer, and the words of each figure outside its drawing."""
    main([*args, "--format", "html"])
    return [
        (
            page.findtext("h1"),
            page.findtext("footer"),
            [
                ["".join(part.itertext()) for part in figure if part.tag in ("figcaption", "p")]
                for figure in page.iter("figure")
            ],
        )
        for page in ElementTree.fromstring(capsys.readouterr().out).iter("section")
    ]


def test_a_book_has_a_title_grades_rules_and_page_numbers(capsys):
    args = ["generate", "-n", "3", "--box", "2x2", "--per-page", "2", "--sheet-title", "<Été>"]
    rules = "Each row, column and box holds the digits 1 to 4, once each."
    assert pages_of(capsys, *args) == [
        ("<Été>", "Page 1 of 3", [["No. 1 · easy", rules], ["No. 2 · easy", rules]]),
        ("<Été>", "Page 2 of 3", [["No. 3 · easy", rules]]),
        ("Solutions", "Page 3 of 3", [["No. 1"], ["No. 2"], ["No. 3"]]),
    ]


@pytest.mark.parametrize("form", ["json", "fpuzzles", "svg", "html"])
def test_title_author_and_grade_go_through_convert_and_into_a_sheet(form, tmp_path, capsys):
    heading = {"title": "<Été>", "author": "A & B", "grade": "hard"}
    main(["convert", json.dumps(heading | PUZZLES[1]), "--format", form])
    file = tmp_path / "converted"
    file.write_text(capsys.readouterr().out, "utf-8")
    (_, _, [[caption, _]]), _ = pages_of(capsys, "solve", str(file))
    assert caption == "No. 1 · <Été> · by A & B · hard"


def test_a_page_holds_as_few_puzzles_as_any_on_it_needs(capsys):
    killer = json.dumps({"grid": HARD, "cages": [[8, [[0, 0]]]]})
    pages = pages_of(capsys, "convert", *[HARD] * 7, *[killer] * 4, "." * 256)
    assert [len(figures) for name, _, figures in pages if name == "Sudoku"] == [6, 4, 1, 1]
    assert "dashed cage" in pages[1][2][1][1]


@pytest.mark.parametrize("options", ["--per-page 2", "--format html --per-page 25"])
def test_per_page_is_never_ignored(options, capsys):
    assert main(["generate", *options.split()]) == 2
    out, err = capsys.readouterr()
    assert not out and "--per-page" in err


@pytest.mark.skipif(
    not (shutil.which("chromium") and shutil.which("pdftotext")), reason="needs a browser"
)
@pytest.mark.thorough
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_printed_pages_hold_whole_grids(paper, tmp_path, capsys):
    variant = json.dumps({"grid": HARD, "cages": [[8, [[0, 0]]]]})
    main(["solve", *[HARD] * 12, variant, "." * 256, "--format", "html"])
    html, pdf = tmp_path / "sheet.html", tmp_path / "sheet.pdf"
    html.write_text(capsys.readouterr().out.replace("@page {", f"@page {{ size: {paper};"))
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "no-pdf-header-footer"]
    flags += ["disable-background-networking", "disable-component-update", "disable-sync"]
    flags += [f"user-data-dir={tmp_path / 'profile'}", f"print-to-pdf={pdf}"]
    flags += ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *(f"--{flag}" for flag in flags), html.as_uri()]
    subprocess.run(command, check=True, capture_output=True, timeout=100)
    pages = subprocess.check_output(["pdftotext", "-raw", pdf, "-"], text=True).split("\f")[:-1]
    clues = 81 - len(Grid.parse(HARD).empty_cells())
    symbols = iter([*[clues] * 12, clues + 1, 0, *[81] * 12, 82, 256])
    for number, page in enumerate(pages, 1):
        assert f"Page {number} of {len(pages)}" in page
        words = r"No\. \d+|Sudoku|Solutions|Page \d+ of \d+|(Each\srow|The\sdigits)[^.]*\."
        figures = len(re.findall(r"No\. \d+", page))
        shown = len(re.findall(r"\w", re.sub(words, "", page)))
        assert figures and shown == sum(next(symbols) for _ in range(figures))
    assert next(symbols, None) is None
