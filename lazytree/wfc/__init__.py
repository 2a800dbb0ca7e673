"""Wave function collapse, as a tree like any other: complete, and able to count."""

from lazytree.wfc._wave import Wave

__all__ = ["Wave"]
