"""The deletion filter, which finds a minimal subset that is still enough for some purpose."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def shrunk(
    kept: Sequence[T], suspects: Sequence[T], is_enough: Callable[[list[T]], bool | None]
) -> tuple[list[T], list[T]]:
    """What is kept once the needless suspects are dropped, and those that could not be judged.

    >>> shrunk(range(9), range(9), lambda some: sum(some) >= 12)
    ([7, 8], [])

    `is_enough` gives None if it cannot tell. Adding to what is enough must leave it enough. Then
    the result is that of trying the suspects singly, in order, although ever more of them are
    tried at once while they prove needless.
    """
    kept, doubtful = list(kept), []
    done, size = 0, 1
    while done < len(suspects):
        dropped = set(suspects[done : done + size])
        rest = [each for each in kept if each not in dropped]
        verdict = is_enough(rest)
        if verdict:
            kept, done, size = rest, done + size, 2 * size
        elif size > 1:
            size = 1
        else:
            if verdict is None:
                doubtful.append(suspects[done])
            done += 1
    return kept, doubtful
