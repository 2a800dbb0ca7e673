"""What the strategies that count path costs share."""


def bad_cost(cost: object) -> ValueError:
    return ValueError(f"a move must cost zero or more, got {cost!r}")
