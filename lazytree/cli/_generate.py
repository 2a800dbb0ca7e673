"""`lazytree generate`."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator

from lazytree._support.bar import Bar
from lazytree.api import solutions
from lazytree.cli._options import FINE, add_sheet, at_least, check_sheet, pair
from lazytree.cli._pictures import print_pictures
from lazytree.cli._puzzles import one_record
from lazytree.cli._solve import written
from lazytree.sudoku import Difficulty, Grid, generate, grade
from lazytree.sudoku._generating._generate import KINDS, SYMMETRIES, graded_set
from lazytree.sudoku._heading import Heading
from lazytree.sudoku.io._formats import FORMATS
from lazytree.sudoku.io._sheet import Entry, printed


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-n", type=at_least(0), default=1, help="how many of each difficulty (1)")
    add("--kind", choices=KINDS, default="classic", help="(classic)")
    add("--template", metavar="PUZZLE", help="keep the rules and clues of this file, text or link")
    add("--box", type=pair, metavar="RxC", help="the rows and columns of a box (3x3)")
    add("--seed", type=int, help="the same seed gives the same puzzles")
    add("--symmetry", choices=[name for name in SYMMETRIES if name])
    add(
        "--difficulty",
        type=_difficulties,
        metavar="GRADE[,GRADE...]",
        help=f"{', '.join(Difficulty)}; with several, no solution is used twice",
    )
    add(
        "--format",
        choices=[*FORMATS, "svg", "html"],
        help="(a drawing on a terminal; else line, or json for a variant)",
    )
    add_sheet(parser)


def _difficulties(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if not {*names} <= {*Difficulty}:
        raise ArgumentTypeError(f"expected some of {','.join(Difficulty)}, got {text!r}")
    return names


def run(args: Namespace) -> int:
    check_sheet(args)
    if args.format == "html":
        entries = [_for_a_book(puzzle, level) for puzzle, level in _puzzles(args)]
        print_pictures(args, entries, puzzles_first=True)
    elif args.format == "svg":
        entries = [Entry(puzzle, []) for puzzle, _ in _puzzles(args)]
        print_pictures(args, entries, puzzles_first=True)
    else:
        for puzzle, level in _puzzles(args):
            print(_as_text(args, puzzle, level), flush=True)
    return FINE


def _as_text(args: Namespace, puzzle: Grid, difficulty: str | None) -> str:
    is_variant = args.kind != "classic" or args.template is not None
    if args.format is None and (sys.stdout.isatty() or not is_variant):
        return written(puzzle, puzzle, None, sys.stdout.isatty())
    if args.format in ("line", "csv") and (puzzle.rules or not puzzle.box):
        raise ValueError(f"--format {args.format} cannot hold regions, cages or rules; json can")
    # Scripts read the JSON of a classic at one difficulty, which has no field for its grade.
    is_labelled = difficulty is not None and (is_variant or len(args.difficulty) > 1)
    heading = Heading(grade=str(difficulty) if is_labelled else "")
    return FORMATS[args.format or "json"](puzzle, heading)


def _for_a_book(puzzle: Grid, difficulty: str | None) -> Entry:
    if difficulty is None and len(puzzle) <= 9:  # grading a larger one can take minutes
        difficulty = grade(puzzle)
    solution = printed(next(solutions(puzzle)), puzzle)
    return Entry(puzzle, [solution], Heading(grade=difficulty or ""))


def _puzzles(args: Namespace) -> Iterator[tuple[Grid, str | None]]:
    """Each puzzle, with the difficulty that was asked of it."""
    grades = args.difficulty or [None]
    template = None if args.template is None else one_record(args.template, "--template").grid
    options = {
        "seed": args.seed,
        "symmetry": args.symmetry,
        "kind": args.kind,
        "template": template,
    }
    if len(grades) > 1:
        puzzles = graded_set(args.n, grades, args.box, **options)
    else:
        puzzles = generate(args.box, difficulty=grades[0], **options)
    total = args.n * len(grades)
    bar = Bar(sys.stderr.isatty() and not sys.stdout.isatty())
    try:
        for done in range(1, total + 1):
            yield next(puzzles), grades[(done - 1) // args.n]
            if bar.due():
                bar.advance(done, total, f"{done:,} puzzles")
    finally:
        bar.clear()
