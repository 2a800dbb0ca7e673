"""Depth first, breadth first and A* over Python functions; twins of classes in `lazytree._core`."""

from collections.abc import Callable, Iterable
from typing import Any, Self

def connect(names: object, /) -> None:
    """Take the classes and functions that C borrows from Python, as attributes of `names`."""

class Counters: ...
class Driver: ...

class Walk:
    def __iter__(self) -> Self: ...
    def __next__(self) -> Any: ...

class DepthFirst(Walk):
    def __init__(
        self,
        spec: object,
        meter: object,
        begin: Callable[[], Iterable[Any]],
        classify: Callable[[Any], str] | None,
        /,
    ) -> None: ...
    def indices(self) -> list[int] | None:
        """Those of the next position, from the root's own. Empty at first, and None at the end."""

    def count(self, quota: int, /) -> Any:
        """Add up to so many solutions to the meter. Return the pause, if one cuts this short."""

class BreadthFirst(Walk):
    def __init__(self, spec: object, meter: object, /) -> None: ...

class AStar(Walk):
    def __init__(
        self, spec: object, meter: object, heuristic: Callable[[Any], Any] | None, /
    ) -> None: ...
