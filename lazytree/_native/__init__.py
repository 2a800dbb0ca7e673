"""The optional C twins of two hot loops. `twins` is None if they are absent or turned off."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lazytree._native import _twins as twins
elif os.environ.get("LAZYTREE_PURE", "") not in ("", "0"):
    twins = None
else:
    try:
        from lazytree._native import _twins as twins
    except ImportError:
        twins = None

__all__ = ["twins"]

if twins and os.environ.get("LAZYTREE_ISA"):
    twins.use(os.environ["LAZYTREE_ISA"])
