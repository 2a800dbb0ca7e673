"""Which walks run in C. Each is the twin of one in Python, and changes nothing but the time."""

from types import SimpleNamespace

from lazytree._core.admit import LONG_FRONTIER
from lazytree._core.spec import Spec
from lazytree._core.walk import Event, Link
from lazytree._native import walks
from lazytree._support.costs import below, checked, exact
from lazytree._support.functions import always, opposite

__all__ = ["serves", "walks"]


def serves(spec: Spec) -> bool:
    """Can C walk this tree? A tree with set-up spends its time there, so Python walks that."""
    return walks is not None and spec.prepare is None


def _poll() -> None:
    """C calls this now and then. Entering it lets the interpreter handle signals and threads."""


if walks is not None:
    walks.connect(
        SimpleNamespace(
            Event=Event,
            Link=Link,
            LONG_FRONTIER=LONG_FRONTIER,
            always=always,
            below=below,
            checked=checked,
            exact=exact,
            opposite=opposite,
            poll=_poll,
        )
    )
