"""What travels between a coordinator and its workers: a tree once, then spans and outcomes."""

import io
import pickle
import threading
import traceback
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from typing import Any

from lazytree._core.spec import Spec
from lazytree._support.extras import extra
from lazytree.scale._spans import Outcome, run

_KEPT = 4  # trees that a worker remembers
_trees: dict[str, Spec] = {}
_lock = threading.Lock()  # an executor may be made of threads


def pack(value: Any) -> bytes:
    """Pickle a value, with its lambdas and notebook functions if cloudpickle is there."""
    try:
        pickler = _pickler()
    except ImportError as missing:
        try:
            return pickle.dumps(value)
        except (pickle.PicklingError, AttributeError) as error:
            raise missing from error
    pickler(file := io.BytesIO()).dump(value)
    return file.getvalue()


@cache
def _pickler() -> Any:
    """Cloudpickle's, but for cached functions: it sends those by a name that a worker may lack."""
    base: Any = extra("cloudpickle", "parallel").Pickler
    cached_function = type(cache(id))

    class Pickler(base):  # type: ignore[misc]
        def reducer_override(self, thing: Any) -> Any:
            if type(thing) is cached_function and not _is_importable(thing):
                return _cached, (thing.__wrapped__, thing.cache_parameters())
            if type(thing) is cached_property:  # which holds a lock in Python 3.11
                return cached_property, (thing.func,), {"attrname": thing.attrname}
            return super().reducer_override(thing)

    return Pickler


def _is_importable(function: Any) -> bool:
    try:
        pickle.dumps(function)
    except (pickle.PicklingError, AttributeError):
        return False
    by_value = extra("cloudpickle", "parallel").list_registry_pickle_by_value()
    return function.__module__ not in {"__main__", *by_value}


def _cached(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    return lru_cache(**options)(function)


def run_packed(_nonce: str, name: str, packed_tree: bytes | None, *args: Any) -> bytes | None:
    """Call `run` in a worker, or return None if it lacks the tree of that name.

    The outcome is packed too, since solutions may be of the user's own classes. Dask takes equal
    calls for one task, even a cancelled one, so each call has a nonce to keep it apart.
    """
    try:
        if (tree := _tree(name, packed_tree)) is None:
            return None
        outcome = run(tree, *args)
        return pack(outcome._replace(error=outcome.error and _portable(outcome.error)))
    except Exception as error:  # the tree or a solution did not survive pickling
        return pack(Outcome(error=_portable(error)))


def _tree(name: str, packed_tree: bytes | None) -> Spec | None:
    """The tree of this name, from among the most recently used or else newly unpacked."""
    with _lock:
        tree = _trees.pop(name, None)
        if tree is None and packed_tree is not None:
            tree = _unpack(packed_tree)
        if tree is not None:
            _trees[name] = tree
        if len(_trees) > _KEPT:
            del _trees[next(iter(_trees))]
        return tree


def _unpack(packed_tree: bytes) -> Any:
    try:
        return pickle.loads(packed_tree)
    except (AttributeError, ImportError) as error:
        error.add_note(
            "A worker must be able to import your code; else install the parallel extra."
        )
        raise


def _portable(error: Exception) -> Exception:
    """A copy of an exception that is sure to pickle, with its traceback as a note."""
    story = "In a worker:\n" + "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(pack(error))
    except Exception:  # not every exception survives pickling
        error = RuntimeError(repr(error))
    error.add_note(story)
    return error
