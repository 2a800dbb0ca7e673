"""`lazytree watch`."""

import sys
import warnings
from argparse import ArgumentParser, Namespace
from itertools import islice

from lazytree.cli._options import FINE, NO_SOLUTION, add_timeout, amount
from lazytree.cli._puzzles import add_puzzles, puzzles
from lazytree.cli._strategy import add_strategy, search_of
from lazytree.sudoku import Grid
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
    grids: list[Grid] = []
    for _, _, grid in islice(puzzles(args), 2):
        if isinstance(grid, ValueError):
            raise grid
        grids.append(grid)
    if len(grids) > 1:
        raise ValueError("watch takes one puzzle at a time")
    search = search_of(args, grids[0])
    search.set_budget(timeout=args.timeout)
    scene, limit = sudoku_scene(search, grids[0]), None if args.all else 1
    with warnings.catch_warnings(record=True) as notes:
        found = play(search, scene, args.speed, limit, args.gif, args.font)
    for note in notes:
        print(f"lazytree: {note.message}", file=sys.stderr)
    return NO_SOLUTION if search.status == "exhausted" and not found else FINE
