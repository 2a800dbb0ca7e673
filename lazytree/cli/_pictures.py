"""`--format svg` and `--format html`, which gather a command's answers into one document."""

import io
import json
from argparse import Namespace
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial

from lazytree.cli._puzzles import Answer, Answerer, Setting, answer_each
from lazytree.sudoku import Grid, Report, Verdict
from lazytree.sudoku._check import reported
from lazytree.sudoku._heading import Heading
from lazytree.sudoku.draw._svg import svg
from lazytree.sudoku.io._formats import as_json
from lazytree.sudoku.io._record import Record
from lazytree.sudoku.io._sheet import Entry, one_svg, pages

MAX_PICTURES = 2_000


def answer_in_pictures(args: Namespace, answerer: Answerer, *, puzzles_first: bool = False) -> int:
    """As `answer_each`, for an answerer that gives each picture as a line of SVG."""
    with redirect_stdout(_Gatherer()) as gathered:
        status = answer_each(args, partial(_after_its_puzzle, answerer))
    print_pictures(args, gathered.entries, puzzles_first=puzzles_first)
    return status


def print_pictures(args: Namespace, entries: list[Entry], *, puzzles_first: bool) -> None:
    if args.format == "svg":
        print(one_svg(entries))
    else:
        title = args.sheet_title or "Sudoku"
        lines = pages(entries, puzzles_first=puzzles_first, per_page=args.per_page, title=title)
        print(*lines, sep="\n")


def _after_its_puzzle(
    answerer: Answerer, args: Namespace, setting: Setting, record: Record
) -> Answer:
    yield as_json(record.grid, record.heading)
    yield from answerer(args, setting, record)


class _Gatherer(io.TextIOBase):
    """It stands in for stdout, and sorts the lines by their puzzle."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._room = MAX_PICTURES

    def write(self, text: str) -> int:
        for line in text.splitlines():
            if line.startswith("{"):
                fields = json.loads(line)
                heading = Heading(*(fields.pop(name, "") for name in Heading._fields))
                self.entries.append(Entry(Grid.parse(json.dumps(fields)), [], heading))
            elif line == "error":
                self.entries.append(Entry(None, [line]))
            elif self._room:
                self.entries[-1].answers.append(line)
                self._room -= 1
            else:
                raise ValueError(f"svg and html hold at most {MAX_PICTURES:,} pictures")
        return len(text)


def verdict_pictures(
    report: Report, remarks: list[str], shaded: dict[tuple[int, int], str]
) -> list[str]:
    """What `check` draws. A unique puzzle also gets the remarks, and shading for spare clues."""
    first, *rest = reported(report)
    if report.verdict is Verdict.UNIQUE:
        first = replace(first, roles=shaded, caption="; ".join(["Unique", *remarks]) + ".")
    return [svg(marked) for marked in [first, *rest]]
