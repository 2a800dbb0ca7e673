"""`lazytree check`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import TypeAlias

from lazytree._core.meter import countdown
from lazytree._support.text import printable
from lazytree.cli._options import NO_SOLUTION, add_sheet, add_timeout, add_workers, check_sheet
from lazytree.cli._puzzles import Setting, add_puzzles, answer_each, unsolvable
from lazytree.sudoku import Grid, Report, Verdict, check, redundant_clues
from lazytree.sudoku._geometry import Cell, cell_name
from lazytree.sudoku.draw._marked import Marked
from lazytree.sudoku.draw._pens import UNICODE
from lazytree.sudoku.draw._svg import svg
from lazytree.sudoku.explain._grade import level_of
from lazytree.sudoku.explain._needed import hardest_technique
from lazytree.sudoku.io._record import Record

Roles: TypeAlias = dict[Cell, str]  # how some cells are marked in a drawing


def add_arguments(parser: ArgumentParser) -> None:
    add_puzzles(parser)
    parser.add_argument("--minimal", action="store_true", help="list the clues that could go")
    parser.add_argument("--grade", action="store_true", help="rate each unique puzzle")
    parser.add_argument(
        "--candidates", action="store_true", help="draw the values that some solution has"
    )
    parser.add_argument(
        "--patience",
        type=float,
        default=1.0,
        metavar="SECONDS",
        help="how long to spend on making a variant's conflict smaller (1)",
    )
    parser.add_argument("--format", choices=["svg", "html"], help="draw the evidence")
    add_sheet(parser)
    add_timeout(parser)
    add_workers(parser)
    parser.set_defaults(compares_solutions=True)


def run(args: Namespace) -> int:
    check_sheet(args)
    if args.format:
        from lazytree.cli._pictures import answer_in_pictures

        return answer_in_pictures(args, _answer)
    return answer_each(args, _answer)


def _answer(args: Namespace, setting: Setting, record: Record) -> Iterator[str | int]:
    grid = record.grid
    sys.stdout.flush()
    time_left = countdown(args.timeout)
    report = check(grid, timeout=args.timeout, patience=args.patience)
    if report.verdict is Verdict.UNIQUE:
        remarks, roles = _on_a_unique_puzzle(args, grid, time_left)
    elif report.verdict is Verdict.MANY:
        remarks = ["differ: " + " ".join(cell_name(r, c) for r, c in report.differences)]
        roles = dict.fromkeys(report.differences, "guess")
    else:
        remarks, roles = _on_a_conflict(grid, report)
    if mismatch := _mismatch(record, report):
        remarks.append(mismatch)

    candidates = None
    if args.candidates and report.solutions:
        candidates = _candidates(grid, {} if report.differences else roles, time_left())

    if args.format:
        from lazytree.cli._pictures import verdict_pictures

        yield from verdict_pictures(report, remarks, roles)
        if candidates:
            yield svg(candidates)
    elif setting.terminal:
        from lazytree.view._styles import for_terminal, grid_frame

        yield "  ".join([report.verdict, *remarks])
        if candidates:
            yield for_terminal(candidates.frame(UNICODE))
        else:
            for shown in report.solutions or [grid]:
                yield for_terminal(grid_frame(shown, grid, roles))
    else:
        yield "\t".join([report.verdict, *map(str, report.solutions), *remarks])
        if candidates:
            yield candidates.text()

    if report.verdict is Verdict.NONE:
        yield from unsolvable(args, grid)
    elif report.verdict is Verdict.MANY or mismatch:
        yield NO_SOLUTION


def _on_a_unique_puzzle(
    args: Namespace, grid: Grid, time_left: Callable[[], float | None]
) -> tuple[list[str], Roles]:
    remarks, roles = [], {}
    if args.minimal:
        spare = redundant_clues(grid, timeout=time_left())
        remarks.append(f"redundant: {_clues(grid, spare)}" if spare else "minimal")
        roles = {(r, c): "guess" for r, c, _ in spare}
    if args.grade:
        hardest = hardest_technique(grid, time_left())
        # The technique comes last, since scripts may pick the other fields by their place.
        remarks = [f"grade: {level_of(hardest)}", *remarks, f"hardest: {hardest}"]
    return remarks, roles


def _on_a_conflict(grid: Grid, report: Report) -> tuple[list[str], Roles]:
    remarks = [f"conflict: {_clues(grid, report.conflict) or 'the rules alone allow no solution'}"]
    if report.rules:
        remarks.append("rules: " + "; ".join(map(str, report.rules)))
    if not report.minimal:
        remarks.append("time ran out, so the conflict may not be minimal")
    return remarks, {(r, c): "undone" for r, c, _ in report.conflict}


def _candidates(grid: Grid, roles: Roles, timeout: float | None) -> Marked:
    from lazytree.sudoku import true_candidates  # this imports the constraint solver

    caption = "The values that each cell has in some solution."
    return Marked(grid, None, roles, true_candidates(grid, timeout=timeout), caption=caption)


def _mismatch(record: Record, report: Report) -> str | None:
    """What is wrong with the solution that the file holds, if it holds one."""
    try:
        stated = record.stated_solution()
    except ValueError as error:
        return printable(f"the file's solution differs: {error}")
    if stated is None:
        return None
    # Without a unique solution to compare it with, it must at least keep the clues and the rules.
    known = report.solutions[0] if report.verdict is Verdict.UNIQUE else record.grid
    cells = [
        cell_name(r, c)
        for r, c in product(range(len(known)), repeat=2)
        if known[r][c] and stated[r][c] not in (0, known[r][c])
    ]
    if cells:
        return "the file's solution differs: " + " ".join(cells)
    return None if stated.is_valid() else "the file's solution differs: it breaks a rule"


def _clues(grid: Grid, clues: Iterable[tuple[int, int, int]]) -> str:
    return " ".join(f"{cell_name(r, c)}={grid.symbols[value - 1]}" for r, c, value in clues)
