"""What a policy asks of a review."""

from collections.abc import Iterable
from dataclasses import dataclass

TIERS = ("low", "medium", "high")
"""The guide's risk tiers, rising."""


@dataclass(frozen=True)
class Demands:
    """What policy asks of a review. Every reviewer must hold every qualification."""

    risk: str = TIERS[0]
    reviewers: int = 1
    qualifications: tuple[str, ...] = ()
    independent: bool = False
    """Whether a reviewer who amended the proposal is barred from approving it."""


def strictest(demands: Iterable[Demands]) -> Demands:
    """The least that satisfies all of `demands`."""
    distinct = {Demands(), *demands}
    return Demands(
        max((each.risk for each in distinct), key=TIERS.index),
        max(each.reviewers for each in distinct),
        tuple(sorted({name for each in distinct for name in each.qualifications})),
        any(each.independent for each in distinct),
    )


LEAST = Demands()
