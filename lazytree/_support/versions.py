"""Immutable versions of one mutable store, for states too large to copy at every node.

A version holds only its changes from its parent. Checking one out undoes and redoes changes
until the store matches it, which in a depth-first search is the work of plain backtracking.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any


class Version:
    __slots__ = ("changes", "depth", "parent")

    def __init__(self, parent: Version | None, changes: list[Any]) -> None:
        self.parent, self.changes = parent, changes
        self.depth: int = parent.depth + 1 if parent else 0


class Store(ABC):
    def __init__(self) -> None:
        self.version = Version(None, [])

    @abstractmethod
    def undo(self, changes: list[Any]) -> None: ...

    @abstractmethod
    def redo(self, changes: list[Any]) -> None: ...

    def commit(self, changes: list[Any]) -> Version:
        """Name the store as it stands, given the changes since it was checked out."""
        self.version = Version(self.version, changes)
        return self.version

    def checkout(self, version: Version) -> None:
        here: Any = self.version
        there: Any = version
        ahead = []
        while here is not there:
            if here.depth >= there.depth:
                self.undo(here.changes)
                here = here.parent
            else:
                ahead.append(there.changes)
                there = there.parent
        for changes in reversed(ahead):
            self.redo(changes)
        self.version = version
