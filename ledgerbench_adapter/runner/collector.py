"""Python's garbage collector, set for work that makes many short-lived syntax trees."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# At the default of 700 objects, each tree is scanned several times before it is dropped.
_THRESHOLDS = (100_000, 5, 10)


@contextmanager
def fewer_collections() -> Iterator[None]:
    """The settings are the whole process's, so the caller gets its own back."""
    earlier = gc.get_threshold()
    gc.set_threshold(*_THRESHOLDS)
    try:
        yield
    finally:
        # Where runs overlap, the one that came first restores them.
        if earlier != _THRESHOLDS:
            gc.set_threshold(*earlier)
