"""The optional engines in C. Each is None if it is absent or turned off."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["cover", "csp", "sudoku9", "walks"]


def _optional(name: str) -> Any:
    try:
        pure = os.environ.get("LAZYTREE_PURE", "") not in ("", "0")
        return None if pure else import_module(f"{__name__}._{name}")
    except ImportError:
        return None


if TYPE_CHECKING:
    from lazytree._native import _cover as cover
    from lazytree._native import _csp as csp
    from lazytree._native import _sudoku9 as sudoku9
    from lazytree._native import _walks as walks
else:
    cover, csp, sudoku9, walks = map(_optional, __all__)

if sudoku9 and os.environ.get("LAZYTREE_ISA"):
    sudoku9.use(os.environ["LAZYTREE_ISA"])
