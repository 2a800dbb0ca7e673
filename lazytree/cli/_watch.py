"""`lazytree watch`."""

import sys
import warnings
from argparse import ArgumentParser, Namespace

from lazytree.cli._options import FINE, NO_SOLUTION, add_timeout, amount
from lazytree.cli._puzzles import add_puzzles, clash_in, only_record, puzzles
from lazytree.cli._strategy import add_strategy, search_of
from lazytree.view._scenes import sudoku_scene
from lazytree.view._watch import play


def add_arguments(parser: ArgumentParser) -> None:
    add_puzzles(parser, many=False)
    add_strategy(parser)
    add = parser.add_argument
    add("--speed", type=amount, default=10, help="steps a second (10)")
    add("--all", action="store_true", help="go on after the first solution")
    add("--gif", metavar="FILE", help="record it, in at most 200 frames")
    add("--font", metavar="FILE", help="for the GIF, if yours lacks some of the symbols")
    add_timeout(parser)


def run(args: Namespace) -> int:
    grid = only_record(puzzles(args), "watch").grid
    search = search_of(args, grid)
    search.set_budget(timeout=args.timeout)
    scene, limit = sudoku_scene(search, grid), None if args.all else 1
    with warnings.catch_warnings(record=True) as notes:
        found = play(search, scene, args.speed, limit, args.gif, args.font)
    for note in notes:
        print(f"lazytree: {note.message}", file=sys.stderr)
    if found or search.status != "exhausted":
        return FINE
    if clash := clash_in(grid):
        print(f"lazytree: {clash}", file=sys.stderr)
    return NO_SOLUTION
