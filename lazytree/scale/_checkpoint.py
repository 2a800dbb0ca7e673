"""A count's file: held by one count at a time, and replaced in one step."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from time import perf_counter, sleep
from warnings import warn

from lazytree._core.spec import Spec
from lazytree._support.text import name_of
from lazytree.scale._format import dumps, evidence, fingerprint, loads
from lazytree.scale._spans import Ledger
from lazytree.scale._witnesses import Evidence

MAX_BYTES = 500_000_000
_EVERY = 1.0  # seconds between checkpoints
_UNWRITTEN = 10.0  # seconds of skipped writes, after which the user is warned
_WAIT_FOR_READER = 5.0  # seconds for which a write that cannot be skipped is tried again
_WITNESSED = 30_000  # states
_WITNESSING = 0.02  # the share of the time that goes on renewing the witnesses

# The paths that this process holds. The system's locks only keep out other processes.
_held: dict[str, object] = {}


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
        self._evidence_is_old = False  # are the file's witnesses older than its ledger?
        self._write_due = self._evidence_due = 0.0
        self._written_at = perf_counter()

    def keep(self, ledger: Ledger, last: bool = False) -> None:
        """Write the file if that is due. The last write of a count always is."""
        now = perf_counter()
        if not last and now < self._write_due:
            return
        if self._exists and ledger == self.ledger and not (last and self._evidence_is_old):
            return
        if last or now >= self._evidence_due:
            self._renew_evidence(ledger)
        else:
            self._evidence_is_old = True
        text = dumps("count", self._problem, ledger, self._evidence)
        if self._write(text, may_skip=self._exists and not last):
            self.ledger, self._exists, self._written_at = ledger, True, perf_counter()
        elif now > self._written_at + _UNWRITTEN:
            warn(f"cannot replace {self._name}; does another program have it open?", stacklevel=1)
        self._write_due = perf_counter() + _EVERY

    def _renew_evidence(self, ledger: Ledger) -> None:
        began = perf_counter()
        self._evidence, self._evidence_is_old = evidence(self.tree, ledger, _WITNESSED), False
        if ledger.nodes:  # or else the first write that has something to witness renews it
            self._evidence_due = began + (perf_counter() - began) / _WITNESSING

    def _write(self, text: str, may_skip: bool) -> bool:
        """Replace the file, and say if that was done. A crash or a full disk leaves the old one."""
        draft = _beside(self._path, "draft")
        try:
            with open(draft, "w", encoding="utf-8") as file:
                file.write(text + "\n")
                file.flush()
                os.fsync(file.fileno())
            return _replace(draft, self._path, may_skip)
        except OSError as error:
            raise OSError(error.errno, f"cannot write {self._name}: {error.strerror}") from None
        finally:
            _remove(draft)


def _replace(draft: str, path: str, may_skip: bool) -> bool:
    """`os.replace`, which Windows refuses while a reader, or a virus scanner, has either file open.

    CPython calls MoveFileExW, and reports its sharing violation as `PermissionError`.
    """
    deadline = perf_counter() + _WAIT_FOR_READER
    while True:
        try:
            os.replace(draft, path)
            return True
        except PermissionError:
            if may_skip:
                return False
            if perf_counter() > deadline:
                raise
        sleep(0.02)


@contextmanager
def opened(path: str | os.PathLike[str], tree: Spec) -> Iterator[Checkpoint]:
    """Read a checkpoint if there is one, and keep other counts from it meanwhile."""
    real, name = os.path.realpath(path), f"checkpoint {name_of(path)}"
    busy = ValueError(f"{name} is in use by another count")
    if _held.setdefault(real, busy) is not busy:  # one step, so only one thread can succeed
        raise busy
    with ExitStack() as stack:
        stack.callback(_held.pop, real)
        if not _lock(_beside(real, "lock"), stack):
            raise busy
        yield Checkpoint(real, name, tree)


def _beside(path: str, what: str) -> str:
    """The name of a hidden file in the same folder, which no file of the user's will have."""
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
