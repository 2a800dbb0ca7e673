from array import array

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

class Engine:
    def __init__(
        self, problem: Problem, givens: array[int], start: array[int], stop: array[int], /
    ) -> None: ...
    def run(self, fuel: int, quota: int, /) -> tuple[int, int, int, int]: ...
    def solution(self) -> tuple[int, ...]: ...
    def position(self) -> tuple[int, ...] | None: ...
