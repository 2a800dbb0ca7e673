"""The hardest technique that a puzzle needs, found without putting any step into words."""

from collections.abc import Iterator, Sequence

from lazytree._core.meter import Meter
from lazytree.sudoku._check import Verdict, require_grid
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._solving._solve import counting_grid
from lazytree.sudoku.explain._layout import layout_of
from lazytree.sudoku.explain._notes import Notes
from lazytree.sudoku.explain._techniques import TECHNIQUES, TRIAL, Technique

_HAS = {Verdict.MANY: "several solutions", Verdict.NONE: "no solution"}


class NotUnique(ValueError):
    """A puzzle has no solution, or several."""

    def __init__(self, message: str, verdict: Verdict = Verdict.NONE) -> None:
        """The verdict has a default, since unpickling passes only the message."""
        super().__init__(message)
        self.verdict = verdict


def hardest_technique(grid: Grid, timeout: float | None = None) -> str:
    """Among all the techniques, for a puzzle that is known to be unique."""
    meter = Meter()
    meter.set_budget(None, timeout)
    notes = Notes.start(layout_of(grid._rules, meter), grid._cells)
    return hardest(notes, [*TECHNIQUES], meter)


def hardest(notes: Notes, names: Sequence[str], meter: Meter) -> str:
    """Apply these techniques to the notes for as long as any helps.

    The result is the last of them that was needed, or trial if they do not finish the puzzle.
    """
    needed = max(applying(notes, names, meter), key=names.index, default=names[0])
    return TRIAL if 0 in notes.values else needed


def applying(notes: Notes, names: Sequence[str], meter: Meter) -> Iterator[str]:
    """Apply the first technique that helps, yield its name, and go on until none does."""
    while 0 in notes.values:
        for name in names:
            check_time(meter)
            if _helps(TECHNIQUES[name], notes):
                yield name
                break  # back to the simplest
        else:
            return


def _helps(technique: Technique, notes: Notes) -> bool:
    """Apply all that the technique finds, and say whether there was anything."""
    helped = False
    for deduction in technique(notes):
        notes.apply(deduction)
        helped = True
    return helped


def require_unique(grid: Grid, timeout: float | None, what: str) -> Meter:
    """Check that there is one solution, and return a meter with the time that is left."""
    require_grid(grid)
    meter = Meter()
    meter.set_budget(None, timeout)
    meter.finish(counting_grid(grid, meter, 2))
    if meter.solutions != 1:
        verdict = Verdict.MANY if meter.solutions else Verdict.NONE
        found = f"the verdict is {verdict}: it has {_HAS[verdict]}"
        raise NotUnique(f"only a unique puzzle {what}, and {found}", verdict)
    return meter


def check_time(meter: Meter) -> None:
    if spent := meter.refuel():
        raise spent
