"""A grid as framed text."""

from collections.abc import Iterator, Sequence

from lazytree.sudoku._ruleset import Ruleset
from lazytree.sudoku.draw._pens import Pen, Piece
from lazytree.sudoku.draw._walls import walled


def pieces(
    written: Sequence[str], rules: Ruleset, pen: Pen, *, ragged: bool = False, brief: bool = False
) -> Iterator[Piece]:
    """The drawing, bit by bit. If it is `ragged`, each column is only as wide as it needs.

    A variant has a heading, which lists the rules that walls cannot show: in full, or in `brief`.
    """
    side = rules.side
    widths = [max(map(len, written[c::side] if ragged else written)) for c in range(side)]
    if rules.box and rules.only_units and not rules.diagonal:
        return _framed(written, rules.box, widths, pen.frame)
    return walled(written, rules, widths, pen, brief)


def _framed(
    written: Sequence[str], box: tuple[int, int], widths: Sequence[int], frame: str
) -> Iterator[Piece]:
    side, (rows, columns) = len(widths), box
    spans = [sum(widths[c : c + columns]) + columns + 1 for c in range(0, side, columns)]
    top, between, bottom, level, upright = frame[:3], frame[3:6], frame[6:9], frame[9], frame[10]

    def line(corners: str) -> str:
        left, middle, right = list(corners)
        return left + middle.join(level * span for span in spans) + right

    for r in range(side):
        if not r % rows:
            yield line(between if r else top) + "\n", None
        for c in range(side):
            yield "" if c % columns else upright + " ", None
            yield written[r * side + c].rjust(widths[c]), r * side + c
            yield " ", None
        yield upright + "\n", None
    yield line(bottom), None
