from array import array

def use(instruction_set: str, /) -> None: ...
def in_use() -> str: ...
def parse(text: object, /) -> bytes | None:
    """The cells of a plain one-line 9×9 puzzle; None for anything else."""

def unique(text: object, /) -> bool | None:
    """None unless the text is plain and the answer comes within a millisecond."""

def settle(cells: bytes, /) -> tuple[int, int, bytes | None]:
    """Solutions up to 2 (-1 if that takes over a millisecond), nodes, and the only solution."""

class Counter:
    def __init__(self, cells: bytes, /) -> None: ...
    def run(self, limit: int, nodes: int, /) -> tuple[int, int, int, bytes | None]:
        """Boards left (0 at the end), solutions and nodes so far, and the only solution."""

class Problem:
    def __init__(
        self,
        items: int,
        primary: int,
        branchable: int,
        lookahead: bool,
        starts: array[int],
        entries: array[int],
        colors: array[int],
        /,
    ) -> None: ...

class Cursor:
    def __init__(
        self, problem: Problem, givens: array[int], start: array[int], stop: array[int], /
    ) -> None: ...
    def run(self, fuel: int, quota: int, /) -> tuple[int, int, int, int]:
        """Fuel left, solutions found, depth (-1 at the end) and the greatest depth of this run."""
    def solution(self) -> tuple[int, ...]: ...
    def place(self) -> tuple[int, ...] | None: ...
