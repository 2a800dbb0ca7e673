"""Functions made of functions. They are partials, not closures, so that they pickle."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
Function: TypeAlias = Callable[..., Any]


def require_function(name: str, given: object) -> None:
    if not callable(given):
        raise TypeError(f"{name} must be a function, got {type(given).__name__}")


def identity(x: T) -> T:
    return x


def always(_: object) -> bool:
    return True


def after(outer: Function, inner: Function | None) -> Function:
    return outer if inner is None else partial(_composed, outer, inner)


def _composed(outer: Function, inner: Function, x: object) -> Any:
    return outer(inner(x))


def negated(test: Function) -> Function:
    return partial(_fails, test)


def opposite(test: Function | None) -> Function | None:
    """What a test is the negation of, if anything: a hot loop saves a call by asking that."""
    return test.args[0] if isinstance(test, partial) and test.func is _fails else None


def _fails(test: Function, x: object) -> bool:
    return not test(x)
