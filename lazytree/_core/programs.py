"""The tree of a generator function that yields its options, and is sent each of them in turn.

A generator cannot be copied. So a node's first child takes over its live generator, and each
sibling runs the function afresh. A replay picks every choice from its own new options, since
the run that went on may have changed the old ones, or whatever a lazy iterator reads.
"""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from itertools import count, islice
from numbers import Number
from typing import Any, TypeAlias

from lazytree._support.functions import Function

Run: TypeAlias = Generator[Any, Any, Any]

_SEQUENCES = {range, list, tuple, str}
_SETS = (set, frozenset)
_NONE: Any = object()  # stands for no option, or no result yet


class Choice:
    """A node: the program has returned a `result`, or waits for one of its `options`."""

    __slots__ = ("index", "live", "options", "parent", "program", "result", "size", "value")

    def __init__(
        self, program: Function, parent: Choice | None, index: int, value: Any, run: Run
    ) -> None:
        self.program, self.parent, self.index, self.value = program, parent, index, value
        try:
            self.options = run.send(value)
        except StopIteration as returned:
            self.result = returned.value
            return
        if not hasattr(self.options, "__iter__"):
            raise TypeError(f"a program yields its options, such as a list; got {self.options!r}")
        self.live: Run | None = run
        self.result, self.size = _NONE, _size(self.options)

    def __reduce__(self) -> tuple[Any, ...]:
        return _follow, (self.program, [choice.index for choice in self.lineage()])

    def lineage(self) -> list[Choice]:
        """The nodes from the root's child down to this one."""
        choices, choice = [], self
        while choice.parent is not None:
            choices.append(choice)
            choice = choice.parent
        return choices[::-1]


def start(program: Function) -> Choice:
    run = program()
    if not isinstance(run, Generator):
        raise TypeError(f"a program must be a generator function; this returned {run!r}")
    return Choice(program, None, 0, None, run)


def has_returned(node: Choice) -> bool:
    return node.result is not _NONE


def show(node: Choice) -> Any:
    """The program's result or, until there is one, its choices so far."""
    if has_returned(node):
        return node.result
    return tuple(choice.value for choice in node.lineage())


def moves(node: Choice) -> Iterator[tuple[Any, Choice]]:
    """Yield each option of a node, with the node that choosing it leads to."""
    run, options = node.live, node.options
    node.live = node.options = None
    if run is None:  # it has been expanded before
        run, options = _replay(node)
    # The later options are noted now, since the run that goes on may change the collection.
    later: Iterable[Any] | None = None
    if node.size is not None:
        later = options[1:] if type(options) in _SEQUENCES else [*options][1:]
    first = next(iter(options), _NONE)
    if first is _NONE:
        return
    yield first, Choice(node.program, node, 0, first, run)
    if later is None:
        # They are lazy. So they come from a run that goes no further, and so changes nothing.
        _waiting, options = _replay(node)
        later = iter(options)
        _pick(later, 0, first)
    for index, before in enumerate(later, 1):
        run, options = _replay(node)
        value = _pick(options, index, before)
        yield value, Choice(node.program, node, index, value, run)


def _replay(node: Choice) -> tuple[Run, Any]:
    """A new run that waits where the node does, and its options."""
    run = node.program()
    try:
        options = next(run)
        for choice in node.lineage():
            if choice.parent and choice.parent.size != _size(options):
                raise _diverged("it yielded another number of options")
            options = run.send(_pick(options, choice.index, choice.value))
    except StopIteration:
        raise _diverged("it returned sooner") from None
    if node.size != _size(options):
        raise _diverged("it yielded another number of options")
    return run, options


def _pick(options: Any, index: int, before: Any) -> Any:
    """The option at this index, which an earlier run had as `before`."""
    if type(options) in _SEQUENCES:
        value = options[index]
    elif type(options) is count and index:  # stepping through a `count` would only waste time
        return before
    elif (value := next(islice(options, index, None), _NONE)) is _NONE:
        raise _diverged("it yielded fewer options")
    # Objects that are new in each run need not be equal. But a set of them is in the order of their
    # addresses, so the same index may not be the same option.
    must_be_equal = value is not before and (_is_value(before) or isinstance(options, _SETS))
    if must_be_equal and value != before and before == before:  # NaN equals nothing
        raise _diverged(f"an option was {before!r}, and is now {value!r}")
    return value


def _size(options: Any) -> int | None:
    try:
        return len(options) if hasattr(options, "__len__") else None
    except OverflowError:  # a vast range
        return None


def _is_value(option: Any) -> bool:
    """Is it sure to be equal in every run, whatever the program did with it?"""
    if isinstance(option, tuple | frozenset):
        return all(map(_is_value, option))
    return option is None or isinstance(option, int | str | bytes | Number)


def _diverged(how: str) -> RuntimeError:
    return RuntimeError(f"the program must be deterministic, but when it was run again {how}")


def _follow(program: Function, indices: list[int]) -> Choice:
    node = start(program)
    for index in indices:
        _, node = next(islice(moves(node), index, None))
    return node
