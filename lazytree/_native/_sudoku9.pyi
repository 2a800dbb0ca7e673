"""The 9×9 engine. Its order is its own, so it only counts, or finds an only solution."""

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
