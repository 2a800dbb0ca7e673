"""A count's file: held by one count at a time, and replaced in one step."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from time import perf_counter

from lazytree._core.spec import Spec
from lazytree._support.text import name_of
from lazytree.scale._format import dumps, evidence, fingerprint, loads
from lazytree.scale._spans import Ledger
from lazytree.scale._witnesses import Evidence

MAX_BYTES = 500_000_000
_EVERY = 1.0  # seconds between checkpoints
_WITNESSED = 30_000  # states
_WITNESSING = 0.02  # the share of the time that goes on renewing the witnesses

_held: dict[str, object] = {}  # the system's locks do not keep one process from itself


class Checkpoint:
    """`tree` is the one that the file's positions are in, and `ledger` what the file holds."""

    def __init__(self, path: str, name: str, tree: Spec) -> None:
        self._path, self._name = path, name
        self.tree, self.ledger, self._exists = tree, Ledger(), os.path.exists(path)
        if self._exists:
            if not os.path.isfile(path) or os.path.getsize(path) > MAX_BYTES:
                raise ValueError(f"{name} is not a file of up to {MAX_BYTES:,} bytes")
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                self.tree, self.ledger = loads(file.read(), "count", tree, name)
        self._problem = fingerprint(self.tree)
        self._evidence: Evidence | None = None
        self._stale = False  # are the file's witnesses older than its ledger?
        self._due = self._evidence_due = 0.0

    def keep(self, ledger: Ledger, last: bool = False) -> None:
        began = perf_counter()
        if not (last or began >= self._due):
            return
        if self._exists and ledger == self.ledger and not (last and self._stale):
            return
        self._stale = not (last or began >= self._evidence_due)
        if not self._stale:
            self._evidence = evidence(self.tree, ledger, _WITNESSED)
            self._evidence_due = began + (perf_counter() - began) / _WITNESSING * bool(ledger.nodes)
        self._write(dumps("count", self._problem, ledger, self._evidence))
        self.ledger, self._exists, self._due = ledger, True, perf_counter() + _EVERY

    def _write(self, text: str) -> None:
        """A crash or a full disk leaves the old file."""
        draft = _beside(self._path, "draft")
        try:
            with open(draft, "w", encoding="utf-8") as file:
                file.write(text + "\n")
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, self._path)
        except OSError as error:
            raise OSError(error.errno, f"cannot write {self._name}: {error.strerror}") from None
        finally:
            _remove(draft)


@contextmanager
def opened(path: str | os.PathLike[str], tree: Spec) -> Iterator[Checkpoint]:
    real, name = os.path.realpath(path), f"checkpoint {name_of(path)}"
    busy = ValueError(f"{name} is in use by another count")
    if _held.setdefault(real, busy) is not busy:
        raise busy
    with ExitStack() as stack:
        stack.callback(_held.pop, real)
        if not _lock(_beside(real, "lock"), stack):
            raise busy
        yield Checkpoint(real, name, tree)


def _beside(path: str, what: str) -> str:
    """A name that is no user's."""
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name}.lazytree-{what}")


def _lock(path: str, stack: ExitStack) -> bool:
    """Take a lock that ends with the stack or the process, and that forked workers do not share."""
    try:
        # Windows removes a temporary file when it is closed.
        file = os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_TEMPORARY", 0), 0o666)
    except OSError:  # where nothing can be written, a finished count can still be read
        return not os.path.exists(path) or not os.access(os.path.dirname(path), os.W_OK)
    stack.callback(os.close, file)
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
            return True
        import fcntl

        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if not os.path.samestat(os.fstat(file), os.stat(path)):
            return False
    except OSError as error:  # any other error is from a file system that has no locks
        if error.errno in (errno.EACCES, errno.EAGAIN, errno.ENOENT):
            return False
    stack.callback(_remove, path)  # while it is held; whoever locks it next sees that it is gone
    return True


def _remove(path: str) -> None:
    with suppress(OSError):
        os.remove(path)
