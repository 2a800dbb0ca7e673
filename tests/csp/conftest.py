"""Each way in which our own search and the SAT solver can share the work."""

from itertools import chain
from random import Random

import pytest

from lazytree._core.walk import PAUSED
from lazytree.csp._solver import _cadical, _turns


@pytest.fixture(params=["ours", "sat", "both"])
def engines(request, monkeypatch):
    """Ours alone, the SAT solver as soon as it can, or the two changing over every few nodes."""
    if request.param == "ours":
        monkeypatch.setattr(_turns, "extension", lambda: None)
        return request.param
    if _cadical.extension() is None:
        pytest.skip("needs python-sat")
    random, take = Random(0), _turns.Turns.take
    odds = 1 if request.param == "sat" else 0.4

    def in_short_turns(self, ours, theirs, meter, *rest):
        def next_of_ours():
            meter.ration(2)
            return next(ours, None)

        return take(self, chain([PAUSED], iter(next_of_ours, None)), theirs, meter, *rest)

    monkeypatch.setattr(_turns.Turns, "take", in_short_turns)
    monkeypatch.setattr(_turns.Turns, "_is_their_turn", lambda *_: random.random() < odds)
    monkeypatch.setattr(_cadical, "_FIRST_CONFLICTS", 1)
    monkeypatch.setattr(_cadical, "_LONGEST", 0)
    return request.param
