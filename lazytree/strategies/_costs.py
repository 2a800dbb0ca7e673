"""What the strategies that count path costs share."""

from typing import Any


def bad_cost(cost: object) -> ValueError:
    return ValueError(f"a move must cost zero or more, got {cost!r}")


def improves(records: dict[Any, list[tuple[Any, int]]], name: Any, cost: Any, depth: int) -> bool:
    """Record an arrival, unless an earlier one was both as cheap and as shallow."""
    arrivals = records.get(name, [])
    for old_cost, old_depth in arrivals:
        if old_cost <= cost and old_depth <= depth:
            return False
    records[name] = [*(old for old in arrivals if old[0] < cost or old[1] < depth), (cost, depth)]
    return True
