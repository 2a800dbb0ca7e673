"""New puzzles: fill a grid, then take clues away while it stays unique."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from random import Random

from lazytree._core.meter import Meter
from lazytree.cover._matrix import Matrix
from lazytree.cover._tree import open_cursor
from lazytree.search import OutOfBudget
from lazytree.sudoku._alphabets import usual
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._ruleset import Box, Ruleset, checked_box, make_rules
from lazytree.sudoku._solving._cover import givens, matrix_of
from lazytree.sudoku._solving._legal import candidates
from lazytree.sudoku._solving._nine import settled
from lazytree.sudoku._solving._solve import count_grid, search_grid
from lazytree.sudoku.explain._grade import Difficulty, difficulty_of

SYMMETRIES: dict[str | None, Callable[[int, int, int], tuple[int, int]]] = {
    None: lambda r, c, last: (r, c),
    "rotational": lambda r, c, last: (last - r, last - c),
    "mirror": lambda r, c, last: (r, last - c),
    "diagonal": lambda r, c, last: (c, r),
}
NODE_BUDGET = 200  # to settle one removal, above 9×9
MAX_TRIES = 20_000  # for one puzzle of the difficulty asked


def generate(
    box: Box = (3, 3),
    *,
    seed: int | None = None,
    symmetry: str | None = None,
    difficulty: str | None = None,
) -> Iterator[Grid]:
    """Yield puzzles without end, each proved to have one solution.

    >>> from lazytree import is_unique
    >>> is_unique(next(generate(seed=1, symmetry="rotational", difficulty="medium")))
    True

    `symmetry` is "rotational", "mirror" or "diagonal", and `difficulty` one of `Difficulty`.
    With neither, puzzles up to 9×9 are minimal. In larger ones a clue stays if its removal
    cannot be settled within a node budget.
    """
    rows, columns = box = checked_box(box)
    if symmetry not in SYMMETRIES:
        raise ValueError(f"symmetry is 'rotational', 'mirror' or 'diagonal', got {symmetry!r}")
    if difficulty is not None and difficulty not in list(Difficulty):
        raise ValueError(f"difficulty is one of {', '.join(Difficulty)}, got {difficulty!r}")
    if box == (2, 2) and difficulty not in (None, Difficulty.EASY):
        raise ValueError(f"no 4×4 puzzle is {difficulty}: singles finish them all")
    side = rows * columns
    images = (SYMMETRIES[symmetry](*divmod(cell, side), side - 1) for cell in range(side * side))
    orbits = sorted({tuple(sorted({cell, r * side + c})) for cell, (r, c) in enumerate(images)})
    empty = Grid(bytes(side * side), make_rules(side, box), usual(side))
    return _puzzles(empty, box, orbits, difficulty, Random(seed))


def _puzzles(
    empty: Grid, box: Box, orbits: list[tuple[int, ...]], difficulty: str | None, random: Random
) -> Iterator[Grid]:
    tries = 0
    while tries < MAX_TRIES:
        solution = _solved(empty, box, random) if len(empty) <= 9 else _stirred(box, random)
        cells, gone = _dig(empty, solution, sorted(orbits, key=lambda _: random.random()))
        if difficulty is None or _ease(cells, solution, gone, empty._rules, difficulty):
            yield empty._with(bytes(cells))
            tries = 0
        tries += 1
    raise ValueError(f"found no {difficulty} puzzle of this kind in {MAX_TRIES:,} tries")


def _solved(empty: Grid, box: Box, random: Random) -> bytes:
    """Complete some random boxes that share no row or column, and rename the values."""
    (rows, columns), side = box, len(empty)
    while True:
        cells = bytearray(side * side)
        for step in range(min(box)):
            for i, value in enumerate(_permutation(side, random)):
                cells[(step * rows + i // columns) * side + step * columns + i % columns] = value
        for grid in search_grid(empty._with(bytes(cells))):
            return grid._cells.translate(bytes([0, *_permutation(side, random)]).ljust(256))


def _permutation(side: int, random: Random) -> list[int]:
    return sorted(range(1, side + 1), key=lambda _: random.random())


def _stirred(box: Box, random: Random) -> bytes:
    """A search can stall on a large empty grid. Start from a pattern, and trade values about."""
    (rows, columns), side = box, box[0] * box[1]
    names = _permutation(side, random)
    grid = [
        [names[(r % rows * columns + r // rows + c) % side] for c in range(side)]
        for r in range(side)
    ]
    for _ in range(2 * side):  # an even number of transposes
        for _ in range(4 * side):
            band = random.randrange(columns) * rows
            upper, lower = (grid[band + r] for r in random.sample(range(rows), 2))
            cycle = [random.randrange(side)]
            while (c := upper.index(lower[cycle[-1]])) != cycle[0]:
                cycle.append(c)
            for c in cycle:
                upper[c], lower[c] = lower[c], upper[c]
        grid, rows, columns = [*map(list, zip(*grid, strict=True))], columns, rows
    return b"".join(map(bytes, grid))


def _dig(
    empty: Grid, solution: bytes, orbits: list[tuple[int, ...]]
) -> tuple[bytearray, list[tuple[int, ...]]]:
    cells, gone = bytearray(solution), []
    for orbit in orbits:
        for cell in orbit:
            cells[cell] = 0
        found = settled(bytes(cells), empty._rules)[0]
        if found == 1 or (found < 0 and _still_unique(empty._with(bytes(cells)), orbit)):
            gone.append(orbit)
        else:
            for cell in orbit:
                cells[cell] = solution[cell]
    return cells, gone


def _still_unique(grid: Grid, emptied: tuple[int, ...]) -> bool:
    rules, cells = grid._rules, grid._cells
    if all(candidates(rules, cells, cell).bit_count() == 1 for cell in emptied):
        return True
    if rules.side <= 9:
        return count_grid(grid, 2) == 1
    meter = Meter()
    cursor = open_cursor(_plain_matrix(rules), givens(rules, cells), tuple, int, meter, (), None)
    meter.set_budget(NODE_BUDGET, None)
    try:
        meter.finish(cursor.count(2))
        return meter.solutions == 1
    except OutOfBudget:
        return False


@lru_cache(maxsize=4)
def _plain_matrix(rules: Ruleset) -> Matrix:
    """Without looking ahead, which would make a node too dear to be a unit of budget."""
    m = matrix_of(rules)
    return Matrix(m.options, m.items, m.primary, m.branchable, m.colors)


def _ease(
    cells: bytearray, solution: bytes, gone: list[tuple[int, ...]], rules: Ruleset, wanted: str
) -> bool:
    """Put clues back until the puzzle is as easy as wanted, but no easier."""
    rank = list(Difficulty).index
    target, level = rank(Difficulty(wanted)), rank(difficulty_of(bytes(cells), rules))
    for orbit in reversed(gone):
        if level <= target:
            break
        trial = cells.copy()
        for cell in orbit:
            trial[cell] = solution[cell]
        if (eased := rank(difficulty_of(bytes(trial), rules))) >= target:
            cells[:], level = trial, eased
    return level == target
