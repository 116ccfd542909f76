"""Where a stored proposal stands in its review. The view tells this, and its hash leaves it out.

The texts are raw. A renderer makes them safe.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

OPEN_STATES = ("draft", "pending-review", "content-revised", "approved", "executing", "failed")


class Revision(NamedTuple):
    """What was revised since an earlier version."""

    since: str
    changes: tuple[str, ...]


@dataclass(frozen=True)
class DecisionLine:
    """One reviewer's decision."""

    reference: str
    reviewer: str
    approved: bool
    decided: datetime
    name: str = ""
    version: str = ""
    groups: tuple[str, ...] = ()
    """The groups that it approves. Empty for the whole proposal."""
    reason: str = ""
    """The code of a rejection's reason."""
    reason_text: str = ""
    comment: str = ""
    counts: bool = True
    why_not: str = ""
    earlier_task: str = ""
    """The Task under which the same or a related proposal was rejected, if it is not this one."""
    related: str = ""
    """The summary of that proposal, unless this one repeats all of it."""


@dataclass(frozen=True)
class Standing:
    """A review's state and history. The default is that of a proposal which is not stored."""

    reference: str = ""
    state: str = "pending-review"
    proposal: str = ""
    version: str = ""
    expires: datetime | None = None
    overdue: bool = False
    """Whether it is past its expiry, whatever `state` still says."""
    authors: tuple[str, ...] = ()
    owner: str = ""
    decisions: tuple[DecisionLine, ...] = ()
    approvals: str = ""
    """How far the review has come, such as "1 of the 2 approvals"."""
    applied: frozenset[int] | None = None
    """The entries that were approved and ran. None unless the proposal was applied."""
    written: frozenset[int] | None = None
    """Those of them that changed the chart. None unless the record of the writes was read."""
    revision: Revision | None = None
    failures: tuple[str, ...] = ()
    """Why the last attempt failed or, once applied, how the chart differed when read back."""
    note: str = ""
    """Why it was withdrawn."""

    @property
    def is_open(self) -> bool:
        """Whether the review has neither ended nor run out of time."""
        return self.state in OPEN_STATES and not self.overdue
