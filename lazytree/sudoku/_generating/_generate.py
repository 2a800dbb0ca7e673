"""`generate`, and sets of puzzles at several grades."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import islice
from random import Random

from lazytree.sudoku._alphabets import usual
from lazytree.sudoku._check import require_grid
from lazytree.sudoku._generating._cages import Killer
from lazytree.sudoku._generating._clues import (
    eased,
    is_still_unique,
    is_still_wanted,
    without_clues,
)
from lazytree.sudoku._generating._regions import with_new_regions
from lazytree.sudoku._generating._solved import shuffled, solved_classic, solved_template
from lazytree.sudoku._generating._target import Orbit, Target
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._ruleset import Box, Ruleset, checked_box, make_rules
from lazytree.sudoku._solving._solve import count_grid
from lazytree.sudoku.explain._grade import Difficulty

KINDS = "classic", "killer", "jigsaw"
SYMMETRIES: dict[str | None, Callable[[int, int, int], tuple[int, int]]] = {
    None: lambda r, c, last: (r, c),
    "rotational": lambda r, c, last: (last - r, last - c),
    "mirror": lambda r, c, last: (r, last - c),
    "diagonal": lambda r, c, last: (c, r),
}
MAX_TRIES = 20_000  # solved grids that may fail in a row, before we give up
MAX_VARIANT_TRIES = 500  # the same for a variant, where each takes far longer
_TRIES_PER_LAYOUT = 8  # sets of clues for one jigsaw's regions
MAX_KILLER = 16  # the largest side


def generate(
    box: Box | None = None,
    *,
    seed: int | None = None,
    symmetry: str | None = None,
    difficulty: str | None = None,
    kind: str = "classic",
    template: Grid | None = None,
) -> Iterator[Grid]:
    """Yield puzzles without end, each proved to have one solution.

    >>> from lazytree import is_unique
    >>> is_unique(next(generate(seed=1, symmetry="rotational", difficulty="medium")))
    True
    >>> next(generate((2, 3), seed=1, kind="killer")).rules[0].name
    'cage'

    `box` is (3, 3) by default. `symmetry` is "rotational", "mirror" or "diagonal", `difficulty`
    is one of `Difficulty`, and `kind` is "classic", "killer" or "jigsaw". Each puzzle keeps the
    rules and clues of the `template`, if there is one.

    With no symmetry or difficulty, no clue that was added can go from a puzzle up to 9×9. In a
    larger one a clue stays unless a short search shows that it can go.
    """
    return _request(box, symmetry, difficulty, kind, template).puzzles(Random(seed))


def graded_set(
    count: int,
    difficulties: Sequence[str],
    box: Box | None = None,
    *,
    seed: int | None = None,
    symmetry: str | None = None,
    kind: str = "classic",
    template: Grid | None = None,
) -> Iterator[Grid]:
    """`count` puzzles of each difficulty in turn, of which no two have the same solution."""
    requests = [_request(box, symmetry, each, kind, template) for each in difficulties]
    random, used = Random(seed), set[bytes]()
    for request in requests:
        yield from islice(request.puzzles(random, used), count)


@dataclass(frozen=True)
class _Request:
    """The puzzle that is wanted. If the user gave no template, it is an empty grid."""

    template: Grid
    is_users_template: bool
    kind: str
    symmetry: str | None
    difficulty: Difficulty | None

    def puzzles(self, random: Random, used: set[bytes] | None = None) -> Iterator[Grid]:
        """If `used` is given, its solutions are avoided, and each new one is added to it."""
        while True:
            puzzle, solution = self._next_puzzle(random, used or set())
            if used is not None:
                used.add(solution)
            yield puzzle

    def _next_puzzle(self, random: Random, used: set[bytes]) -> tuple[Grid, bytes]:
        tries = MAX_VARIANT_TRIES if self._is_variant else MAX_TRIES
        for _ in range(tries):
            template, solution = self._solved(random)
            if solution in used:
                continue
            # A jigsaw's regions cost more than its clues, so we make good use of them.
            for _ in range(_TRIES_PER_LAYOUT if self.kind == "jigsaw" else 1):
                if puzzle := self._puzzle_for(template, solution, random):
                    return puzzle, solution
        wanted = f"{self.difficulty} puzzle of this kind"
        if used:
            wanted += " with a new solution"
        raise ValueError(f"found no {wanted} in {tries:,} tries")

    def _solved(self, random: Random) -> tuple[Grid, bytes]:
        """The template, with new regions if it is a jigsaw, and a solution of it."""
        template = self.template
        if self.is_users_template:
            return template, solved_template(template, random)
        solution = solved_classic(template, random)
        if self.kind == "jigsaw":
            rules, solution = with_new_regions(template._rules, solution, random)
            template = Grid(template._cells, rules, template.symbols)
        return template, solution

    def _puzzle_for(self, template: Grid, solution: bytes, random: Random) -> Grid | None:
        """A puzzle with this solution; None if it does not come out at the right grade."""
        orbits = shuffled(self._orbits, random)
        if self.kind == "killer":
            killer = Killer(template, solution, self._images)
            fewest = without_clues(solution, orbits, partial(is_still_unique, killer.empty))
            for template in killer.growing(fewest, self.difficulty, random):
                target = self._target(template._rules)
                if not (target and target.is_too_easy(fewest)):
                    break
            else:
                return None
        else:
            fewest = without_clues(solution, orbits, partial(is_still_unique, template))

        target = self._target(template._rules)
        clues = eased(fewest, solution, orbits, target) if target else fewest
        if clues is None:
            return None

        # New clues and cages may have made other clues needless. A classic keeps those, since its
        # seeds must give what they always gave.
        if self.kind == "killer" or (self._is_variant and clues != fewest):
            filled = [orbit for orbit in orbits if clues[orbit[0]]]
            clues = without_clues(clues, filled, partial(is_still_wanted, template, target))
        return template._with(clues)

    @cached_property
    def _target(self) -> Callable[[Ruleset], Target | None]:
        """The latest target is kept, since it remembers what its rules gave in earlier tries."""
        difficulty = self.difficulty
        return lru_cache(maxsize=1)(lambda rules: Target(rules, difficulty) if difficulty else None)

    @property
    def _is_variant(self) -> bool:
        return self.is_users_template or self.kind != "classic"

    @cached_property
    def _images(self) -> list[int]:
        """Each cell's image under the symmetry."""
        side, image = len(self.template), SYMMETRIES[self.symmetry]
        places = (image(*divmod(cell, side), side - 1) for cell in range(side * side))
        return [r * side + c for r, c in places]

    @cached_property
    def _orbits(self) -> list[Orbit]:
        """The orbits that may be emptied. A clue of the template stays, and so does its image."""
        orbits = {tuple(sorted({cell, image})) for cell, image in enumerate(self._images)}
        clues = self.template._cells
        return sorted(orbit for orbit in orbits if not any(clues[cell] for cell in orbit))


def _request(
    box: Box | None, symmetry: str | None, difficulty: str | None, kind: str, template: Grid | None
) -> _Request:
    """Check what the user asks for, and refuse what is known to be impossible."""
    if symmetry not in SYMMETRIES:
        raise ValueError(f"symmetry is 'rotational', 'mirror' or 'diagonal', got {symmetry!r}")
    if difficulty is not None and difficulty not in list(Difficulty):
        raise ValueError(f"difficulty is one of {', '.join(Difficulty)}, got {difficulty!r}")
    if kind not in KINDS:
        raise ValueError(f"kind is 'classic', 'killer' or 'jigsaw', got {kind!r}")
    wanted = None if difficulty is None else Difficulty(difficulty)
    start = _empty(box) if template is None else _checked(template, box, kind, wanted)
    if kind == "killer" and len(start) > MAX_KILLER:
        raise ValueError(f"a killer is at most {MAX_KILLER}×{MAX_KILLER}, the limit")
    if wanted and start._rules == make_rules(4):
        _check_grade_of_side_four(kind, wanted)
    return _Request(start, template is not None, kind, symmetry, wanted)


def _check_grade_of_side_four(kind: str, wanted: Difficulty) -> None:
    if kind == "classic" and wanted is not Difficulty.EASY:
        raise ValueError(f"no 4×4 puzzle is {wanted}: singles finish them all")
    # A test goes through every layout and every set of clues to show this.
    if kind == "jigsaw" and wanted is Difficulty.HARD:
        raise ValueError("no 4×4 jigsaw is hard; each is easy, medium or expert")
    # Nothing proves that there are none, but thousands of tries gave none.
    if kind == "killer" and wanted in (Difficulty.HARD, Difficulty.EXPERT):
        raise ValueError(f"a new 4×4 killer can be easy or medium; {wanted} needs a larger grid")


def _empty(box: Box | None) -> Grid:
    rows, columns = box = checked_box((3, 3) if box is None else box)
    side = rows * columns
    return Grid(bytes(side * side), make_rules(side, box), usual(side))


def _checked(template: Grid, box: Box | None, kind: str, wanted: Difficulty | None) -> Grid:
    require_grid(template)
    if box is not None and checked_box(box) != template.box:
        raise ValueError("the template has other boxes than `box` asks for; give only one of them")
    if kind == "jigsaw":
        raise ValueError("a template keeps its own boxes or regions, so kind cannot be 'jigsaw'")
    if not count_grid(template, 1):
        raise ValueError("the template has no solution; check shows why")
    if wanted and Target(template._rules, wanted).is_too_easy(template._cells):
        raise ValueError(f"the template is already easier than {wanted}, and clues only help")
    return template
