"""As much of a state as is sure to be the same in every run of an unchanged model.

Order is left out, since it may come from a set. So are large numbers, which may be hashes or
addresses, and private attributes, which are often caches.
"""

import re
from collections import deque
from collections.abc import Mapping
from enum import Enum
from math import pi
from numbers import Real
from typing import Any

_LARGE = 2**32
_LONG = 1000  # parts, past which only their number is told
_ADDRESS = re.compile(r"-?(0x[0-9a-fA-F]+|\d{10,})")


def describe(thing: Any, layers: int, met: list[Any], depth: int = 5) -> str:
    """Describe a thing down through so many `layers` of mutable objects, and add those to `met`.

    Stored files hold digests of this text, so it never changes.
    """
    if isinstance(thing, Enum):
        return describe(thing.name, layers, met)
    if isinstance(thing, int):
        return f"{thing:d}" if -_LARGE < thing < _LARGE else ""
    if isinstance(thing, str):
        return "".join(sorted(_ADDRESS.sub("", thing))) if len(thing) <= 10 * _LONG else ""
    if isinstance(thing, Real):
        # The last digits of a sum depend on its order, so we round. A factor of pi keeps numbers
        # such as 0.0005 from lying on the edge between two roundings.
        return str(round(float(thing) * 1000 * pi)) if -1e6 < float(thing) < 1e6 else ""
    if thing is None or callable(thing) or not depth:
        return ""
    if not isinstance(thing, tuple | frozenset | bytes):
        if not layers:
            return ""
        met.append(thing)
        layers -= 1
    if len(parts := _parts(thing)) > _LONG:
        return str(len(parts))
    described = sorted(describe(part, layers, met, depth - 1) for part in parts)
    return f"({','.join(described)})"


def _parts(thing: Any) -> Any:
    if isinstance(thing, tuple | list | set | frozenset | deque | bytes | bytearray):
        return thing
    if isinstance(thing, Mapping):
        return thing.items()
    if hasattr(type(thing), "flat"):  # NumPy
        return thing.flat
    slots = (name for kind in type(thing).__mro__ for name in vars(kind).get("__slots__", ()))
    names = {*getattr(thing, "__dict__", ()), *slots}
    return [(name, getattr(thing, name, None)) for name in names if not name.startswith("_")]
