from array import array
from collections.abc import Hashable, Sequence
from typing import Any

class Problem:
    def __init__(
        self,
        words: int,
        names: tuple[Hashable, ...],
        domains: tuple[tuple[Sequence[Any], bytes], ...],
        scopes: tuple[tuple[int, ...], ...],
        filters: tuple[tuple[int, bytes, int, bytes, object], ...],
        solution_type: type,
        /,
    ) -> None: ...

class Engine:
    def __init__(
        self,
        problem: Problem,
        masks: bytes,
        prefer: bytes,
        failures: bytes,
        in_order: bool,
        start: array[int],
        stop: array[int],
        /,
    ) -> None: ...
    def run(self, fuel: int, quota: int, /) -> tuple[int, int, int, int]: ...
    def solution(self) -> Any: ...
    def position(self) -> tuple[int, ...] | None: ...
    def failures(self) -> bytes: ...
    def doubt(self) -> bytes | None: ...
    def answer(self, solution: bytes | None, /) -> None: ...
