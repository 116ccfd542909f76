"""Remember the coded values that were found flawless, since real data repeats few of them.

A value is remembered only if its check looked at nothing outside it. That is not assumed of any
check. The value is checked cut off from its surroundings, which raise when they are touched.
"""

import marshal
from collections.abc import Callable, Hashable
from typing import Any, NoReturn

from fhir_proposals.fhir.validation.run import Run

Sighting = tuple[Hashable, str | bytes]
"""A field, and its value: a string as it is, and anything else as its fingerprint."""

# Input chooses the values, so those that are kept are limited in number and in size.
_MOST = 20_000
_LARGEST = 1024


class _LookedOutside(Exception):
    """The verdict on a value may depend on where it is. Reporting an issue also asks where."""


class _Outside:
    def _refuse(self, *_: object) -> NoReturn:
        raise _LookedOutside

    __getattribute__ = __setattr__ = __getitem__ = __iter__ = _refuse


OUTSIDE: Any = _Outside()
"""Stands for the parent of a value that is cut off, and for the resource that it is in."""


def fingerprint(value: Any) -> bytes:
    """Bytes that only equal JSON has. They are empty for a value that holds a decimal."""
    try:
        return marshal.dumps(value, 2)  # The later formats also record which objects are shared.
    except ValueError:
        return b""


class Memory:
    """The values that one validator has met. Threads may share it."""

    def __init__(self) -> None:
        self.flawless: dict[Sighting, tuple[str, ...]] = {}
        """For each value, the code systems that its check could not consult."""
        self._tried: dict[Sighting, bool] = {}

    def is_worth_trying(self, sighting: Sighting) -> bool:
        """Note a value. It is tried once: a string at first sight, an object if it is met again."""
        if not 0 < len(sighting[1]) <= _LARGEST or (tried := self._tried.get(sighting)):
            return False
        if len(self._tried) > _MOST:
            self._tried.clear()
            self.flawless.clear()
        self._tried[sighting] = is_due = tried is not None or type(sighting[1]) is str
        return is_due

    def learn(self, run: Run, sighting: Sighting, check: Callable[[Run], None]) -> bool:
        """Check a value cut off, and tell whether that found it flawless."""
        cut_off = Run(run.catalog, OUTSIDE, run.visit)
        try:
            check(cut_off)
        except _LookedOutside:
            return False
        if cut_off.issues or cut_off.gave_up:
            return False
        self.flawless[sighting] = tuple(set(cut_off.unchecked))
        run.unchecked += cut_off.unchecked
        return True
