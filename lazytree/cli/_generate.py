"""`lazytree generate`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from lazytree._support.bar import Bar
from lazytree.api import solutions
from lazytree.cli._options import FINE, at_least, pair
from lazytree.cli._solve import written
from lazytree.sudoku import Difficulty, Grid, generate
from lazytree.sudoku._generating._generate import SYMMETRIES
from lazytree.sudoku.draw._marked import Marked
from lazytree.sudoku.draw._svg import svg
from lazytree.sudoku.io._formats import FORMATS
from lazytree.sudoku.io._sheet import Entry, one_svg, sheet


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


def run(args: Namespace) -> int:
    if args.format == "html":
        for line in sheet((puzzle, next(solutions(puzzle))) for puzzle in _puzzles(args)):
            print(line)
    elif args.format == "svg":
        print(one_svg(Entry(puzzle, [svg(Marked(puzzle))]) for puzzle in _puzzles(args)))
    else:
        for puzzle in _puzzles(args):
            print(written(puzzle, puzzle, args.format, sys.stdout.isatty()), flush=True)
    return FINE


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
