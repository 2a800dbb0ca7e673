"""Optional dependencies, imported on first use."""

from importlib import import_module
from typing import Any


def extra(module: str, name: str) -> Any:
    """Import a module that comes with the extra of this name, or say how to get it."""
    try:
        return import_module(module)
    except ImportError as error:
        advice = f"in lazytree's source folder, run: pip install '.[{name}]'"
        raise ImportError(f"this needs {module}; {advice}") from error
