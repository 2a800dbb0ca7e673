"""The one picture of a grid, as shapes in the order in which they are painted."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from math import atan2, ceil, cos, sin, sqrt

from more_itertools import flatten, map_reduce, partition, unique_everseen

from lazytree.sudoku._geometry import Cell, Point, regions_of
from lazytree.sudoku.draw._caption import caption, rules_under
from lazytree.sudoku.draw._marked import COLORS, HOUSE_PAPER, Marked
from lazytree.sudoku.draw._shading import overlapped, papers_of
from lazytree.sudoku.draw._shapes import LETTER, Disc, Patch, Picture, Shape, Stroke, Text
from lazytree.sudoku.rules._marks import (
    BLACK,
    DIAGONAL,
    WHITE,
    Circle,
    Dot,
    Label,
    Line,
    Mark,
    Outline,
    layered,
    towards,
)


def picture(marked: Marked) -> Picture:
    rules, side = marked.grid._rules, len(marked.grid)
    by_rule = [rules.marks(rule) for rule in rules.listed]
    marks = [*_spread(by_rule)]
    if rules.diagonal:
        marks += _diagonals(side)
    labels = [mark for mark in marks if isinstance(mark, Label)]
    papers = papers_of(rules, by_rule)
    papers |= dict.fromkeys(marked.houses, HOUSE_PAPER)
    papers |= {at: paper for at, role in marked.roles.items() if (paper := COLORS[role][1])}

    shapes: list[Shape] = [Patch((r - 0.5, c - 0.5), 1, 1, fill) for (r, c), fill in papers.items()]
    shapes += _lines_and_circles(marks)
    shapes += _grid_lines(side, regions_of(rules.regions))
    shapes += _cages([*marks, *overlapped(marks)])
    for dot in (mark for mark in marks if isinstance(mark, Dot)):
        shapes += _circle(Circle([dot.at], dot.radius, dot.fill, dot.stroke), 0.025)
    shapes += _labels(labels, marked, papers)
    shapes += _values(marked)
    shapes += _candidates(marked, labels)
    shapes += _step_numbers(marked.numbers)
    if marked.labelled:
        shapes += _row_and_column_names(side, labels)
    return _with_caption(shapes, marked)


def _with_caption(shapes: Sequence[Shape], marked: Marked) -> Picture:
    """The shapes and the words under them, on paper that is large enough for both."""
    side = len(marked.grid)
    spots = [shape.at for shape in shapes if isinstance(shape, Text)]
    top, bottom = _extent([r for r, _ in spots], side)
    left, right = _extent([c for _, c in spots], side)
    if marked.caption or rules_under(marked):
        right = max(right, 5.6)  # a 4×4 is too narrow for sentences
    size = (0.24 if is_roomy(marked) else 0.3) * max(1, side / 9)
    words = [*caption(marked, bottom + size * 0.8, right + 0.4, size)]
    bottom = max([bottom, *(shape.at[0] + size for shape in words if isinstance(shape, Text))])
    return Picture(Patch((top, left), bottom - top, right - left, WHITE), [*shapes, *words])


def _extent(positions: Sequence[float], side: int) -> tuple[float, float]:
    """The paper's two edges along one axis, with room for the grid and for text at these places."""
    first, last = min([0, *positions]), max([side - 1, *positions])
    return min(first + 0.4, round(first)) - 0.6, max(last - 0.4, round(last)) + 0.6


def _diagonals(side: int) -> list[Line]:
    start, end = -0.5, side - 0.5
    falling, rising = [(start, start), (end, end)], [(start, end), (end, start)]
    return [Line(falling, DIAGONAL, 0.04), Line(rising, DIAGONAL, 0.04)]


def _grid_lines(side: int, regions: Iterable[Sequence[Cell]]) -> Iterator[Stroke]:
    """The thin lines between cells, and then the thick ones round regions."""
    start, end = -0.5, side - 0.5
    between = [n + 0.5 for n in range(side - 1)]
    level = [[(r, start), (r, end)] for r in between]
    upright = [[(start, c), (end, c)] for c in between]
    yield Stroke(level + upright, "#8c8c8c", 0.02, "square")
    walls = (tuple(sorted(wall)) for region in regions for wall in _border(region, 0))
    yield Stroke([*unique_everseen(walls)], BLACK, 0.06, "square")


def is_roomy(marked: Marked) -> bool:
    """Is it shown with large cells? Its caption is then a smaller part of a cell."""
    return bool(marked.candidates) or len(marked.grid) <= 6


def _spread(by_rule: Sequence[Sequence[Mark]]) -> Iterator[Mark]:
    """Every rule's marks. Dots on the same edge move apart along it, each with its label."""
    for at, sharing in map_reduce(by_rule, _place_of_dot).items():
        if at is None:
            yield from flatten(sharing)
            continue
        r, c = at
        gap = min(0.4, 0.9 / len(sharing))
        for n, marks in enumerate(sharing):
            shift = gap * (n - (len(sharing) - 1) / 2)
            moved = (r, c + shift) if r % 1 else (r + shift, c)
            for mark in marks:
                yield mark._replace(at=moved) if isinstance(mark, Dot | Label) else mark


def _place_of_dot(marks: Sequence[Mark]) -> Point | None:
    return marks[0].at if marks and isinstance(marks[0], Dot) else None


def _lines_and_circles(marks: Sequence[Mark]) -> Iterator[Shape]:
    """Bulbs lie under the lines. A ring lies over them, and so hides their ends."""
    lines = [mark for mark in marks if isinstance(mark, Line)]
    circles = [mark for mark in marks if isinstance(mark, Circle)]
    circles.sort(key=lambda circle: -circle.radius)
    lines += [*_direction_arrows(lines, circles)]
    ringed = {at for circle in circles if circle.stroke for at in circle.points}
    under, over = partition(lambda circle: circle.points[0] in ringed, circles)
    for circle in under:
        yield from _circle(circle)
    yield from map(_line, layered(lines))
    for circle in over:
        # A bulb that shares its cell with a ring shrinks to fit inside it.
        yield from _circle(circle if circle.stroke else circle._replace(radius=0.23))


def _direction_arrows(lines: Iterable[Line], circles: Iterable[Circle]) -> Iterator[Line]:
    """A thermometer that ends in another's bulb gets an arrow, which shows the way it runs."""
    centres = {circle.points[0] for circle in circles}
    for line in lines:
        if line.directed and len(line.points) > 1 and line.points[-1] in centres:
            before, end = line.points[-2:]
            arrow = [towards(end, before, 0.7), towards(end, before, 0.35)]
            yield Line(arrow, "#555555", 0.03, arrowhead=True)


def _line(line: Line) -> Stroke:
    points = [*line.points]
    if len(points) == 1:  # a path needs two points, and is then drawn as a dot
        points *= 2
    if not line.arrowhead:
        return Stroke([points], line.color, line.width)
    (r0, c0), (r, c) = points[-2:]
    back, length = atan2(r0 - r, c0 - c), 4.5 * line.width
    barbs = [(r + length * sin(back + a), c + length * cos(back + a)) for a in (-0.65, 0.65)]
    return Stroke([points, [barbs[0], (r, c), barbs[1]]], line.color, line.width)


def _circle(circle: Circle, rim: float = 0.05) -> Iterator[Shape]:
    """A rim is a larger shape under the fill, except on a square."""
    if not circle.stroke:
        yield _solid(circle, circle.radius, circle.fill)
    elif circle.shape == "square":
        # A viewer rounds each rectangle to whole pixels, which would lose some sides of the rim.
        (r, c), reach = circle.points[0], circle.radius - rim / 2
        top, bottom, left, right = r - reach, r + reach, c - reach, c + reach
        frame = [(top, left), (top, right), (bottom, right), (bottom, left), (top, left)]
        yield _solid(circle, reach, circle.fill)
        yield Stroke([frame], circle.stroke, rim)
    else:
        yield _solid(circle, circle.radius, circle.stroke)
        yield _solid(circle, circle.radius - rim, circle.fill)


def _solid(circle: Circle, radius: float, color: str) -> Shape:
    """The circle's shape, in this size and one colour."""
    r, c = circle.points[0]
    if circle.shape == "square":
        return Patch((r - radius, c - radius), 2 * radius, 2 * radius, color)
    if circle.shape == "diamond":  # a slanting stroke that is as wide as it is long
        reach = radius / sqrt(2)
        return Stroke([[(r - reach, c - reach), (r + reach, c + reach)]], color, 2 * radius, "flat")
    if len(circle.points) == 1:
        return Disc((r, c), radius, color)
    return Stroke([circle.points], color, 2 * radius)


def _cages(marks: Iterable[Mark]) -> Iterator[Stroke]:
    """Dashed outlines. One that overlaps another is drawn further in."""
    depth: Counter[Cell] = Counter()
    for mark in marks:
        if isinstance(mark, Outline) and not mark.fill:
            level = max(depth[cell] for cell in mark.cells)
            depth |= Counter(dict.fromkeys(mark.cells, level + 1))
            walls = [*_border(mark.cells, 0.1 + 0.06 * (level % 4))]
            yield Stroke(walls, ["#333333", "#b3541e", "#2a63b8"][level % 3], 0.025, "dashed")


def _border(cells: Iterable[Cell], inset: float) -> Iterator[tuple[Point, Point]]:
    """The sides of a group of cells, drawn this far inside it."""
    inside, out = dict.fromkeys(cells), 0.5 - inset
    for r, c in inside:
        for down, right in [(-1, 0), (1, 0), (0, -1), (0, 1)]:
            if (r + down, c + right) in inside:
                continue
            ends = []
            for dr, dc in [(-abs(right), -abs(down)), (abs(right), abs(down))]:  # along that side
                if (r + dr, c + dc) not in inside:  # an outer corner
                    reach = 0.5 - inset
                elif (r + dr + down, c + dc + right) in inside:  # an inner corner
                    reach = 0.5 + inset
                else:  # the side runs straight on
                    reach = 0.5
                ends.append((r + down * out + dr * reach, c + right * out + dc * reach))
            yield ends[0], ends[1]


def _labels(labels: Sequence[Label], marked: Marked, papers: Mapping[Cell, str]) -> Iterator[Shape]:
    """Labels for one spot stand side by side in a corner, and elsewhere one above the other."""
    for ((r, c), corner), group in map_reduce(labels, lambda m: (m.at, m.corner)).items():
        cell, left = (round(r), round(c)), c - 0.45
        framed = any(label.frame for label in group)
        for n, label in enumerate(group):
            text = label.text or " ".join(marked.grid.symbols[value - 1] for value in label.values)
            if corner:
                size = label.size * (1.3 if marked.in_print else 1)
                width = LETTER * size * len(text) + 0.06
                yield Patch((r - 0.46, left), size + 0.01, width, papers.get(cell, WHITE))
                at = (r - 0.455 + size / 2, left + 0.02)
                yield Text(at, text, size, label.color, flush_left=True)
                left += width
            elif not (label.values and label.at == cell):  # pencil marks are drawn as candidates
                room = min(0.9 / len(group), 0.9 if framed else label.size)
                shift = room * (n - (len(group) - 1) / 2)
                yield from _centred(label, text, (r + shift, c), room)


def _centred(label: Label, text: str, at: Point, room: float) -> Iterator[Shape]:
    """A label that shrinks to fit the height that it has, and the width of a cell."""
    width = 1.0 if label.values else 1.2
    if label.frame:
        radius = min(0.38, room / 2)
        yield from _circle(Circle([at], radius, WHITE, BLACK, label.frame), 0.025)
        room, width = 1.3 * radius, 2.2 * radius
    yield Text(at, text, min(label.size, room, width / (len(text) or 1)), label.color)


def _row_and_column_names(side: int, labels: Sequence[Label]) -> list[Text]:
    """They stand above and to the left of the grid, and of any clues outside it."""
    top = min([0, *(label.at[0] for label in labels)]) - 0.75
    left = min([0, *(label.at[1] for label in labels)]) - 0.85
    rows = [Text((n, left), f"r{n + 1}", 0.26, "#666666") for n in range(side)]
    columns = [Text((top, n), f"c{n + 1}", 0.26, "#666666") for n in range(side)]
    return rows + columns


def _step_numbers(numbers: Mapping[Cell, Sequence[int]]) -> Iterator[Shape]:
    """A badge on the top edge of each cell, at its right."""
    size = 0.18
    for (r, c), steps in numbers.items():
        text = ",".join(map(str, steps))
        y, right = r - 0.47, c + 0.38
        left = right - LETTER * size * (len(text) - 1)
        yield Stroke([[(y, left), (y, right)]], "#1f4e9e", 0.22)
        yield Text((y, (left + right) / 2), text, size, WHITE, bold=True)


def _values(marked: Marked) -> Iterator[Text]:
    grid = marked.grid
    size = min(0.6, 1.15 / max(map(len, grid.symbols)))
    for cell, text in enumerate(grid._written("")):
        if text:
            r, c = divmod(cell, len(grid))
            role = marked.role(r, c)
            clue = marked.is_clue(r, c)
            ink = BLACK if clue and role == "guess" else COLORS[role][0]
            yield Text((r, c), text, size, ink, bold=clue)


def _candidates(marked: Marked, labels: Sequence[Label]) -> Iterator[Shape]:
    """Each value has its own spot in a cell, as on a keypad, and keeps clear of cages' sums."""
    grid = marked.grid
    across = ceil(sqrt(len(grid)))
    down = ceil(len(grid) / across)
    crowded = any(label.corner for label in labels)
    top, height, width = (-0.21, 0.59, 0.7) if crowded else (-0.42, 0.84, 0.84)
    size = min(height / down, 1.45 * width / across / max(map(len, grid.symbols)), 0.25)
    removed = {*marked.removed}
    pencilled = {**_pencil_marks(labels), **marked.candidates}
    shown = {(r, c, value) for (r, c), values in pencilled.items() for value in values}
    for r, c, value in sorted(shown | removed):
        row, column = divmod(value - 1, across)
        y = r + top + height * (row + 0.5) / down
        x = c + width * ((column + 0.5) / across - 0.5)
        if (r, c, value) in removed:
            ink, reach = COLORS["undone"][0], 0.45 * size
            yield Disc((y, x), 0.6 * size, "#ffb3ab")
            yield Stroke([[(y + reach, x - reach), (y - reach, x + reach)]], ink, 0.02)
            yield Text((y, x), grid.symbols[value - 1], size, ink)
        elif not grid[r][c]:
            yield Text((y, x), grid.symbols[value - 1], size, "#444444")


def _pencil_marks(labels: Iterable[Label]) -> dict[Cell, Collection[int]]:
    """For each cell that has labels of values in its middle, the values that they all allow."""
    allowed: dict[Cell, Collection[int]] = {}
    for label in labels:
        cell = round(label.at[0]), round(label.at[1])
        if label.values and label.at == cell:
            allowed[cell] = {*label.values}.intersection(allowed.get(cell, label.values))
    return allowed
