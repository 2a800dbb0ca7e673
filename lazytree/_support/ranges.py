"""Ranges as sets of integers."""


def clipped(numbers: int | range, low: int, high: int) -> range:
    """Those of the numbers that are from `low` to `high` inclusive, rising."""
    if isinstance(numbers, int):
        numbers = range(numbers, numbers + 1)
    numbers = numbers if numbers.step > 0 else numbers[::-1]
    first = -((numbers.start - low) // numbers.step)  # an index, rounded up
    last = (high - numbers.start) // numbers.step
    return numbers[max(first, 0) : max(last + 1, 0)]
