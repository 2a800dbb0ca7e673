"""`lazytree generate`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from lazytree._support.bar import Bar
from lazytree.api import solutions
from lazytree.cli._options import FINE, add_sheet, at_least, check_sheet, pair
from lazytree.cli._pictures import print_pictures
from lazytree.cli._solve import written
from lazytree.sudoku import Difficulty, Grid, generate, grade
from lazytree.sudoku._generating._generate import SYMMETRIES
from lazytree.sudoku._heading import Heading
from lazytree.sudoku.io._formats import FORMATS
from lazytree.sudoku.io._sheet import Entry, printed


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-n", type=at_least(0), default=1, help="how many (1)")
    add(
        "--box",
        type=pair,
        default=(3, 3),
        metavar="RxC",
        help="the rows and columns of a box (3x3)",
    )
    add("--seed", type=int, help="the same seed gives the same puzzles")
    add("--symmetry", choices=[name for name in SYMMETRIES if name])
    add("--difficulty", choices=[*map(str, Difficulty)])
    add("--format", choices=[*FORMATS, "svg", "html"], help="(a drawing on a terminal; else line)")
    add_sheet(parser)


def run(args: Namespace) -> int:
    check_sheet(args)
    if args.format == "html":
        entries = [_for_a_book(puzzle, args.difficulty) for puzzle in _puzzles(args)]
        print_pictures(args, entries, puzzles_first=True)
    elif args.format == "svg":
        print_pictures(args, [Entry(puzzle, []) for puzzle in _puzzles(args)], puzzles_first=True)
    else:
        for puzzle in _puzzles(args):
            print(written(puzzle, puzzle, args.format, sys.stdout.isatty()), flush=True)
    return FINE


def _for_a_book(puzzle: Grid, difficulty: str | None) -> Entry:
    if difficulty is None and len(puzzle) <= 9:  # grading a larger one can take minutes
        difficulty = grade(puzzle)
    solution = printed(next(solutions(puzzle)), puzzle)
    return Entry(puzzle, [solution], Heading(grade=difficulty or ""))


def _puzzles(args: Namespace) -> Iterator[Grid]:
    puzzles = generate(args.box, seed=args.seed, symmetry=args.symmetry, difficulty=args.difficulty)
    bar = Bar(sys.stderr.isatty() and not sys.stdout.isatty())
    try:
        for done in range(1, args.n + 1):
            yield next(puzzles)
            if bar.due():
                bar.advance(done, args.n, f"{done:,} puzzles")
    finally:
        bar.clear()
