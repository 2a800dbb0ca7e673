"""The SAT solver CaDiCaL 1.9.5, as the package python-sat builds it.

We call its extension module, and not the classes in `pysat.solvers`, for two reasons. In the main
thread those replace the handler of Ctrl-C with one that jumps out of the solver, and is then never
removed. They also take many times as long to import.

CaDiCaL cannot be interrupted there, and holds the GIL. So each call has a limit on its conflicts,
which follows the clock, and Python sees signals and budgets between calls.
"""

from functools import cache, partial
from importlib import import_module
from time import perf_counter
from typing import Any
from weakref import finalize

from more_itertools import consume

from lazytree.csp._cnf._literals import Clauses, Literal

_FIRST_CONFLICTS = 200
_SHORTEST, _LONGEST = 0.004, 0.04  # seconds that a call should take, at first and at last
_LEAVE_SIGNALS_ALONE = 0


@cache
def extension() -> Any:
    """The module, or None if python-sat is not installed or is too old."""
    try:
        module = import_module("pysolvers")
    except ImportError:
        return None
    return module if hasattr(module, "cadical195_solve_lim") else None


class Cadical:
    """An incremental solver: clauses can be added between calls, and what it has learnt stays."""

    def __init__(self) -> None:
        self._module = extension()
        self._solver = self._module.cadical195_new()
        # No limit reaches variable elimination, which can take seconds on a long clause.
        self._module.cadical195_set(self._solver, "elim", 0)
        self._add = partial(self._module.cadical195_add_cl, self._solver)
        self._conflicts, self._seconds = _FIRST_CONFLICTS, 0.0
        finalize(self, self._module.cadical195_del, self._solver, None).atexit = False

    def add(self, clauses: Clauses) -> None:
        consume(map(self._add, clauses))

    def solve(self, assumptions: list[Literal]) -> bool | None:
        """Can the clauses hold with these literals true? None if a short search does not tell."""
        began = perf_counter()
        self._module.cadical195_cbudget(self._solver, self._conflicts)
        status = self._module.cadical195_solve_lim(self._solver, assumptions, _LEAVE_SIGNALS_ALONE)
        took = perf_counter() - began
        self._seconds += took
        if status:
            return bool(status > 0)
        # Each call begins with a restart, so calls get longer as the search does.
        wanted = min(max(self._seconds / 4, _SHORTEST), _LONGEST)
        self._conflicts = 2 * self._conflicts if took < wanted else self._conflicts * 2 // 3 + 1
        return None

    def model(self) -> list[Literal]:
        """The true literals, in order. Any call but straight after a True aborts the process."""
        return self._module.cadical195_model(self._solver) or []
