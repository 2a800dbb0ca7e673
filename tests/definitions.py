"""Each Sudoku rule as its plain definition on a full grid, and random instances of it."""

from itertools import accumulate, combinations, groupby, pairwise, product


def cells_of(rows):
    return [*product(range(len(rows)), repeat=2)]


def apart(rows, *steps):
    """The pairs of cells that are one of these steps apart, in any direction."""
    return [
        (a, b)
        for a, b in product(cells_of(rows), repeat=2)
        if a < b and tuple(sorted([abs(a[0] - b[0]), abs(a[1] - b[1])])) in steps
    ]


def sandwiched(values, side):
    if values.count(1) == values.count(side) == 1:
        left, right = sorted([values.index(1), values.index(side)])
        return sum(values[left + 1 : right])


def zipped(values):
    """The sums of the pairs from the outside in, and then a value that is left in the middle."""
    return values if len(values) < 2 else [values[0] + values[-1], *zipped(values[1:-1])]


def third_of(value, side):
    sizes = {0: (0, 0, 0), 1: (0, 1, 0), 2: (1, 0, 1)}[side % 3]
    return [n for n, more in enumerate(sizes) for _ in range(side // 3 + more)][value - 1]


def in_threes(kinds):
    return all(
        (a == b) == ((j - i) % 3 == 0) for (i, a), (j, b) in combinations(enumerate(kinds), 2)
    )


def holds(rule, rows, regions, others=()):
    """Does a solved grid keep this rule, given as JSON? `regions` has a label for each cell."""
    side, name, get = len(rows), rule["rule"], rule.get
    cells = [*map(tuple, get("cells", []))]

    def at(cell):
        return rows[cell[0]][cell[1]]

    def region(cell):
        return regions[cell[0] * side + cell[1]]

    def unmarked(*names):
        marked = [{*map(tuple, other["cells"])} for other in others if other["rule"] in names]
        return [sorted(map(at, pair)) for pair in apart(rows, (0, 1)) if {*pair} not in marked]

    def borders():
        pairs = [pair for a, b in apart(rows, (0, 1)) for pair in [(a, b), (b, a)]]
        return [(at(a), at(b)) for a, b in pairs if a in cells and b not in cells]

    def box(cell):
        return [other for other in cells_of(rows) if region(other) == region(cell)]

    def places():
        groups = [[x for x in cells_of(rows) if region(x) == label] for label in {*regions}]
        return zip(*groups, strict=True)

    v, dots, n = [*map(at, cells)], ["white_dot", "black_dot"], get("digits", 1)
    different = len({*v}) == len(v)
    return {
        "only": lambda: {*v} <= {*get("values")},
        "different": lambda: different,
        "cage": lambda: different and get("total") in (None, sum(v)),
        "sum": lambda: sum(v) == get("total"),
        "thermo": lambda: v == sorted({*v}),
        "arrow": lambda: sum(x * 10**i for i, x in enumerate(v[:n][::-1])) == sum(v[n:]),
        "whisper": lambda: all(abs(a - b) >= get("gap") for a, b in pairwise(v)),
        "renban": lambda: sorted(map(at, {*cells})) == [*range(min(v), min(v) + len({*cells}))],
        "slow_thermo": lambda: v == sorted(v),
        "nabner": lambda: all(abs(at(a) - at(b)) > 1 for a, b in combinations({*cells}, 2)),
        "zipper": lambda: len({*zipped(v)}) == 1,
        "entropic": lambda: in_threes([third_of(x, side) for x in v]),
        "modular": lambda: in_threes([x % 3 for x in v]),
        "lockout": lambda: (
            abs(v[0] - v[-1]) >= side // 2 and all((x - v[0]) * (x - v[-1]) > 0 for x in v[1:-1])
        ),
        "row_indexer": lambda: all(rows[rows[r][c] - 1][c] == r + 1 for r, c in cells),
        "column_indexer": lambda: all(rows[r][rows[r][c] - 1] == c + 1 for r, c in cells),
        "box_indexer": lambda: all(at(box(x)[at(x) - 1]) == box(x).index(x) + 1 for x in cells),
        "palindrome": lambda: v == v[::-1],
        "between": lambda: all(v[0] < x < v[-1] or v[0] > x > v[-1] for x in v[1:-1]),
        "region_sum": lambda: len({sum(map(at, run)) for _, run in groupby(cells, region)}) == 1,
        "white_dot": lambda: max(v) - min(v) == get("difference", 1),
        "black_dot": lambda: max(v) == min(v) * get("ratio", 2),
        "x": lambda: sum(v) == 10,
        "v": lambda: sum(v) == 5,
        "quad": lambda: all(v.count(x) >= get("values").count(x) for x in get("values")),
        "sandwich": lambda: sandwiched(v, side) == get("total"),
        "x_sum": lambda: v[0] <= len(v) and sum(v[: v[0]]) == get("total"),
        "skyscraper": lambda: len({*accumulate(v, max)}) == get("seen"),
        "clone": lambda: v == [*map(at, get("copy"))],
        "minimum": lambda: all(own < other for own, other in borders()),
        "maximum": lambda: all(own > other for own, other in borders()),
        "anti_knight": lambda: all(at(a) != at(b) for a, b in apart(rows, (1, 2))),
        "anti_king": lambda: all(at(a) != at(b) for a, b in apart(rows, (1, 1))),
        "disjoint_groups": lambda: all(len({*map(at, group)}) == side for group in places()),
        "non_consecutive": lambda: all(b - a != 1 for a, b in unmarked()),
        "all_dots": lambda: all(b not in (a + 1, 2 * a) for a, b in unmarked(*dots)),
        "all_white_dots": lambda: all(b - a != get("difference", 1) for a, b in unmarked(*dots)),
        "all_black_dots": lambda: all(b != a * get("ratio", 2) for a, b in unmarked(*dots)),
        "all_xv": lambda: all(a + b not in (5, 10) for a, b in unmarked("x", "v")),
        "all_x": lambda: all(a + b != 10 for a, b in unmarked("x", "v")),
        "all_v": lambda: all(a + b != 5 for a, b in unmarked("x", "v")),
    }[name]()


def some_rules(name, random, rows, regions, tries=300):
    """A rule of this name, after the marks that it needs; if it can be, one that the grid keeps."""
    for _ in range(tries if name not in WHOLE_GRID else 1):
        rules = _random_rules(name, random, rows, regions)
        if all(holds(rule, rows, regions, rules) for rule in rules):
            break
    return rules


MARKS = {
    "all_dots": ["white_dot", "black_dot"],
    "all_white_dots": ["white_dot"],
    "all_black_dots": ["black_dot"],
    "all_xv": ["x", "v"],
    "all_x": ["x"],
    "all_v": ["v"],
}
WHOLE_GRID = {*MARKS, "anti_knight", "anti_king", "disjoint_groups", "non_consecutive"}


def _random_rules(name, random, rows, regions):
    side, pick = len(rows), random.randint
    numbers = {"white_dot": "difference", "black_dot": "ratio"}
    field = numbers.get(name.removeprefix("all_").removesuffix("s"))
    other = {field: 3} if field and random.random() < 0.4 else {}
    if name in WHOLE_GRID:
        marks = [
            {"rule": mark, "cells": pair, **other}
            for mark, pair in product(MARKS.get(name, []), apart(rows, (0, 1)))
        ]
        return [*(mark for mark in marks if holds(mark, rows, regions)), {"rule": name, **other}]
    size = 2 if name in (*numbers, "x", "v") else pick(2 + (name in INNER), min(side, 5))
    cells = random.sample(cells_of(rows), size)
    if name in ("sandwich", "x_sum", "skyscraper") and random.random() < 0.7:
        line, step = random.randrange(side), random.choice([1, -1])
        cells = random.choice([[(line, i) for i in range(side)], [(i, line) for i in range(side)]])
        cells = cells[::step]
    elif name in MAY_REPEAT and random.random() < 0.3:
        cells.append(random.choice(cells))
    elif name == "region_sum":
        cells = sorted(random.sample(cells_of(rows), size + 1))
    elif name.endswith("indexer"):
        cells = cells[: pick(1, 2)]
    total = sum(rows[r][c] for r, c in cells[: pick(0, len(cells))])
    fields = {
        "only": {"values": random.sample(range(1, side + 1), pick(1, side - 1))},
        "cage": {"total": random.choice([None, sum(random.sample(range(1, side + 1), size))])},
        "sum": {"total": total},
        "arrow": {"digits": pick(1, min(2, len(cells) - 1) or 1)},
        "whisper": {"gap": pick(1, side - 2)},
        "quad": {"values": random.choices(range(1, side + 1), k=pick(1, size))},
        "sandwich": {"total": pick(0, 2 * side)},
        "x_sum": {"total": total},
        "skyscraper": {"seen": pick(1, side)},
        "clone": {"copy": random.choices(cells_of(rows), k=len(cells))},
    }
    return [{"rule": name, "cells": cells, **fields.get(name, other)}]


MAY_REPEAT = {"sum", "arrow", "whisper", "renban", "palindrome", "between", "region_sum", "clone"}
MAY_REPEAT |= {"slow_thermo", "nabner", "zipper", "entropic", "modular", "lockout"}
INNER = {"between", "zipper"}  # these ask nothing of two cells
