"""Keep Python's cycle collector out of work on large JSON."""

import gc
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def uncollected(work: Callable[P, T]) -> Callable[P, T]:
    """Put off collection until a call ends.

    JSON has no cycles, yet the collector scans all of it again and again while it grows, so time
    would grow faster than size. Only the call that paused the collector restarts it, so that
    overlapping calls in threads cannot keep it off.
    """

    @wraps(work)
    def paused(*arguments: P.args, **options: P.kwargs) -> T:
        if not gc.isenabled():
            return work(*arguments, **options)
        gc.disable()
        try:
            return work(*arguments, **options)
        finally:
            gc.enable()

    return paused
