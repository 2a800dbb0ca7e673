"""Arithmetic on path costs that neither wraps round nor takes rounding for a gain."""

from typing import Any

# Two sums of the same floats in another order may differ by this share: some hundreds of units
# in the last place, which covers paths of thousands of moves.
_ROUNDING = 1e-13


def exact(number: Any) -> Any:
    """A NumPy number as a Python one, which has no fixed width."""
    return number.item() if hasattr(number, "item") else number


def checked(cost: Any) -> Any:
    """A move's cost, for a strategy that relies on paths never getting cheaper."""
    if not cost >= 0:
        raise ValueError(f"a move must cost zero or more, got {cost!r}")
    return exact(cost)


def below(cost: Any, other: Any) -> bool:
    """Is this cost lower than the other, by more than the rounding of floats?"""
    if not cost < other:
        return False
    if not (isinstance(cost, float) or isinstance(other, float)):
        return True
    return bool(other - cost > _ROUNDING * abs(cost) or cost % 1 == other % 1 == 0)
